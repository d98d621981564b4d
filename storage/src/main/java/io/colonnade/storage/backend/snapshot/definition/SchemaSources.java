package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.model.schema.TableSchema.Role;
import io.colonnade.storage.sstable.Components;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the definition of a table in a server's folders. The sources are, in order, the user's CQL,
 * schema.cql, {@code system_schema} and the files' headers.
 */
public final class SchemaSources {
  private final FileTree tree;
  private final TableFolders folders;
  private final TableLocation location;

  public SchemaSources(FileTree tree, TableFolders folders) {
    this.tree = tree;
    this.folders = folders;
    location = folders.all().get(0).location();
  }

  /** Unless the table is read {@code alone}, CQL that names only other tables does not apply. */
  public TableSchema resolve(@Nullable String cql, boolean alone) {
    List<Components> files = folders.sstables();
    Function<String, @Nullable UserType> userTypes = HeaderSchema.userTypes(files);
    GivenDefinition given =
        new GivenDefinition(cql, alone, location.keyspace(), location.table(), userTypes);
    boolean isGiven = given.script() != null;
    SchemaScripts scripts = new SchemaScripts(tree, userTypes, given.script());
    TableSchema recorded = scripts.latest(folders.all());
    if (recorded == null || mayBeView(recorded, files)) {
      TableSchema listed = fromSystemSchema(isGiven);
      recorded =
          recorded == null || (listed != null && listed.role() != Role.TABLE) ? listed : recorded;
    }
    if (recorded != null) {
      recorded = withListedDrops(recorded, isGiven);
    }
    EmptyFolders.check(tree, folders, recorded != null || isGiven);
    TableSchema schema = scripts.givenIsBase() ? recorded : given.over(recorded);
    return schema == null
        ? HeaderSchema.of(location.keyspace(), location.table(), files)
        : HeaderSchema.asStored(schema, files);
  }

  /** Cassandra 3 prints a materialized view as a table. */
  private static boolean mayBeView(TableSchema script, List<Components> files) {
    return script.role() == Role.TABLE
        && files.stream().anyMatch(file -> file.version().predatesCassandra4());
  }

  private @Nullable TableSchema fromSystemSchema(boolean isGiven) {
    return folders.all().stream()
        .map(folder -> listed(tree, folder.location(), isGiven, false))
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(null);
  }

  /** Adds the drops that any node's system_schema has, since ScyllaDB's schema.cql omits them. */
  private TableSchema withListedDrops(TableSchema schema, boolean isGiven) {
    // A later query need not look here again, unless the table's own files have changed.
    FileTree pass = tree.separatePass();
    List<Dropped> drops =
        Parallel.map(
                folders.all(),
                folder ->
                    listed(pass, folder.location(), isGiven, true).stream()
                        .flatMap(listed -> listed.dropped().stream())
                        .filter(drop -> precedes(pass, drop, folder, schema))
                        .toList())
            .stream()
            .flatMap(List::stream)
            .toList();
    return DroppedColumns.replace(schema, DroppedColumns.latest(drops, schema.dropped()));
  }

  /**
   * Whether a column was dropped before the folder's snapshot was taken. A live system_schema also
   * knows later drops, which must not hide the values that the snapshot was taken to keep.
   */
  private boolean precedes(FileTree pass, Dropped drop, TableFolder folder, TableSchema schema) {
    TableLocation place = folder.location();
    String tag = place.tag();
    if (tag == null
        || SystemTables.hasSnapshot(
            pass, place.dataDirectory(), SystemSchemaFiles.KEYSPACE, "dropped_columns", tag)) {
      return true;
    }
    Instant taken = folders.createdAt();
    return taken == null
        ? schema.column(drop.column().name()) == null
        : Instant.EPOCH.plus(drop.timestamp(), ChronoUnit.MICROS).isBefore(taken);
  }

  /** If the user gave a definition, a system_schema that cannot be read is no obstacle. */
  private static Optional<TableSchema> listed(
      FileTree pass, TableLocation place, boolean isGiven, boolean onlyWithDrops) {
    SystemSchemaFiles system = new SystemSchemaFiles(pass, place.dataDirectory(), place.tag());
    try {
      return onlyWithDrops && !system.hasDroppedColumns(place.keyspace(), place.table())
          ? Optional.empty()
          : Optional.ofNullable(system.table(place.keyspace(), place.table(), place.id()));
    } catch (ColonnadeException e) {
      if (!isGiven) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
