package io.colonnade.jobs.ingest.shuffle;

import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/** Sorts readings by token and time, and keeps the last of each pet and millisecond. */
public final class BlockShuffle {
  private BlockShuffle() {}

  /** Each task adds its index and its number of duplicates to {@code duplicates}. */
  public static Dataset<Row> distinctReadings(
      SparkSession spark,
      JavaRDD<PackedBlocks> input,
      List<RangeBounds.Key> samples,
      CollectionAccumulator<long[]> duplicates) {
    RangeBounds bounds = RangeBounds.of(samples, spark.sparkContext().defaultParallelism());
    JavaRDD<Block> blocks =
        input
            .flatMap(packed -> packed.divide(bounds).entrySet().iterator())
            .mapToPair(part -> new Tuple2<>(part.getKey(), part.getValue()))
            // An Integer is its own hash, so each part goes to the task that it names.
            .partitionBy(new HashPartitioner(bounds.tasks()))
            .values()
            .flatMap(packed -> packed.blocks().iterator());
    MapPartitionsFunction<Block, Block> merge =
        sorted ->
            new BlockMerger(
                sorted, count -> duplicates.add(new long[] {TaskContext.getPartitionId(), count}));
    return Block.unpack(
        spark
            .createDataset(blocks.rdd(), Encoders.bean(Block.class))
            .sortWithinPartitions("token", "pet", "window", "position")
            .mapPartitions(merge, Encoders.bean(Block.class)));
  }
}
