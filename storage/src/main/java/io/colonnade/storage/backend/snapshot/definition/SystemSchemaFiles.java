package io.colonnade.storage.backend.snapshot.definition;

import static io.colonnade.storage.model.schema.CqlNames.quoteIfNeeded;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.ownership.Replication;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.ddl.SystemSchema;
import io.colonnade.storage.model.ddl.SystemSchema.ColumnRow;
import io.colonnade.storage.model.ddl.SystemSchema.DroppedRow;
import io.colonnade.storage.model.ddl.SystemSchema.TypeRow;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One node's {@code system_schema} tables. Where their files are absent, it finds nothing. */
public final class SystemSchemaFiles {
  static final String KEYSPACE = "system_schema";

  private static final List<String> OPTIONS = List.of("default_time_to_live", "gc_grace_seconds");

  // The names that the headers give to the key's columns.
  private static final String KEYSPACE_NAME = "key";
  private static final String OBJECT_NAME = "column1";
  private static final String COLUMN_NAME = "column2";

  /** In milliseconds this is the year 5138, and in microseconds it is 1973. */
  private static final long LEAST_MICROSECONDS = 100_000_000_000_000L;

  private static final Set<String> QUOTED_TYPES =
      Set.of("ascii", "date", "inet", "text", "time", "timestamp", "varchar");

  private final SystemTables tables;

  public SystemSchemaFiles(SystemTables tables) {
    this.tables = tables;
  }

  /** Those of a data directory: their snapshot with this tag if any, or else their live files. */
  public SystemSchemaFiles(FileTree tree, @Nullable Path dataDirectory, @Nullable String tag) {
    this(SystemTables.inDirectory(tree, dataDirectory, tag));
  }

  /** Whether ScyllaDB wrote any of these SSTables. */
  public static boolean isScylla(List<Components> files) {
    return files.stream().anyMatch(file -> file.has(Component.SCYLLA));
  }

  /** How a keyspace's rows are placed. The node's own two keyspaces are always local. */
  public Replication replication(String keyspace) {
    if (keyspace.equals(KEYSPACE) || keyspace.equals(SavedRing.KEYSPACE)) {
      return Replication.of(Map.of("class", "LocalStrategy"));
    }
    Replication replication = Replication.of(keyspaces().getOrDefault(keyspace, Map.of()));
    boolean usesTablets =
        rows("scylla_keyspaces", keyspace, "initial_tablets").stream()
            .anyMatch(row -> row.optional("initial_tablets") != null);
    return usesTablets ? replication.withTablets() : replication;
  }

  boolean hasDroppedColumns(String keyspace, String table) {
    return !rowsOf("dropped_columns", keyspace, table, "dropped_time").isEmpty();
  }

  /** Each keyspace with its replication settings. */
  public Map<String, Map<String, String>> keyspaces() {
    Map<String, Map<String, String>> keyspaces = new TreeMap<>();
    for (SystemRow row : rows("keyspaces", null, "replication")) {
      List<String> pairs = row.list("replication");
      Map<String, String> replication = new TreeMap<>();
      for (int i = 0; i < pairs.size(); i += 2) {
        replication.put(pairs.get(i), pairs.get(i + 1));
      }
      keyspaces.put(row.text(KEYSPACE_NAME), replication);
    }
    return keyspaces;
  }

  /** Each table and view of a keyspace with its id, as that stands in its folder's name. */
  public Map<String, String> tableIds(String keyspace) {
    Map<String, String> ids = new TreeMap<>();
    for (String kind : List.of("tables", "views")) {
      rows(kind, keyspace, "id").forEach(row -> ids.put(row.text(OBJECT_NAME), id(row)));
    }
    return ids;
  }

  /** The definition of the table with this id, or null if it is unknown or was dropped. */
  @Nullable TableSchema table(String keyspace, String name, @Nullable String id) {
    return id != null && id.equals(tableIds(keyspace).get(name)) ? table(keyspace, name) : null;
  }

  @Nullable TableSchema table(String keyspace, String name) {
    List<SystemRow> views = rowsOf("views", keyspace, name, "base_table_name");
    if (views.isEmpty()) {
      return plainTable(keyspace, name);
    }
    TableSchema base = plainTable(keyspace, views.get(0).text("base_table_name"));
    if (base == null) {
      throw new ColonnadeException(
          "%s lacks the base table of the view %s.%s"
              .formatted(views.get(0).source(), keyspace, name));
    }
    return define(keyspace, name, List.of("compound"), Map.of()).asViewOf(base);
  }

