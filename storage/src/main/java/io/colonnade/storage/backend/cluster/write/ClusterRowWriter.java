package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.KeyCheck;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows into one batch for each partition, in whatever order they arrive. A batch is sent
 * when it is full. When memory is full, the batch that has gone longest without a new row is sent.
 */
final class ClusterRowWriter implements RowWriter {
  private static final int MAX_BUFFERED_BYTES = 16 << 20;

  /** The approximate memory of an open batch's objects, in bytes. */
  private static final int BATCH_OVERHEAD = 600;

  private final WriteRequest request;
  private final Sender sender;
  private final Counters counters;
  private final RowBinder binder;
  private final DuplicateRows duplicates;
  private final KeyCodec keys;
  private final BatchLimit limit;
  private final boolean hasCounters;
  private final int[] keyColumns;
  private final KeyCheck keyCheck;
  private final Values key = new Values();
  private final Map<Values, OpenBatch> open = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable OpenBatch latest;
  private long bufferedBytes;
  private long rows;

  ClusterRowWriter(
      TableSchema schema,
      WriteRequest request,
      BatchLimit limit,
      Sender sender,
      Counters counters) {
    this.request = request;
    this.limit = limit;
    this.sender = sender;
    this.counters = counters;
    binder = new RowBinder(schema, request);
    duplicates = new DuplicateRows(schema, binder);
    keys = new KeyCodec(schema);
    hasCounters = schema.hasCounters();
    keyColumns = binder.indexes(Kind.PARTITION_KEY);
    keyCheck = new KeyCheck(schema.qualifiedName(), request.columns());
  }

  @Override
  public void write(Values row, long timestamp, int ttl) {
    sender.check();
    boolean isStatic = keyCheck.check(row);
    OpenBatch batch = batchOf(row);
    Mutation mutation = batch.mutation;
    batch.timed.set(mutation.size(), timestamp != ASSIGN_TIMESTAMP);
    batch.staticOnly.set(mutation.size(), isStatic);
    int before = mutation.bytes();
    binder.add(mutation, row, isStatic, timestamp, ttl);
    bufferedBytes += mutation.bytes() - before;
    rows++;
    counters.add(Counters.Kind.ROWS_WRITTEN, 1);
    // A conditional batch would write all of its rows or none.
    if (request.ifNotExists() || limit.isReached(mutation)) {
      send(batch);
    }
    while (bufferedBytes > MAX_BUFFERED_BYTES) {
      sendOldest();
    }
  }

  @Override
  public TableWrite.Receipt finish() {
    while (!open.isEmpty()) {
      sendOldest();
    }
    sender.flush();
    return new ClusterWrite.Written(rows);
  }

  @Override
  public void close() {
    open.clear();
  }

  private OpenBatch batchOf(Values row) {
    key.clear();
    for (int column : keyColumns) {
      key.add(row.bytes(), row.offset(column), row.length(column));
    }
    OpenBatch batch = latest != null && latest.key.equals(key) ? latest : open.get(key);
    if (batch == null) {
      batch = new OpenBatch(key.copy(), new Mutation(keys.join(key)));
      open.put(batch.key, batch);
      bufferedBytes += BATCH_OVERHEAD;
    }
    latest = batch;
    return batch;
  }

  private void sendOldest() {
    send(open.values().iterator().next());
  }

  private void send(OpenBatch batch) {
    Mutation mutation = batch.mutation;
    open.remove(batch.key);
    latest = null;
    bufferedBytes -= BATCH_OVERHEAD + mutation.bytes();
    if (request.ifNotExists()) {
      sender.sendAlone(mutation);
      return;
    }
    if (!hasCounters && mutation.size() > 1) {
      duplicates.resolve(mutation, batch.timed, batch.staticOnly);
    }
    sender.send(mutation);
  }

  private record OpenBatch(Values key, Mutation mutation, BitSet timed, BitSet staticOnly) {
    OpenBatch(Values key, Mutation mutation) {
      this(key, mutation, new BitSet(0), new BitSet(0));
    }
  }
}
