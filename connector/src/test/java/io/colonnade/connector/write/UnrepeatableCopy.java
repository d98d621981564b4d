package io.colonnade.connector.write;

import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A copy between two folders whose tasks may not be repeated, as with lists on a cluster. */
public record UnrepeatableCopy(TableWrite write, @Nullable RuntimeException failure)
    implements TableWrite {
  /**
   * Copies a table in two tasks. With a failure, the first attempt of the second task throws it.
   */
  public static long run(
      SparkSession spark, Path from, Path to, @Nullable RuntimeException failure) {
    Configuration files = new Configuration();
    TableSnapshot source = StoreTable.open(from.toString(), files).pin();
    Splitting two = new Splitting(2, Long.MAX_VALUE, 2, 0, false, true);
    WriteRequest request =
        new WriteRequest(source.schema().columns(), false, true, false, false, 2, null, false);
    return CellJob.run(
        spark,
        source.planCells(ScanRequest.allRows(source.ttlInstant(), two)),
        new UnrepeatableCopy(
            StoreTable.stage(to.toString(), files, source.schema(), false).write(request),
            failure));
  }

  @Override
  public boolean mayRepeatTasks() {
    return false;
  }

  @Override
  public Writers start() {
    return new Failing(write.start(), failure);
  }

  @Override
  public void commit(List<Receipt> receipts) {
    write.commit(receipts);
  }

  @Override
  public void abort(List<Receipt> receipts) {
    write.abort(receipts);
  }

  private record Failing(Writers writers, @Nullable RuntimeException failure) implements Writers {
    @Override
    public RowWriter rows(int task, long attempt, Counters counters) {
      throw new UnsupportedOperationException();
    }

    @Override
    public CellWriter cells(int task, long attempt, Counters counters) {
      if (failure != null && task == 1 && TaskContext.get().attemptNumber() == 0) {
        throw failure;
      }
      return writers.cells(task, attempt, counters);
    }
  }
}
