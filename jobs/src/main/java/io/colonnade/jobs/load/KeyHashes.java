package io.colonnade.jobs.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import scala.Tuple2;

/** Proves that no key is repeated by shuffling eight bytes of each row, and not its key. */
final class KeyHashes {
  private static final int HASHES_A_TASK = 2 << 20;

  private KeyHashes() {}

  /** A hash that is not negative. */
  static long of(byte[] key) {
    return XXH64.hashUnsafeBytes(key, Platform.BYTE_ARRAY_OFFSET, key.length, 0) >>> 1;
  }

  /** Whether all {@code count} hashes differ. If not, their keys still may. */
  static boolean allDiffer(JavaRDD<long[]> batches, long count) {
    int tasks = (int) Math.max(batches.context().defaultParallelism(), count / HASHES_A_TASK);
    return count
        == batches
            .flatMapToPair(batch -> divide(distinct(batch), tasks))
            // An Integer is its own hash, so each part goes to the task that it names.
            .partitionBy(new HashPartitioner(tasks))
            .values()
            .glom()
            .map(
                parts ->
                    (long) distinct(parts.stream().flatMapToLong(Arrays::stream).toArray()).length)
            .fold(0L, Long::sum);
  }

  /** Cuts sorted hashes into equal ranges, one for each task. */
  private static Iterator<Tuple2<Integer, long[]>> divide(long[] hashes, int tasks) {
    long range = Long.MAX_VALUE / tasks;
    List<Tuple2<Integer, long[]>> parts = new ArrayList<>();
    for (int from = 0, to = 0; from < hashes.length; from = to) {
      long task = hashes[from] / range;
      while (to < hashes.length && hashes[to] / range == task) {
        to++;
      }
      parts.add(new Tuple2<>((int) task, Arrays.copyOfRange(hashes, from, to)));
    }
    return parts.iterator();
  }

  /** Sorts the hashes in place, and returns each once. */
  private static long[] distinct(long[] hashes) {
    Arrays.sort(hashes);
    return IntStream.range(0, hashes.length)
        .filter(i -> i == 0 || hashes[i] != hashes[i - 1])
        .mapToLong(i -> hashes[i])
        .toArray();
  }
}
