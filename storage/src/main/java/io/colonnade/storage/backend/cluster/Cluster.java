package io.colonnade.storage.backend.cluster;

import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.ColumnMasks;
import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries;
import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.ddl.CqlDdl;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A live Cassandra or ScyllaDB cluster. */
public final class Cluster implements Backend {

  private final Connection connection;
  private final SystemSchemaQueries schemas;

  Cluster(Connection connection) {
    this.connection = connection;
    this.schemas = new SystemSchemaQueries(connection);
  }

  /** Connects with {@link ClusterSettings}, or shares the session of an earlier call. */
  public static Cluster connect(Map<String, String> settings) {
    return new Cluster(new Connection(new ClusterSettings(settings)));
  }

  @Override
  public String description() {
    return "the cluster at " + connection.settings();
  }

  @Override
  public List<String> keyspaces() {
    return schemas.keyspaces();
  }

  @Override
  public @Nullable Map<String, String> keyspace(String keyspace) {
    return schemas.keyspace(keyspace);
  }

  /** The properties are the replication map's entries, and {@code durable_writes}. */
  @Override
  public void createKeyspace(String keyspace, Map<String, String> properties) {
    Map<String, String> replication = new TreeMap<>(properties);
    String durable = replication.remove("durable_writes");
    if (replication.isEmpty()) {
      if (connection.session().getMetadata().getNodes().size() > 1) {
        throw new ColonnadeException(
            ("Cannot create keyspace %s: the cluster has several nodes, so give its replication, as"
                    + " in CREATE NAMESPACE %s WITH DBPROPERTIES ('replication_factor' = '3')")
                .formatted(keyspace, keyspace));
      }
      replication.put("class", "SimpleStrategy");
      replication.put("replication_factor", "1");
    }
    replication.putIfAbsent("class", "NetworkTopologyStrategy");
    connection.change(
        "create keyspace " + keyspace,
        "CREATE KEYSPACE %s WITH replication = %s AND durable_writes = %s"
            .formatted(
                CqlNames.quote(keyspace),
                TypeCodecs.mapOf(TypeCodecs.TEXT, TypeCodecs.TEXT).format(replication),
                TypeCodecs.TEXT.format(durable == null ? "true" : durable)));
  }

  @Override
  public void dropKeyspace(String keyspace) {
    connection.change("drop keyspace " + keyspace, "DROP KEYSPACE " + CqlNames.quote(keyspace));
  }

  @Override
  public List<String> tables(String keyspace) {
    return schemas.tables(keyspace);
  }

  @Override
  public @Nullable Table table(String keyspace, String name) {
    Definition definition = schemas.table(keyspace, name);
    return definition == null ? null : new ClusterTable(this, definition, ClusterTable.Stage.NONE);
  }

  @Override
  public Table createTable(TableSchema schema) {
    return new ClusterTable(this, create(schema), ClusterTable.Stage.NONE);
  }

  @Override
  public Table stageTable(TableSchema schema, boolean replace) {
    Definition old = replace ? schemas.table(schema.keyspace(), schema.name()) : null;
    if (old == null) {
      return new ClusterTable(this, create(schema), ClusterTable.Stage.CREATED);
    }
    boolean dropsMasks = connection.settings().flag(ClusterSetting.DROP_MASKS);
    return new ClusterTable(
        this,
        new Definition(
            dropsMasks ? schema : ColumnMasks.carry(old.schema(), schema),
            old.id(),
            old.baseId(),
            Thrift.NONE),
        ClusterTable.Stage.REPLACING);
  }

  @Override
  public Table stageCopy(TableSchema schema, Consumer<String> notes) {
    return new ClusterTable(this, createLike(schema, notes), ClusterTable.Stage.CREATED);
  }

  @Override
  public void dropTable(String keyspace, String name) {
    String kind = definition(keyspace, name).isView() ? "MATERIALIZED VIEW " : "TABLE ";
    connection.change(
        "drop " + keyspace + "." + name, "DROP " + kind + CqlIdentifiers.of(keyspace, name));
  }

  @Override
  public void alterTable(String keyspace, String name, List<Column> add, List<Column> drop) {
    String action = "alter " + keyspace + "." + name;
    String alter = "ALTER TABLE " + CqlIdentifiers.of(keyspace, name);
    TableSchema before = definition(keyspace, name).schema();
    createTypes(action, keyspace, add);
    if (!drop.isEmpty()) {
      connection.change(action, alter + " DROP (" + CqlIdentifiers.of(drop) + ")");
    }
    if (!add.isEmpty()) {
      String columns = add.stream().map(CqlDdl::column).collect(Collectors.joining(", "));
      connection.change(action, alter + " ADD (" + columns + ")");
    }
    List<Column> after = new ArrayList<>(DeclaredOrder.columns(before));
    after.removeAll(drop);
    after.addAll(add);
    String comment = DeclaredOrder.commentOnServer(before, after);
    if (!comment.equals(before.options().getOrDefault(DeclaredOrder.COMMENT, "''"))) {
      connection.change(action, alter + " WITH comment = " + comment);
    }
  }

  Connection connection() {
    return connection;
  }

  /** Creates a table, and returns its definition as the server reports it. */
  Definition create(TableSchema schema) {
    createTypes("create " + schema.qualifiedName(), schema.keyspace(), schema.columns());
    new TableCreation(connection, schema).create();
    return definition(schema.keyspace(), schema.name());
  }

  /** Like {@link #create}, but leaves out the tuning options that this server rejects. */
  Definition createLike(TableSchema schema, Consumer<String> notes) {
    createTypes("create " + schema.qualifiedName(), schema.keyspace(), schema.columns());
    new TableCreation(connection, schema).createAsFarAsAccepted(notes);
    return definition(schema.keyspace(), schema.name());
  }

  void truncate(TableSchema schema) {
    connection.change(
        "truncate " + schema.qualifiedName(), "TRUNCATE " + CqlIdentifiers.of(schema));
  }

  void dropIfExists(TableSchema schema) {
    connection.change(
        "drop " + schema.qualifiedName(), "DROP TABLE IF EXISTS " + CqlIdentifiers.of(schema));
  }

  Definition definition(String keyspace, String name) {
    Definition definition = schemas.table(keyspace, name);
    if (definition == null) {
      throw new ColonnadeException(
          "Table %s.%s does not exist on %s".formatted(keyspace, name, description()));
    }
    return definition;
  }

  /**
   * Creates the columns' user types. One that exists with other fields is refused, because values
   * would land in the wrong fields.
   */
  private void createTypes(String action, String keyspace, List<Column> columns) {
    List<String> statements = CqlDdl.createTypes(keyspace, columns);
    if (statements.isEmpty()) {
      return;
    }
    statements.forEach(statement -> connection.change(action, statement));
    for (Column column : columns) {
      if (!schemas.type(keyspace, column.type().cql()).equals(column.type())) {
        throw new ColonnadeException(
            "Cannot %s: column %s is a %s, but keyspace %s has a type of that name with other fields"
                .formatted(action, column.name(), column.type().cql(), keyspace));
      }
    }
  }
}
