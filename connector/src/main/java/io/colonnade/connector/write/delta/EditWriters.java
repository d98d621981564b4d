package io.colonnade.connector.write.delta;

import io.colonnade.connector.metrics.Metrics;
import io.colonnade.connector.write.InputColumns;
import io.colonnade.connector.write.SparkRowEncoder;
import io.colonnade.connector.write.TaskWriters;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.TableEdit;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/**
 * Opens each task's writer on its executor.
 *
 * @param inserted null if the statement inserts nothing
 */
record EditWriters(
    TableEdit.Editors editors, RowChanges.Setup setup, @Nullable InputColumns inserted)
    implements DeltaWriterFactory {

  /** Refuses types that cannot be converted, before any task starts. */
  void check() {
    var unusedChanges = new RowChanges(setup);
    var unusedEncoder = encoder();
  }

  @Override
  public DeltaWriter<InternalRow> createWriter(int partition, long attempt) {
    Counters counters = new Counters();
    RowChanges changes = new RowChanges(setup);
    SparkRowEncoder encoder = encoder();
    int width = setup.row().dataType().fields().length;
    RowEditor editor = editors.open(partition, attempt, counters);
    return new DeltaWriter<>() {
      @Override
      public void delete(InternalRow metadata, InternalRow id) {
        changes.delete(metadata.getStruct(0, width), editor);
      }

      @Override
      public void update(InternalRow metadata, InternalRow id, InternalRow row) {
        changes.update(metadata.getStruct(0, width), row, editor);
      }

      @Override
      public void insert(InternalRow row) {
        Objects.requireNonNull(encoder, "a MERGE inserts a row of nulls").write(row, editor);
      }

      @Override
      public WriterCommitMessage commit() {
        return new TaskWriters.Finished(editor.finish());
      }

      /** Spark calls {@link #close} next, which discards what was not finished. */
      @Override
      public void abort() {}

      @Override
      public void close() {
        editor.close();
      }

      @Override
      public CustomTaskMetric[] currentMetricsValues() {
        return Metrics.current(counters, TaskWriters.counted());
      }
    };
  }

  private @Nullable SparkRowEncoder encoder() {
    return inserted == null ? null : new SparkRowEncoder(inserted);
  }
}