  private @Nullable TableSchema plainTable(String keyspace, String name) {
    return rowsOf("tables", keyspace, name, "flags", "comment", OPTIONS.get(0), OPTIONS.get(1))
        .stream()
        .findFirst()
        .map(table -> define(keyspace, name, table.list("flags"), options(table)))
        .orElse(null);
  }

  private TableSchema define(
      String keyspace, String name, List<String> flags, Map<String, String> options) {
    List<DroppedRow> drops = dropped(keyspace, name);
    TableSchema schema =
        new SystemSchema(keyspace, types(keyspace))
            .table(name, flags, columns(keyspace, name), drops, options);
    List<Dropped> timed = new ArrayList<>();
    for (int i = 0; i < drops.size(); i++) {
      // Cassandra stores the time of a drop in milliseconds, and ScyllaDB in microseconds.
      long stored = drops.get(i).droppedMillis();
      Dropped drop = schema.dropped().get(i);
      timed.add(stored < LEAST_MICROSECONDS ? drop : new Dropped(drop.column(), stored));
    }
    return DroppedColumns.replace(schema, timed).withMasks(masks(keyspace, name));
  }

  /** Each masked column with the call of its function, as CQL. */
  private Map<String, String> masks(String keyspace, String table) {
    Map<String, String> masks = new HashMap<>();
    for (SystemRow row :
        rowsOf(
            "column_masks",
            keyspace,
            table,
            "function_keyspace",
            "function_name",
            "function_argument_types",
            "function_argument_values",
            "function_argument_nulls")) {
      StringJoiner arguments = new StringJoiner(", ", "(", ")");
      List<String> types = row.list("function_argument_types");
      for (int i = 0; i < types.size(); i++) {
        boolean isNull = row.list("function_argument_nulls").get(i).equals("1");
        arguments.add(
            isNull ? "null" : literal(types.get(i), row.list("function_argument_values").get(i)));
      }
      masks.put(
          row.text(COLUMN_NAME),
          quoteIfNeeded(row.text("function_keyspace"))
              + "."
              + quoteIfNeeded(row.text("function_name"))
              + arguments);
    }
    return masks;
  }

  private static String literal(String type, String value) {
    if (QUOTED_TYPES.contains(type)) {
      return "'" + value.replace("'", "''") + "'";
    }
    return type.equals("blob") ? "0x" + value : value;
  }

  private static String id(SystemRow table) {
    return table.text("id").replace("-", "");
  }

  private static Map<String, String> options(SystemRow table) {
    Map<String, String> options = new HashMap<>();
    OPTIONS.forEach(option -> table.list(option).forEach(value -> options.put(option, value)));
    table.list("comment").forEach(text -> options.put("comment", literal("text", text)));
    return options;
  }

  private List<TypeRow> types(String keyspace) {
    return rows("types", keyspace, "field_names", "field_types").stream()
        .map(
            row ->
                new TypeRow(
                    row.text(OBJECT_NAME), row.list("field_names"), row.list("field_types")))
        .toList();
  }

  private List<ColumnRow> columns(String keyspace, String table) {
    return rowsOf("columns", keyspace, table, "type", "kind", "position", "clustering_order")
        .stream()
        .map(
            row ->
                new ColumnRow(
                    row.text(COLUMN_NAME),
                    row.text("type"),
                    row.text("kind"),
                    Integer.parseInt(row.text("position")),
                    row.text("clustering_order")))
        .toList();
  }

  private List<DroppedRow> dropped(String keyspace, String table) {
    return rowsOf("dropped_columns", keyspace, table, "type", "kind", "dropped_time").stream()
        .map(
            row ->
                new DroppedRow(
                    row.text(COLUMN_NAME),
                    row.text("type"),
                    row.optional("kind"),
                    TimeUnit.MICROSECONDS.toMillis(Long.parseLong(row.text("dropped_time")))))
        .toList();
  }

  private List<SystemRow> rowsOf(
      String schemaTable, String keyspace, String table, String... columns) {
    return rows(schemaTable, keyspace, columns).stream()
        .filter(row -> row.text(OBJECT_NAME).equals(table))
        .toList();
  }

  private List<SystemRow> rows(String schemaTable, @Nullable String keyspace, String... columns) {
    return tables.rows(KEYSPACE, schemaTable, keyspace, columns);
  }
}
