package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.definition.SchemaRows.Row;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.ddl.SystemSchema;
import io.colonnade.storage.model.ddl.SystemSchema.ColumnRow;
import io.colonnade.storage.model.ddl.SystemSchema.DroppedRow;
import io.colonnade.storage.model.ddl.SystemSchema.TypeRow;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A data directory's own {@code system_schema} tables: their snapshot with the same tag if they
 * have one, else their live files. Where there are none, it knows of nothing.
 */
public final class SystemSchemaFiles {
  static final String KEYSPACE = "system_schema";

  private static final List<String> OPTIONS = List.of("default_time_to_live", "gc_grace_seconds");

  // The names that the headers give to the key's columns.
  private static final String KEYSPACE_NAME = "key";
  private static final String OBJECT_NAME = "column1";
  private static final String COLUMN_NAME = "column2";

  private final FileTree tree;
  private final List<FileEntry> folders;
  private final @Nullable String tag;

  public SystemSchemaFiles(FileTree tree, @Nullable Path dataDirectory, @Nullable String tag) {
    this.tree = tree;
    this.tag = tag;
    folders =
        dataDirectory == null ? List.of() : tree.subfolders(Globs.child(dataDirectory, KEYSPACE));
  }

  /** Each keyspace with its replication settings. */
  public Map<String, Map<String, String>> keyspaces() {
    Map<String, Map<String, String>> keyspaces = new TreeMap<>();
    for (Row row : rows("keyspaces", null, "replication")) {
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

  /** The definition of the table whose folder this is, or null if it is unknown or was dropped. */
  @Nullable TableSchema table(TableLocation location) {
    String id = tableIds(location.keyspace()).get(location.table());
    return id != null && id.equals(location.id())
        ? table(location.keyspace(), location.table())
        : null;
  }

  @Nullable TableSchema table(String keyspace, String name) {
    List<Row> views = rowsOf("views", keyspace, name, "base_table_name");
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
    return new SystemSchema(keyspace, types(keyspace))
        .table(name, flags, columns(keyspace, name), dropped(keyspace, name), options);
  }

  private static String id(Row table) {
    return table.text("id").replace("-", "");
  }

  private static Map<String, String> options(Row table) {
    Map<String, String> options = new HashMap<>();
    OPTIONS.forEach(option -> table.list(option).forEach(value -> options.put(option, value)));
    table
        .list("comment")
        .forEach(text -> options.put("comment", "'" + text.replace("'", "''") + "'"));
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

  private List<Row> rowsOf(String schemaTable, String keyspace, String table, String... columns) {
    return rows(schemaTable, keyspace, columns).stream()
        .filter(row -> row.text(OBJECT_NAME).equals(table))
        .toList();
  }

  private List<Row> rows(String schemaTable, @Nullable String keyspace, String... columns) {
    List<Row> rows = new ArrayList<>();
    for (FileEntry entry : folders) {
      Path folder = entry.path();
      if (TableLocation.of(folder).table().equals(schemaTable)) {
        if (tag != null && Tags.has(tree, folder, tag)) {
          folder = Tags.folder(tree, folder, tag);
        }
        rows.addAll(
            SchemaRows.read(TableFolder.list(tree, folder, null), keyspace, Set.of(columns)));
      }
    }
    return rows;
  }
}
