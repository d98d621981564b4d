package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.statement.EditStatements;
import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import java.time.Instant;
import java.util.List;

/**
 * Sends consecutive deletions and updates of a partition as one batch, and inserts as any write.
 */
final class ClusterRowEditor implements RowEditor {
  /** How far another client's clock may be ahead before its writes count as future ones. */
  private static final long CLOCK_SKEW_MICROS = 1_000_000;

  private final long timestamp;
  private final Counters counters;
  private final Sender sender;
  private final BatchLimit limit;
  private final RowWriter inserts;
  private final EditStatements statements;
  private final KeyCodec keys;
  private final int keySize;
  private final Values partition = new Values();
  private final Values nextPartition = new Values();
  private Mutation mutation = new Mutation(new byte[0]);
  private long rows;

  ClusterRowEditor(ClusterWrite write, long timestamp, long attempt, Counters counters) {
    TableSchema schema = write.schema();
    this.timestamp = timestamp;
    this.counters = counters;
    // Requests take their timestamps from this clock, which may be behind the driver's.
    new Timestamps(attempt).justAfter(timestamp);
    Connection connection = new Connection(write.settings());
    sender = new Sender(connection, schema, attempt, write.request().parallelism(), counters);
    limit = BatchLimit.of(write.settings());
    inserts = new ClusterRowWriter(schema, write.request(), limit, sender, counters);
    statements = new EditStatements(schema, timestamp);
    keys = new KeyCodec(schema);
    keySize = schema.partitionKey().size();
  }

  @Override
  public Written judge(long writeTime) {
    if (writeTime < timestamp) {
      return Written.BEFORE;
    }
    return writeTime <= Timestamps.clock() + CLOCK_SKEW_MICROS
        ? Written.MEANWHILE
        : Written.IN_THE_FUTURE;
  }

  @Override
  public void delete(Values key) {
    statements.delete(batchOf(key), key);
  }

  @Override
  public void update(Values key, List<NewValue> values, long markerExpiry) {
    Mutation batch = batchOf(key);
    long now = Instant.now().getEpochSecond();
    for (NewValue value : values) {
      statements.set(batch, key, value, now);
    }
    if (markerExpiry > now) {
      statements.mark(batch, key, markerExpiry, now);
    }
  }

  @Override
  public void write(Values row, long writeTime, int ttl) {
    inserts.write(row, writeTime, ttl);
  }

  @Override
  public TableWrite.Receipt finish() {
    sender.send(mutation);
    // This waits for all of the sender's requests.
    return new ClusterWrite.Written(rows + inserts.finish().rows());
  }

  @Override
  public void close() {
    inserts.close();
  }

  /** The batch for one more row. A row's statements stay together, and so apply at once. */
  private Mutation batchOf(Values key) {
    nextPartition.set(key);
    nextPartition.truncate(keySize);
    if (!nextPartition.equals(partition) || limit.isReached(mutation)) {
      sender.send(mutation);
      sender.check();
      partition.set(nextPartition);
      mutation = new Mutation(keys.join(partition));
    }
    rows++;
    counters.add(Counters.Kind.ROWS_WRITTEN, 1);
    return mutation;
  }
}
