package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.model.schema.TableSchema.Role;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a table's definition: the user's, schema.cql, {@code system_schema}, or the headers. */
public final class SchemaSources {
  private final FileTree tree;
  private final TableFolders folders;
  private final TableLocation location;

  public SchemaSources(FileTree tree, TableFolders folders) {
    this.tree = tree;
    this.folders = folders;
    location = folders.all().get(0).location();
  }

  public TableSchema resolve(@Nullable String cql, boolean alone) {
    List<Components> files = folders.sstables();
    Function<String, @Nullable UserType> userTypes = HeaderSchema.userTypes(files);
    CqlParser given = cql == null ? null : CqlParser.script(cql, userTypes);
    if (given != null && !alone && !given.defines(location.table()) && !given.defines("")) {
      given = null;
    }
    SchemaScripts scripts = new SchemaScripts(tree, userTypes, given);
    TableSchema recorded = scripts.latest(folders.all());
    if (recorded == null || mayBeView(recorded, files)) {
      TableSchema listed = fromSchemaTables(given != null);
      recorded =
          recorded == null || (listed != null && listed.role() != Role.TABLE) ? listed : recorded;
    }
    EmptyFolders.check(tree, folders, recorded != null || given != null);
    TableSchema schema =
        given == null || scripts.givenIsBase() ? recorded : override(given, recorded);
    return schema == null
        ? HeaderSchema.of(location.keyspace(), location.table(), files)
        : HeaderSchema.asStored(schema, files);
  }

  /** Cassandra 3 prints a materialized view as a table. */
  private static boolean mayBeView(TableSchema script, List<Components> files) {
    return script.role() == Role.TABLE
        && files.stream().anyMatch(file -> file.version().compareTo(Version.NA) < 0);
  }

  /** Whatever the user's definition says, the id, drops, a view's role and the order stay. */
  private TableSchema override(CqlParser given, @Nullable TableSchema recorded) {
    if (recorded == null) {
      return DeclaredOrder.ofScript(given.table(location.keyspace(), location.table()));
    }
    TableSchema schema =
        DeclaredOrder.like(recorded, given.table(recorded.keyspace(), recorded.name()));
    Map<String, Dropped> dropped = new LinkedHashMap<>();
    recorded.dropped().forEach(drop -> dropped.put(drop.column().name(), drop));
    schema.dropped().forEach(drop -> dropped.put(drop.column().name(), drop));
    Map<String, String> options = new LinkedHashMap<>(schema.options());
    options.compute(TableIds.OPTION, (name, id) -> recorded.options().getOrDefault(name, id));
    TableSchema.Layout layout =
        schema.layout() == TableSchema.Layout.CQL
                && schema.clustering().size() == recorded.clustering().size()
            ? recorded.layout()
            : schema.layout();
    return new TableSchema(
        schema.keyspace(),
        schema.name(),
        schema.columns(),
        layout,
        List.copyOf(dropped.values()),
        options,
        schema.role() == Role.TABLE ? recorded.role() : schema.role(),
        masks(recorded, schema));
  }

  /** A mask stays on its column, even on one of the key that the user's definition renames. */
  private static Map<String, String> masks(TableSchema recorded, TableSchema given) {
    Map<String, String> masks = new LinkedHashMap<>();
    for (Column column : recorded.columns()) {
      String mask = recorded.masks().get(column.name());
      if (mask != null && column.isPrimaryKey()) {
        given.columns(column.kind()).stream()
            .skip(recorded.columns(column.kind()).indexOf(column))
            .findFirst()
            .ifPresent(renamed -> masks.put(renamed.name(), mask));
      } else if (mask != null && given.column(column.name()) != null) {
        masks.put(column.name(), mask);
      }
    }
    masks.putAll(given.masks());
    return masks;
  }

  /** If the user gave a definition, schema tables that are unreadable are no obstacle. */
  private @Nullable TableSchema fromSchemaTables(boolean overridden) {
    for (TableFolder folder : folders.all()) {
      TableLocation place = folder.location();
      try {
        TableSchema schema =
            new SystemSchemaFiles(tree, place.dataDirectory(), place.tag()).table(place);
        if (schema != null) {
          return schema;
        }
      } catch (ColonnadeException e) {
        if (!overridden) {
          throw e;
        }
      }
    }
    return null;
  }
}
