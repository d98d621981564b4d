package io.colonnade.storage.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.CqlType;
import io.colonnade.storage.schema.SystemSchema;
import io.colonnade.storage.schema.TableSchema;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code system_schema}, which is never behind as the driver's copy of it can be. */
final class SchemaTables {
  /** The options that mean the same to every version of the server. */
  private static final List<String> OPTIONS =
      List.of("comment", "default_time_to_live", "gc_grace_seconds", "compaction", "compression");

  /**
   * A table or a view.
   *
   * @param baseId the id of the table that holds the data; for a view, of the table that it shows
   */
  record Definition(TableSchema schema, UUID baseId, boolean isView, Thrift thrift)
      implements Serializable {}

  private final Connection connection;

  SchemaTables(Connection connection) {
    this.connection = connection;
  }

  List<String> keyspaces() {
    return names(select("keyspace_name FROM system_schema.keyspaces").stream());
  }

  @Nullable Map<String, String> keyspace(String keyspace) {
    List<Row> rows = keyspace.isEmpty() ? List.of() : inKeyspace("*", "keyspaces", keyspace);
    if (rows.isEmpty()) {
      return null;
    }
    Row row = rows.get(0);
    Map<String, String> properties =
        new TreeMap<>(requireNonNull(row.getMap("replication", String.class, String.class)));
    properties.computeIfPresent(
        "class", (key, name) -> name.replace("org.apache.cassandra.locator.", ""));
    properties.put("durable_writes", String.valueOf(row.getBoolean("durable_writes")));
    return properties;
  }

  List<String> tables(String keyspace) {
    return names(
        Stream.concat(
            inKeyspace("table_name", "tables", keyspace).stream(),
            inKeyspace("view_name", "views", keyspace).stream()));
  }

  @Nullable Definition table(String keyspace, String name) {
    if (keyspace.isEmpty()) {
      return null;
    }
    List<Row> found = ofTable("tables", "table_name", keyspace, name);
    boolean isView = found.isEmpty();
    if (isView) {
      found = ofTable("views", "view_name", keyspace, name);
    }
    if (found.isEmpty()) {
      return null;
    }
    Row table = found.get(0);
    Set<String> flags =
        isView ? Set.of("compound") : requireNonNull(table.getSet("flags", String.class));
    List<SystemSchema.ColumnRow> columns =
        ofTable("columns", "table_name", keyspace, name).stream()
            .map(SchemaTables::column)
            .toList();
    TableSchema schema =
        new SystemSchema(keyspace, types(keyspace))
            .table(name, flags, columns, List.of(), options(table));
    UUID id = requireNonNull(table.getUuid(isView ? "base_table_id" : "id"));
    return new Definition(asCqlShows(schema), id, isView, Thrift.of(flags));
  }

  /**
   * Refuses a table that was created again with other columns. Values cross as bytes, so nothing
   * else would notice that an int has become a float.
   */
  void requireUnchanged(Definition loaded) {
    TableSchema schema = loaded.schema();
    List<Row> ids =
        select(
            (loaded.isView()
                    ? "base_table_id FROM system_schema.views WHERE view_name = ?"
                    : "id FROM system_schema.tables WHERE table_name = ?")
                + " AND keyspace_name = ?",
            schema.name(),
            schema.keyspace());
    if (!ids.isEmpty() && loaded.baseId().equals(ids.get(0).getUuid(0))) {
      return;
    }
    Definition current = table(schema.keyspace(), schema.name());
    if (current == null
        || !current.schema().partitionKey().equals(schema.partitionKey())
        || !current.schema().clustering().equals(schema.clustering())
        || !current.schema().columns().containsAll(schema.columns())) {
      throw new ColonnadeException(
          "Table %s was %s after it was loaded"
              .formatted(
                  schema.qualifiedName(),
                  current == null ? "dropped" : "created again with other columns"));
    }
  }

  /** What a type's text means in a keyspace. */
  CqlType type(String keyspace, String cql) {
    return new SystemSchema(keyspace, types(keyspace))
        .table(
            "",
            List.of("compound"),
            List.of(new SystemSchema.ColumnRow("", cql, "partition_key", 0, "")),
            List.of(),
            Map.of())
        .columns()
        .get(0)
        .type();
  }

  /** CQL gives a super column family one row a subcolumn, and hides the map that holds them. */
  private static TableSchema asCqlShows(TableSchema schema) {
    if (schema.layout() != TableSchema.Layout.SUPER) {
      return schema;
    }
    List<Column> shown = schema.columns().stream().filter(c -> !c.name().isEmpty()).toList();
    return new TableSchema(
        schema.keyspace(),
        schema.name(),
        shown,
        TableSchema.Layout.DENSE,
        List.of(),
        schema.options());
  }

  private List<SystemSchema.TypeRow> types(String keyspace) {
    return inKeyspace("*", "types", keyspace).stream()
        .map(
            row ->
                new SystemSchema.TypeRow(
                    text(row, "type_name"),
                    requireNonNull(row.getList("field_names", String.class)),
                    requireNonNull(row.getList("field_types", String.class))))
        .toList();
  }

  private static SystemSchema.ColumnRow column(Row row) {
    return new SystemSchema.ColumnRow(
        text(row, "column_name"),
        text(row, "type"),
        text(row, "kind"),
        row.getInt("position"),
        text(row, "clustering_order"));
  }

  private static Map<String, String> options(Row table) {
    Map<String, String> options = new HashMap<>();
    for (String option : OPTIONS) {
      TypeCodec<Object> codec = table.codecRegistry().codecFor(table.getType(option));
      if (!table.isNull(option)) {
        options.put(option, codec.format(table.get(option, codec)));
      }
    }
    options.remove("comment", "''");
    return options;
  }

  private List<Row> inKeyspace(String columns, String table, String keyspace) {
    return select(columns + " FROM system_schema." + table + " WHERE keyspace_name = ?", keyspace);
  }

  private List<Row> ofTable(String table, String nameColumn, String keyspace, String name) {
    return select(
        "* FROM system_schema.%s WHERE keyspace_name = ? AND %s = ?".formatted(table, nameColumn),
        keyspace,
        name);
  }

  private List<Row> select(String cql, Object... values) {
    return connection.query(
        "read the schema of the cluster at " + connection.settings(), "SELECT " + cql, values);
  }

  private static List<String> names(Stream<Row> rows) {
    return rows.map(row -> requireNonNull(row.getString(0))).sorted().toList();
  }

  private static String text(Row row, String column) {
    return requireNonNull(row.getString(column));
  }
}
