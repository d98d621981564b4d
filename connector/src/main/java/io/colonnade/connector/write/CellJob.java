package io.colonnade.connector.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.TableWrite;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** A Spark job that moves raw cells from a scan into a write, one task a split. */
public final class CellJob {
  /** Splits and receipts are records, which Kryo cannot serialize by itself. */
  @DefaultSerializer(JavaSerializer.class)
  private record Parcel<T>(T content) implements Serializable {}

  private CellJob() {}

  static TableWrite.Copier on(SparkSession spark) {
    return (cells, write) -> run(spark, cells, write);
  }

  /** Commits the write, or aborts it if any task fails. Returns the rows written. */
  public static long run(SparkSession spark, ScanPlan<CellReader> cells, TableWrite write) {
    List<TableWrite.Receipt> receipts = List.of();

    try {
      TableWrite.Writers writers = write.start();
      ScanPlan.Readers<CellReader> readers = cells.readers();
      if (!cells.splits().isEmpty()) {
        receipts =
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(
                    cells.splits().stream().map(Parcel::new).toList(), cells.splits().size())
                .map(split -> new Parcel<>(move(split.content(), readers, writers)))
                .collect()
                .stream()
                .map(Parcel::content)
                .toList();
      }
      write.commit(receipts, on(spark));
    } catch (Throwable failure) { // Spark throws its checked exception without declaring it.
      try {
        write.abort(receipts);
      } catch (RuntimeException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
    return receipts.stream().mapToLong(TableWrite.Receipt::rows).sum();
  }

  private static TableWrite.Receipt move(
      Split split, ScanPlan.Readers<CellReader> readers, TableWrite.Writers writers) {
    TaskContext task = TaskContext.get();
    Counters counters = new Counters();
    try (CellReader reader = readers.open(split, counters);
        CellWriter writer = writers.cells(task.partitionId(), task.taskAttemptId(), counters)) {
      while (reader.advance(writer)) {
        if (task.isInterrupted()) {
          throw new TaskKilledException();
        }
      }
      return writer.finish();
    }
  }
}
