package io.colonnade.storage.cql;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.ring.KeyCodec;
import io.colonnade.storage.schema.Slice;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.UUID;

/** A table or a materialized view of a cluster. */
final class ClusterTable implements Table {
  /** What a write does besides writing. */
  enum Stage {
    NONE,
    /** The table was created for the write, and goes if that is aborted. */
    CREATED,
    /** Another table has this one's name until the write commits. */
    REPLACING
  }

  private final Cluster cluster;
  private final Connection connection;
  private final SchemaTables.Definition definition;
  private final TableSchema schema;
  private final Stage stage;

  ClusterTable(Cluster cluster, SchemaTables.Definition definition, Stage stage) {
    this.cluster = cluster;
    this.definition = definition;
    this.stage = stage;
    connection = cluster.connection();
    schema = definition.schema();
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public String location() {
    return schema.qualifiedName() + " on " + cluster.description();
  }

  @Override
  public ClusterSnapshot pin() {
    return new ClusterSnapshot(this, connection, definition);
  }

  @Override
  public UUID liveId() {
    return definition.baseId();
  }

  @Override
  public boolean hidesThriftColumns() {
    return definition.thrift() == Thrift.HIDDEN_COLUMNS;
  }

  @Override
  public TableWrite write(WriteRequest request) {
    requireWritable("write to");
    ClusterWrite writers =
        new ClusterWrite(connection.settings(), schema, definition.thrift(), request);
    Runnable undo = stage == Stage.CREATED ? () -> cluster.dropIfExists(schema) : () -> {};
    try {
      writers.check();
    } catch (ColonnadeException e) {
      undo.run();
      throw e;
    }
    return switch (stage) {
      case REPLACING ->
          new StagedWrite(
              writers,
              () -> {
                cluster.dropIfExists(schema);
                cluster.createTable(schema);
              });
      case CREATED -> new DirectWrite(writers, () -> {}, undo);
      case NONE -> {
        Runnable empty = request.overwrite() ? this::truncate : () -> {};
        yield request.overwrite() && !truncatesFirst(request)
            ? new StagedWrite(writers, empty)
            : new DirectWrite(writers, empty, undo);
      }
    };
  }

  @Override
  public void delete(Deletion deletion) {
    requireWritable("delete from");
    Sender sender = new Sender(connection, schema, 0, 1, new Counters());
    BatchLimit limit = BatchLimit.of(connection.settings());
    DeleteStatements tombstones = new DeleteStatements(schema, definition.thrift());
    deletion.slices().forEach(tombstones::check);
    KeyCodec keys = new KeyCodec(schema);
    for (Values key : deletion.keys()) {
      if (!Splitter.isKey(schema.partitionKey(), key)) {
        continue;
      }
      Mutation mutation = new Mutation(keys.join(key));
      if (deletion.slices().equals(Slice.ALL)) {
        tombstones.deletePartition(mutation, key, deletion.timestamp());
      } else {
        for (Slice slice : deletion.slices()) {
          tombstones.deleteRows(mutation, key, slice, deletion.timestamp());
          if (limit.isReached(mutation)) {
            sender.send(mutation);
            mutation = new Mutation(mutation.key());
          }
        }
      }
      sender.send(mutation);
    }
    sender.flush();
  }

  @Override
  public void truncate() {
    requireWritable("truncate");
    connection.change("truncate " + schema.qualifiedName(), "TRUNCATE " + Names.of(schema));
  }

  /** A stream needs no staging, since it writes a failed micro-batch again. */
  private boolean truncatesFirst(WriteRequest request) {
    return !request.mayReadTable()
        && (request.epoch() != null || connection.settings().flag(ClusterSetting.TRUNCATE_FIRST));
  }

  private void requireWritable(String verb) {
    if (definition.isView()) {
      throw new ColonnadeException(
          "Cannot %s %s: it is a materialized view".formatted(verb, schema.qualifiedName()));
    }
    if (stage == Stage.NONE) {
      new SchemaTables(connection).requireUnchanged(definition);
    }
  }
}
