package io.colonnade.storage.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.hadoop.FileTree;
import io.colonnade.storage.schema.CqlParser;
import io.colonnade.storage.schema.CqlType.UserType;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.schema.TableSchema.Dropped;
import io.colonnade.storage.schema.TableSchema.Role;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a table's definition: the user's, schema.cql, {@code system_schema}, or the headers. */
final class SchemaSources {
  private final FileTree tree;
  private final TableFolders folders;
  private final TableLocation location;

  SchemaSources(FileTree tree, TableFolders folders) {
    this.tree = tree;
    this.folders = folders;
    location = folders.all().get(0).location();
  }

  TableSchema resolve(@Nullable String cql, boolean alone) {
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
    for (TableFolder folder : folders.all()) {
      requireTableFolder(folder, recorded != null || given != null || !files.isEmpty());
    }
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

  /** A wrong path must not read as an empty table, nor as a node that has none of its rows. */
  private void requireTableFolder(TableFolder folder, boolean defined) {
    if (!folder.sstables().isEmpty() || (defined && folder.has(Manifest.NAME))) {
      return;
    }
    String shown = FileTree.show(folder.path());
    List<String> tags = Tags.of(tree, folder.path());
    TableLocation place = folder.location();
    if (!tags.isEmpty()) {
      // In a server's own directory this is an empty table; in a copy, the data is in the snapshot.
      if (!new SchemaTables(tree, place.dataDirectory(), null)
          .tableIds(place.keyspace())
          .containsKey(place.table())) {
        throw new ColonnadeException(
            "%s has no SSTables of its own; set the snapshot option to one of %s (in a command, --tag)"
                .formatted(shown, tags));
      }
    } else if (place.id() == null && !folder.subfolders().isEmpty()) {
      throw new ColonnadeException(
          "%s holds no SSTables, only folders; give one table's folder, or make it the path of a catalog"
              .formatted(shown));
    } else if (!defined
        || (place.id() == null
            && !folder.has(TableFolder.SCHEMA)
            && !folder.fileNames().isEmpty())) {
      throw new ColonnadeException(
          shown + " holds no SSTables (files named like nb-1-big-Data.db)");
    }
  }

  /** What was dropped stays dropped, and a view a view, even if the user's definition is silent. */
  private TableSchema override(CqlParser given, @Nullable TableSchema recorded) {
    if (recorded == null) {
      return given.table(location.keyspace(), location.table());
    }
    TableSchema schema = given.table(recorded.keyspace(), recorded.name());
    Map<String, Dropped> dropped = new LinkedHashMap<>();
    recorded.dropped().forEach(drop -> dropped.put(drop.column().name(), drop));
    schema.dropped().forEach(drop -> dropped.put(drop.column().name(), drop));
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
        schema.options(),
        schema.role() == Role.TABLE ? recorded.role() : schema.role());
  }

  /** If the user gave a definition, schema tables that are unreadable are no obstacle. */
  private @Nullable TableSchema fromSchemaTables(boolean overridden) {
    for (TableFolder folder : folders.all()) {
      TableLocation place = folder.location();
      try {
        TableSchema schema =
            new SchemaTables(tree, place.dataDirectory(), place.tag()).table(place);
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
