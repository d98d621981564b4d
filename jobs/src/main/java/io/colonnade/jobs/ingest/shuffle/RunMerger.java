package io.colonnade.jobs.ingest.shuffle;

import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.table.InternalRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.CollectionAccumulator;

/** Merges runs into rows in token and time order, with the last of each pet and millisecond. */
public final class RunMerger implements Iterator<InternalRow> {
  private static final StructType SCHEMA =
      new StructType()
          .add(Readings.PET, DataTypes.StringType, false)
          .add(Readings.TIME, DataTypes.TimestampType, false)
          .add(Readings.RATE, DataTypes.IntegerType, false);

  private final InternalRow row = new SpecificInternalRow(SCHEMA);
  private final Iterator<Series> pets;
  private long[] readings = {};
  private int size;
  private int next;

  /** A task's readings fit in memory, since {@link RangeBounds} limits them. */
  private RunMerger(Iterator<SortedRun> parts, CollectionAccumulator<long[]> duplicatesByTask) {
    List<SortedRun> runs = new ArrayList<>();
    parts.forEachRemaining(runs::add);
    runs.sort(Comparator.comparingLong(SortedRun::position));
    Map<UUID, Series> byPet = new HashMap<>();
    long duplicates = 0;
    for (SortedRun run : runs) {
      run.addTo(byPet);
      duplicates += run.duplicates();
    }
    List<Series> sorted = new ArrayList<>(byPet.values());
    sorted.sort((a, b) -> Long.compare(a.token, b.token));
    for (Series series : sorted) {
      duplicates += series.sort();
    }
    duplicatesByTask.add(new long[] {TaskContext.getPartitionId(), duplicates});
    pets = sorted.iterator();
  }

  /** Each task adds its index and its number of duplicates to {@code duplicates}. */
  public static Dataset<Row> distinctReadings(
      SparkSession spark,
      JavaRDD<SortedRun> runs,
      List<RangeBounds.Key> samples,
      CollectionAccumulator<long[]> duplicates) {
    RangeBounds bounds = RangeBounds.of(samples, spark.sparkContext().defaultParallelism());
    JavaRDD<InternalRow> rows =
        runs.flatMapToPair(run -> run.divide(bounds).iterator())
            // An Integer is its own hash, so each part goes to the task that it names.
            .partitionBy(new HashPartitioner(bounds.tasks()))
            .values()
            .mapPartitions(parts -> new RunMerger(parts, duplicates));

    return InternalRows.toDataFrame(spark, rows, SCHEMA);
  }

  @Override
  public boolean hasNext() {
    return next < size || pets.hasNext();
  }

  @Override
  public InternalRow next() {
    if (next == size) {
      Series series = pets.next();
      row.update(0, UTF8String.fromString(series.pet.toString()));
      readings = series.readings;
      size = series.size;
      next = 0;
    }
    long reading = readings[next++];
    row.setLong(1, 1000 * Series.millisOf(reading));
    row.setInt(2, Series.rateOf(reading));
    return row;
  }
}
