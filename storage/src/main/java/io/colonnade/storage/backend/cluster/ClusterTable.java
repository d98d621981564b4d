package io.colonnade.storage.backend.cluster;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.ColumnMasks;
import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries;
import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.read.RingSplitter;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.DeleteStatements;
import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.backend.cluster.write.BatchLimit;
import io.colonnade.storage.backend.cluster.write.ClusterWrite;
import io.colonnade.storage.backend.cluster.write.DirectWrite;
import io.colonnade.storage.backend.cluster.write.Sender;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import java.util.UUID;

/** A table or a materialized view of a cluster. */
final class ClusterTable implements Table {
  /** Whether the table was staged for one write, and how. */
  enum Stage {
    NONE,
    /** The table was created for the write, and is dropped if the write is aborted. */
    CREATED,
    /** An existing table keeps this name until the write commits. */
    REPLACING
  }

  private final Cluster cluster;
  private final Connection connection;
  private final Definition definition;
  private final TableSchema schema;
  private final Stage stage;

  ClusterTable(Cluster cluster, Definition definition, Stage stage) {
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
    return new ClusterSnapshot(this, connection, definition, current(List.of()));
  }

  @Override
  public UUID id() {
    return definition.id();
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
  public boolean hidesElementTimes() {
    return !connection.isCassandra5();
  }

  @Override
  public TableWrite write(WriteRequest request) {
    TableSchema current = requireWritable("write to", request.columns());
    // An overwrite's staging table must have the table's current columns and masks.
    TableSchema written = stage == Stage.NONE && request.overwrite() ? current : schema;
    ClusterWrite writers =
        new ClusterWrite(connection.settings(), written, definition.thrift(), request);
    Runnable undo = stage == Stage.CREATED ? () -> cluster.dropIfExists(schema) : () -> {};
    try {
      writers.check();
      if (request.mayReadTable() && stage != Stage.CREATED) {
        ColumnMasks.requireUnmasked(
            ColumnMasks.inForce(connection, current),
            request.columns(),
            "Cannot write to %s from a query that may read it".formatted(schema.qualifiedName()),
            "Grant it UNMASK, or leave that column out");
      }
    } catch (ColonnadeException e) {
      undo.run();
      throw e;
    }
    if (stage == Stage.REPLACING) {
      return new StagedWrite(writers, true);
    }
    if (stage == Stage.CREATED || !request.overwrite()) {
      return new DirectWrite(writers, true, () -> {}, undo);
    }
    if (request.mayReadTable() || !connection.settings().flag(ClusterSetting.TRUNCATE_FIRST)) {
      return new StagedWrite(writers, false);
    }
    Runnable empty =
        () -> {
          writers.checkWritable(schema, request.clientTimestamps());
          cluster.truncate(schema);
        };
    return new DirectWrite(writers, true, empty, undo);
  }

  @Override
  public void delete(Deletion deletion) {
    requireWritable("delete from", List.of());
    Sender sender = new Sender(connection, schema, 0, 1, new Counters());
    BatchLimit limit = BatchLimit.of(connection.settings());
    DeleteStatements tombstones = new DeleteStatements(schema, definition.thrift());
    deletion.slices().forEach(tombstones::check);
    KeyCodec keys = new KeyCodec(schema);
    for (Values key : deletion.keys()) {
      if (!RingSplitter.isKey(schema.partitionKey(), key)) {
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
    requireWritable("truncate", List.of());
    cluster.truncate(schema);
  }

  /** Refuses a view or a changed table, and returns the server's current definition. */
  private TableSchema requireWritable(String verb, List<Column> used) {
    if (definition.isView()) {
      throw new ColonnadeException(
          "Cannot %s %s: it is a materialized view".formatted(verb, schema.qualifiedName()));
    }
    return current(used).schema();
  }

  private Definition current(List<Column> used) {
    return stage == Stage.REPLACING
        ? cluster.definition(schema.keyspace(), schema.name())
        : new SystemSchemaQueries(connection).requireUnchanged(definition, used);
  }
}
