package io.colonnade.connector.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.TableWrite;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaRDD;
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
        JavaRDD<Parcel<Split>> splits =
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(
                    cells.splits().stream().map(Parcel::new).toList(), cells.splits().size());
        receipts =
            write.mayRepeatTasks()
                ? splits
                    .map(split -> new Parcel<>(move(split.content(), readers, writers)))
                    .collect()
                    .stream()
                    .map(Parcel::content)
                    .toList()
                : moveOnce(splits, readers, writers);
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

  /**
   * Refuses a second attempt of any task. A failure comes back as a result, since Spark would retry
   * the task and report only the refusal.
   */
  private static List<TableWrite.Receipt> moveOnce(
      JavaRDD<Parcel<Split>> splits,
      ScanPlan.Readers<CellReader> readers,
      TableWrite.Writers writers) {
    // Spark does not speculate on a stage's only task.
    boolean speculates = splits.context().getConf().getBoolean("spark.speculation", false);
    List<Parcel<Object>> results =
        (speculates ? splits.coalesce(1) : splits)
            .map(
                split -> {
                  if (TaskContext.get().attemptNumber() > 0) {
                    return new Parcel<Object>(
                        "A task was lost, and repeating it would double lists or counters");
                  }
                  try {
                    return new Parcel<Object>(move(split.content(), readers, writers));
                  } catch (ColonnadeException e) {
                    return new Parcel<Object>(String.valueOf(e.getMessage()));
                  }
                })
            .collect();
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    for (Parcel<Object> result : results) {
      if (!(result.content() instanceof TableWrite.Receipt receipt)) {
        throw new ColonnadeException(result.content().toString());
      }
      receipts.add(receipt);
    }
    return receipts;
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
