package io.colonnade.connector.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.TableWrite;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** A Spark job that moves raw cells from a scan into a write, one task a split. */
public final class CellJob {
  /** Wraps a record, which Kryo cannot serialize, so that Java's serialization carries it. */
  @DefaultSerializer(JavaSerializer.class)
  private record JavaSerialized<T>(T value) implements Serializable {}

  private CellJob() {}

  static TableWrite.Copier on(SparkSession spark) {
    return (cells, write) -> run(spark, cells, write);
  }

  /** Commits the write, or aborts it if any task fails. Returns the rows written. */
  public static long run(SparkSession spark, ScanPlan<CellReader> cells, TableWrite write) {
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    try {
      for (JavaSerialized<Object> result : runTasks(spark, cells, write)) {
        if (!(result.value() instanceof TableWrite.Receipt receipt)) {
          throw new ColonnadeException(String.valueOf(result.value()));
        }
        receipts.add(receipt);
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

  /** Gives each task's receipt or, if the task may not be repeated, the reason why it failed. */
  private static List<JavaSerialized<Object>> runTasks(
      SparkSession spark, ScanPlan<CellReader> cells, TableWrite write) {
    TableWrite.Writers writers = write.start();
    ScanPlan.Readers<CellReader> readers = cells.readers();
    boolean once = !write.mayRepeatTasks();
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    // Spark never starts a speculative copy of a stage's only task.
    boolean oneTask = once && context.getConf().getBoolean("spark.speculation", false);
    List<JavaSerialized<Split>> splits = cells.splits().stream().map(JavaSerialized::new).toList();
    return splits.isEmpty()
        ? List.of()
        : context
            .parallelize(splits, oneTask ? 1 : splits.size())
            .map(
                split ->
                    new JavaSerialized<>(
                        once
                            ? moveOnce(split.value(), readers, writers)
                            : move(split.value(), readers, writers)))
            .collect();
  }

  /**
   * Refuses a second attempt of a task. A failure is returned as text and not thrown, since Spark
   * would retry the task and then report only that refusal.
   */
  private static Object moveOnce(
      Split split, ScanPlan.Readers<CellReader> readers, TableWrite.Writers writers) {
    try {
      return TaskContext.get().attemptNumber() == 0
          ? move(split, readers, writers)
          : "A task was lost, and repeating it would double lists or counters";
    } catch (ColonnadeException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static TableWrite.Receipt move(
      Split split, ScanPlan.Readers<CellReader> readers, TableWrite.Writers writers) {
    TaskContext task = TaskContext.get();
    Runnable checkCancelled =
        () -> {
          if (task.isInterrupted()) {
            throw new TaskKilledException();
          }
        };
    return CellCopy.runTask(
        readers, split, writers, task.partitionId(), task.taskAttemptId(), checkCancelled);
  }
}
