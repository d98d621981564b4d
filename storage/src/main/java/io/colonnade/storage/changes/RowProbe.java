package io.colonnade.storage.changes;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.TableSnapshot;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds rows of a table in one pass over it, for a caller that asks in Murmur3's order. */
public final class RowProbe implements AutoCloseable {
  /** Opens probes in tasks. {@code splits} has the buckets that may have rows. */
  public record Source(
      TableSchema schema,
      List<Field> fields,
      ScanPlan.Readers<BatchReader> readers,
      Map<Integer, Split> splits,
      int buckets)
      implements Serializable {

    /** Plans a read, in the request's buckets, of the columns that {@code schema} has. */
    public static Source of(TableSnapshot table, TableSchema schema, ScanRequest request) {
      int buckets = request.splitting().buckets();
      List<Field> fields = ComparedColumns.fields(table.schema(), ComparedColumns.of(schema));
      ScanPlan<BatchReader> plan =
          ChangesSnapshot.plan(
              table,
              new ScanRequest(
                  fields, request.keys(), request.slices(), request.now(), request.splitting()),
              ChangesSnapshot.buckets(buckets));
      Map<Integer, Split> splits = new HashMap<>();
      plan.splits().forEach(split -> splits.put(split.bucket(), split));
      return new Source(schema, fields, plan.readers(), splits, buckets);
    }
  }

  private final Source source;
  private final ClusteringOrder order;
  private final Values row = new Values();
  private @Nullable SideCursor cursor;
  private int bucket = -1;

  public RowProbe(Source source) {
    this.source = source;
    order = new ClusteringOrder(source.schema().clustering());
  }

  /**
   * A row's serialized values in the order of the source's fields, valid until the next call, or
   * null if there is no such row. Without a clustering, any row of the partition will do.
   */
  public @Nullable Values find(PartitionKey key, @Nullable Values clustering) {
    for (SideCursor rows = open(key); rows.hasRow(); rows.advance()) {
      int comparison = Partitioner.MURMUR3.compare(rows.key(), key);
      if (comparison == 0 && clustering != null) {
        comparison = order.compareRows(rows.clustering(), clustering);
      }
      if (comparison > 0) {
        break;
      } else if (comparison == 0) {
        rows.copy(0, source.fields().size(), row);
        return row;
      }
    }
    return null;
  }

  @Override
  public void close() {
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
  }

  private SideCursor open(PartitionKey key) {
    int wanted = TokenRange.bucketOf(key.token(), source.buckets());
    if (cursor == null || wanted != bucket) {
      close();
      bucket = wanted;
      Split split = source.splits().get(bucket);
      BatchReader reader = split == null ? null : source.readers().open(split, new Counters());
      cursor = new SideCursor(reader, source.fields(), source.schema(), Partitioner.MURMUR3);
      cursor.advance();
    }
    return cursor;
  }
}
