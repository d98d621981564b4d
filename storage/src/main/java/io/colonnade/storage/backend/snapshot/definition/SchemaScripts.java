package io.colonnade.storage.backend.snapshot.definition;

import static java.util.stream.Collectors.toMap;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.folder.Tags;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.model.schema.TypeChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The definition that the schema.cql files of a table's folders agree on. */
final class SchemaScripts {
  private final FileTree tree;
  private final Function<String, @Nullable UserType> userTypes;
  private final @Nullable CqlParser given;
  private boolean givenIsBase;

  /**
   * @param userTypes finds the types that a script uses without defining them
   * @param given the user's definition; if there is one, scripts that are unreadable or disagree
   *     are ignored
   */
  SchemaScripts(
      FileTree tree, Function<String, @Nullable UserType> userTypes, @Nullable CqlParser given) {
    this.tree = tree;
    this.userTypes = userTypes;
    this.given = given;
  }

  /** Whether the user's definition turned out to be of the base table of the scripts' view. */
  boolean givenIsBase() {
    return givenIsBase;
  }

  @Nullable TableSchema latest(List<TableFolder> folders) {
    Set<String> scripts = new HashSet<>();
    TableSchema chosen = null;
    String chosenPath = "";
    for (TableFolder folder : folders) {
      String script = folder.text(TableFolder.SCHEMA);
      TableSchema schema = script != null && scripts.add(script) ? read(folder, script) : null;
      if (schema == null) {
        continue;
      }
      String path = folder.show(TableFolder.SCHEMA);
      if (chosen == null || covers(schema, chosen)) {
        chosen = schema;
        chosenPath = path;
      } else if (given == null && !covers(chosen, schema)) {
        throw new ColonnadeException(
            "%s and %s define different tables; give the definition in the cql option"
                .formatted(chosenPath, path));
      }
    }
    return chosen == null ? null : DeclaredOrder.ofScript(chosen);
  }

  private @Nullable TableSchema read(TableFolder folder, String text) {
    TableLocation place = folder.location();
    String base = null;
    try {
      CqlParser script = CqlParser.script(text, userTypes);
      base = script.missingBase();
      TableSchema schema =
          base != null
              ? script.view(baseTable(place, base))
              : script.table("", script.defines(place.table()) ? place.table() : "");
      return schema.name().isEmpty() ? schema.named(place.keyspace(), place.table()) : schema;
    } catch (ColonnadeException e) {
      // A view's script cannot be ignored, since it decides when the view's rows are alive.
      if (given != null && base == null) {
        return null;
      }
      throw new ColonnadeException(
          "Cannot read %s: %s".formatted(folder.show(TableFolder.SCHEMA), e.getMessage()), e);
    }
  }

  /** A view's script lacks its base table, which is looked for beside it. */
  private TableSchema baseTable(TableLocation view, String name) {
    if (given != null && given.defines(name)) {
      givenIsBase = true;
      return given.table("", name);
    }
    for (FileEntry sibling : tree.subfolders(view.tableFolder().getParent())) {
      Path folder = sibling.path();
      String tag = view.tag();
      if (TableLocation.of(folder).table().equals(name)
          && (tag == null || Tags.has(tree, folder, tag))) {
        folder = tag == null ? folder : Tags.folder(tree, folder, tag);
        String script = tree.text(Globs.child(folder, TableFolder.SCHEMA));
        if (script != null) {
          return CqlParser.script(script, userTypes).table("", name);
        }
      }
    }
    TableSchema base =
        new SystemSchemaFiles(tree, view.dataDirectory(), view.tag()).table(view.keyspace(), name);
    if (base == null) {
      throw new ColonnadeException(
          ("it defines a materialized view of %1$s, which is not beside it; give the CREATE TABLE"
                  + " of %1$s in the cql option")
              .formatted(name));
    }
    return base;
  }

  /** Whether one definition is the other, or the other after columns were added or dropped. */
  private static boolean covers(TableSchema later, TableSchema earlier) {
    // A node that has reloaded its schema knows the time of a drop only to the millisecond.
    Map<String, Long> drops =
        later.dropped().stream()
            .collect(toMap(drop -> drop.column().name(), drop -> drop.timestamp() / 1000));
    Set<String> droppedSince = new HashSet<>(drops.keySet());
    for (Dropped drop : earlier.dropped()) {
      long since = drops.getOrDefault(drop.column().name(), Long.MIN_VALUE);
      if (since < drop.timestamp() / 1000) {
        return false;
      } else if (since == drop.timestamp() / 1000) {
        droppedSince.remove(drop.column().name());
      }
    }
    Map<String, Column> columns = later.columns().stream().collect(toMap(Column::name, c -> c));
    return later.layout() == earlier.layout()
        && covers(later.partitionKey(), earlier.partitionKey())
        && covers(later.clustering(), earlier.clustering())
        && earlier.columns().stream()
            .allMatch(c -> covers(columns.get(c.name()), c) || droppedSince.contains(c.name()));
  }

  private static boolean covers(List<Column> later, List<Column> earlier) {
    return later.size() == earlier.size()
        && IntStream.range(0, later.size()).allMatch(i -> covers(later.get(i), earlier.get(i)));
  }

  /** A user type may have gained fields. */
  private static boolean covers(@Nullable Column later, Column earlier) {
    return later != null
        && later.equals(
            new Column(earlier.name(), later.type(), earlier.kind(), earlier.descending()))
        && TypeChanges.sortsAs(earlier.type(), later.type());
  }
}
