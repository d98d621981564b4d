package io.colonnade.connector.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.copy.CellFilter;
import io.colonnade.storage.copy.HiddenRows;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;

/** Raw cells as Spark's tasks read them, one split each. They can be read by several jobs. */
public final class CellSplits {
  /** One task's cells. It is made in the task, and never sent anywhere. */
  record CellSplit(ScanPlan.Readers<CellReader> readers, Split split) {
    CellReader open() {
      return readers.open(split, new Counters());
    }
  }

  /** Wraps a record, which Kryo cannot serialize, so that Java's serialization carries it. */
  @DefaultSerializer(JavaSerializer.class)
  private record JavaSerialized<T>(T value) implements Serializable {}

  private final JavaRDD<CellSplit> splits;
  private final int count;

  CellSplits(JavaRDD<CellSplit> splits, int count) {
    this.splits = splits;
    this.count = count;
  }

  public static CellSplits of(SparkSession spark, ScanPlan<CellReader> cells) {
    ScanPlan.Readers<CellReader> readers = cells.readers();
    List<JavaSerialized<Split>> splits = cells.splits().stream().map(JavaSerialized::new).toList();
    return new CellSplits(
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(splits, Math.max(1, splits.size()))
            .map(split -> new CellSplit(readers, split.value())),
        splits.size());
  }

  public int count() {
    return count;
  }

  public CellSplits through(CellFilter filter) {
    return new CellSplits(
        splits.map(
            own ->
                new CellSplit(
                    (split, counters) -> filter.apply(own.readers().open(split, counters)),
                    own.split())),
        count);
  }

  /** Runs a job that looks for these cells in the table to which they were copied. */
  public HiddenRows.Count countHidden(HiddenRows check) {
    Function<CellSplit, HiddenRows.Count> task =
        split -> {
          try (CellReader cells = split.open()) {
            return check.count(cells, cancellation());
          }
        };
    return run(task, false).stream().reduce(HiddenRows.Count.NONE, HiddenRows.Count::plus);
  }

  JavaRDD<CellSplit> rdd() {
    return splits;
  }

  /** Runs a job, and gives each split's result. */
  <R> List<R> run(Function<CellSplit, R> task, boolean inOneTask) {
    return count == 0
        ? List.of()
        : (inOneTask ? splits.coalesce(1) : splits)
            .map(split -> new JavaSerialized<>(task.call(split))).collect().stream()
                .map(JavaSerialized::value)
                .toList();
  }

  /** What a task runs now and then, so that it stops if Spark has killed it. */
  static Runnable cancellation() {
    TaskContext task = TaskContext.get();
    return () -> {
      if (task.isInterrupted()) {
        throw new TaskKilledException();
      }
    };
  }
}
