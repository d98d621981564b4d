package io.colonnade.storage.backend.cluster.metadata;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.ddl.SystemSchema;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.TableChanged;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queries {@code system_schema} directly, because the driver's copy of the schema can be out of
 * date.
 */
public final class SystemSchemaQueries {
  /** The options that mean the same to every version of the server. */
  private static final List<String> OPTIONS =
      List.of("comment", "default_time_to_live", "gc_grace_seconds", "compaction", "compression");

  /**
   * A table or a materialized view.
   *
   * @param baseId the id of a view's base table, or a table's own id
   */
  public record Definition(TableSchema schema, UUID id, UUID baseId, Thrift thrift)
      implements Serializable {
    public boolean isView() {
      return !id.equals(baseId);
    }
  }

  private final Connection connection;

  public SystemSchemaQueries(Connection connection) {
    this.connection = connection;
  }

  public List<String> keyspaces() {
    return names(select("keyspace_name FROM system_schema.keyspaces").stream());
  }

  public @Nullable Map<String, String> keyspace(String keyspace) {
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

  public List<String> tables(String keyspace) {
    return names(
        Stream.concat(
            inKeyspace("table_name", "tables", keyspace).stream(),
            inKeyspace("view_name", "views", keyspace).stream()));
  }

  public @Nullable Definition table(String keyspace, String name) {
    if (keyspace.isEmpty()) {
      return null;
    }
    // These are sent together, so that loading a table takes one round trip.
    Supplier<List<Row>> tables = ofTable("tables", "table_name", keyspace, name);
    Supplier<List<Row>> columnRows = ofTable("columns", "table_name", keyspace, name);
    Supplier<List<SystemSchema.TypeRow>> types = types(keyspace);
    Supplier<List<Row>> maskRows =
        connection.isCassandra5()
            ? ofTable("column_masks", "table_name", keyspace, name)
            : List::of;
    List<Row> found = tables.get();
    boolean isView = found.isEmpty();
    if (isView) {
      found = ofTable("views", "view_name", keyspace, name).get();
    }
    if (found.isEmpty()) {
      return null;
    }
    Row table = found.get(0);
    Set<String> flags =
        isView ? Set.of("compound") : requireNonNull(table.getSet("flags", String.class));
    List<SystemSchema.ColumnRow> columns =
        columnRows.get().stream().map(SystemSchemaQueries::column).toList();
    SystemSchema system = new SystemSchema(keyspace, types.get());
    TableSchema schema = system.table(name, flags, columns, List.of(), options(table));
    if (isView && connection.isCassandra5()) {
      TableSchema base = requireNonNull(table(keyspace, text(table, "base_table_name"))).schema();
      schema = schema.withMasks(schema.asViewOf(base).masks());
    } else if (!maskRows.get().isEmpty()) {
      schema = schema.withMasks(masks(system, keyspace, name));
    }
    UUID id = requireNonNull(table.getUuid("id"));
    UUID baseId = isView ? requireNonNull(table.getUuid("base_table_id")) : id;
    return new Definition(asCqlShows(schema), id, baseId, Thrift.of(flags));
  }

  /**
   * Returns the current definition, or throws if it no longer fits the loaded one. Values are sent
   * as bytes, so nothing else would notice that an int has become a float. Unused columns may have
   * been dropped, unless the whole table was recreated.
   */
  public Definition requireUnchanged(Definition loaded, List<Column> used) {
    TableSchema schema = loaded.schema();
    String location = schema.qualifiedName() + " on the cluster at " + connection.settings();
    Definition current = table(schema.keyspace(), schema.name());
    if (current == null) {
      throw TableChanged.changed(location, "it is dropped");
    }
    TableChanged.requireColumns(
        location,
        current.schema(),
        schema,
        current.baseId().equals(loaded.baseId()) ? used : schema.columns());
    return current;
  }

  /**
   * Starts a query for whether the name still refers to the same table. The result waits for the
   * answer.
   */
  BooleanSupplier askForId(Definition loaded) {
    Supplier<List<Row>> ids =
        start(
            (loaded.isView()
                    ? "base_table_id FROM system_schema.views WHERE view_name = ?"
                    : "id FROM system_schema.tables WHERE table_name = ?")
                + " AND keyspace_name = ?",
            loaded.schema().name(),
            loaded.schema().keyspace());
    return () -> ids.get().stream().anyMatch(row -> loaded.baseId().equals(row.getUuid(0)));
  }

  /** Reads masks from DESCRIBE, because the schema table does not hold their arguments as CQL. */
  private Map<String, String> masks(SystemSchema system, String keyspace, String name) {
    Row described =
        connection
            .query(
                "read the masks of " + keyspace + "." + name,
                "DESCRIBE TABLE " + CqlIdentifiers.of(keyspace, name))
            .get(0);
    return CqlParser.script(text(described, "create_statement"), system::userType)
        .table(keyspace, name)
        .masks();
  }

  /** Resolves a type's CQL text with the user types of a keyspace. */
  public CqlType type(String keyspace, String cql) {
    return new SystemSchema(keyspace, types(keyspace).get())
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

  /**
   * CQL shows a super column family as one row for each subcolumn, and hides the map that stores
   * them.
   */
  private static TableSchema asCqlShows(TableSchema schema) {
    if (schema.layout() != TableSchema.Layout.SUPER) {
      return schema;
    }
    List<Column> shown = schema.columns().stream().filter(c -> !c.name().isEmpty()).toList();
    return schema.withColumns(shown, TableSchema.Layout.DENSE);
  }

  private Supplier<List<SystemSchema.TypeRow>> types(String keyspace) {
    Supplier<List<Row>> rows =
        start("* FROM system_schema.types WHERE keyspace_name = ?", keyspace);
    return () ->
        rows.get().stream()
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

  private Supplier<List<Row>> ofTable(
      String table, String nameColumn, String keyspace, String name) {
    return start(
        "* FROM system_schema.%s WHERE keyspace_name = ? AND %s = ?".formatted(table, nameColumn),
        keyspace,
        name);
  }

  private List<Row> select(String cql, Object... values) {
    return start(cql, values).get();
  }

  private Supplier<List<Row>> start(String cql, Object... values) {
    return connection.start(
        "read the schema of the cluster at " + connection.settings(), "SELECT " + cql, values);
  }

  private static List<String> names(Stream<Row> rows) {
    return rows.map(row -> requireNonNull(row.getString(0))).sorted().toList();
  }

  private static String text(Row row, String column) {
    return requireNonNull(row.getString(column));
  }
}
