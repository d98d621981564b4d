package io.colonnade.connector.write;

import io.colonnade.connector.write.CellSplits.CellSplit;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.TableWrite;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;

/** A Spark job that moves raw cells into a write, one task a split. */
public final class CellJob {
  private CellJob() {}

  static TableWrite.Copier on(SparkSession spark) {
    return (cells, write) -> run(spark, cells, write);
  }

  /** Commits the write, or aborts it if any task fails. Returns the rows written. */
  public static long run(SparkSession spark, ScanPlan<CellReader> cells, TableWrite write) {
    return run(spark, CellSplits.of(spark, cells), write, write.mayRepeatTasks());
  }

  /** As above. Unless {@code mayRepeatTasks} is set, a task that is lost fails the job. */
  public static long run(
      SparkSession spark, CellSplits cells, TableWrite write, boolean mayRepeatTasks) {
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    try {
      for (Object result : runTasks(spark, cells, write.start(), !mayRepeatTasks)) {
        if (!(result instanceof TableWrite.Receipt receipt)) {
          throw new ColonnadeException(String.valueOf(result));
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
  private static List<Object> runTasks(
      SparkSession spark, CellSplits cells, TableWrite.Writers writers, boolean once) {
    // Spark never starts a speculative copy of a stage's only task.
    boolean oneTask = once && spark.sparkContext().getConf().getBoolean("spark.speculation", false);
    return cells.run(split -> once ? moveOnce(split, writers) : move(split, writers), oneTask);
  }

  /**
   * Refuses a second attempt of a task. A failure is returned as text and not thrown, since Spark
   * would retry the task and then report only that refusal.
   */
  private static Object moveOnce(CellSplit split, TableWrite.Writers writers) {
    TaskContext task = TaskContext.get();
    try {
      return task.attemptNumber() == 0 && task.stageAttemptNumber() == 0
          ? move(split, writers)
          : "A task was lost, and repeating it would double lists or counters";
    } catch (ColonnadeException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static TableWrite.Receipt move(CellSplit cells, TableWrite.Writers writers) {
    TaskContext task = TaskContext.get();
    return CellCopy.runTask(
        cells.readers(),
        cells.split(),
        writers,
        task.partitionId(),
        task.taskAttemptId(),
        CellSplits.cancellation());
  }
}
