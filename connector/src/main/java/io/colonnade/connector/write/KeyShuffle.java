package io.colonnade.connector.write;

import io.colonnade.connector.write.CellSplits.CellSplit;
import io.colonnade.storage.copy.LiveRow;
import io.colonnade.storage.copy.LiveRows;
import io.colonnade.storage.copy.Rekeying;
import io.colonnade.storage.copy.RowReplay;
import io.colonnade.storage.copy.ShuffledRows;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellReader;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/**
 * Sorts a table's rows by another primary key, in equal ranges of the ring. Rows that would share a
 * key then meet, and a store gets files that do not overlap.
 */
public final class KeyShuffle {
  private KeyShuffle() {}

  /**
   * Runs the shuffle, and refuses rows that lack a key or share one. Later jobs reuse its files.
   *
   * @param sliced as for {@link LiveRows}
   */
  public static CellSplits run(
      CellSplits cells, boolean sliced, TableSchema source, TableSchema target, int buckets) {
    ShuffledRows form = new ShuffledRows(target);
    long now = Instant.now().getEpochSecond();
    JavaPairRDD<byte[], byte[]> sorted =
        cells
            .rdd()
            .flatMapToPair(
                split -> {
                  LiveRows rows = new LiveRows(split.open(), now, sliced);
                  TaskCompletionListener close = task -> rows.close();
                  TaskContext.get().addTaskCompletionListener(close);
                  Rekeying rekeying = new Rekeying(source, target);
                  return map(rows, row -> pair(form, rekeying.apply(row)));
                })
            .repartitionAndSortWithinPartitions(new RingBuckets(buckets), form);

    List<Collisions> collisions = sorted.mapPartitions(rows -> find(rows, form)).collect();
    if (!collisions.isEmpty()) {
      long lost = collisions.stream().mapToLong(found -> found.rows).sum();
      LiveRow example = form.row(collisions.get(0).example, new byte[0]);
      throw Rekeying.collision(source, target, lost, example);
    }
    return new CellSplits(sorted.mapPartitions(rows -> replay(rows, form)), buckets);
  }

  private static Tuple2<byte[], byte[]> pair(ShuffledRows form, LiveRow row) {
    return new Tuple2<>(form.sortKey(row), form.body(row));
  }

  private static Iterator<Collisions> find(
      Iterator<Tuple2<byte[], byte[]>> rows, ShuffledRows form) {
    Collisions found = new Collisions();
    for (byte[] previous = null; rows.hasNext(); ) {
      byte[] key = rows.next()._1();
      if (previous != null && form.compare(previous, key) == 0) {
        found.rows++;
        found.example = key;
      }
      previous = key;
    }
    return found.rows == 0 ? Collections.emptyIterator() : List.of(found).iterator();
  }

  private static Iterator<CellSplit> replay(
      Iterator<Tuple2<byte[], byte[]>> rows, ShuffledRows form) {
    CellReader cells = new RowReplay(map(rows, row -> form.row(row._1(), row._2())));
    return List.of(new CellSplit((split, counters) -> cells, () -> 0)).iterator();
  }

  private static <A, B> Iterator<B> map(Iterator<A> items, Function<A, B> change) {
    Runnable checkCancelled = CellSplits.cancellation();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        checkCancelled.run();
        return items.hasNext();
      }

      @Override
      public B next() {
        return change.apply(items.next());
      }
    };
  }

  /** The rows of one bucket that have the key of the row before. Kryo cannot serialize a record. */
  private static final class Collisions implements Serializable {
    private static final long serialVersionUID = 1L;

    long rows;
    byte[] example = new byte[0];
  }

  private static final class RingBuckets extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int buckets;

    RingBuckets(int buckets) {
      this.buckets = buckets;
    }

    @Override
    public int numPartitions() {
      return buckets;
    }

    @Override
    public int getPartition(Object sortKey) {
      return TokenRange.bucketOf(ShuffledRows.token((byte[]) sortKey), buckets);
    }
  }
}
