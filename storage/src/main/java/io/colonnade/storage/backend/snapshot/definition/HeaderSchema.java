package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Layout;
import io.colonnade.storage.model.schema.TableSchema.Role;
import io.colonnade.storage.model.schema.TypeChanges;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.SerializationHeader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the files' own headers say of a table: every type, but not the names in its key. */
final class HeaderSchema {
  private HeaderSchema() {}

  /** The union of the files' columns, of which there must be at least one file. */
  static TableSchema of(String keyspace, String table, List<Components> files) {
    Map<String, Column> named = new TreeMap<>();
    SerializationHeader first = SSTable.open(files.get(0)).header();
    CqlType keyType = first.keyType();
    List<Column> clustering = new ArrayList<>(first.clustering());
    for (Components file : files) {
      SerializationHeader header = SSTable.open(file).header();
      keyType = TypeChanges.readsAs(keyType, header.keyType()) ? header.keyType() : keyType;
      for (int i = 0; i < Math.min(clustering.size(), header.clustering().size()); i++) {
        clustering.set(i, wider(clustering.get(i), header.clustering().get(i), file));
      }
      Stream.concat(header.statics().stream(), header.regulars().stream())
          .forEach(column -> named.merge(column.name(), column, (a, b) -> wider(a, b, file)));
    }
    Set<String> taken = new HashSet<>(named.keySet());
    List<Column> columns = new ArrayList<>();
    List<CqlType> keyParts =
        keyType instanceof CqlType.Composite parts && parts.fields().size() > 1
            ? parts.fields()
            : List.of(keyType);
    for (CqlType part : keyParts) {
      String name = keyParts.size() == 1 ? "key" : "key" + (columns.size() + 1);
      columns.add(new Column(unused(name, taken), part, Kind.PARTITION_KEY));
    }
    for (Column column : clustering) {
      columns.add(
          new Column(
              unused(column.name(), taken), column.type(), Kind.CLUSTERING, column.descending()));
    }
    // ScyllaDB's views have empty columns too, but under the names of their base table's.
    boolean keyOnly =
        named.size() == 1 && named.remove(Column.HIDDEN_VALUE.name(), Column.HIDDEN_VALUE);
    List<Column> statics =
        named.values().stream().filter(column -> column.kind() == Kind.STATIC).toList();
    Layout layout = named.containsKey("") ? Layout.SUPER : keyOnly ? Layout.DENSE : Layout.CQL;
    if (clustering.isEmpty() && !statics.isEmpty()) {
      // Only ScyllaDB leaves out the hidden clustering column of a compact table.
      layout = Layout.STATIC_COMPACT;
      statics.forEach(
          column -> columns.add(new Column(column.name(), column.type(), Kind.REGULAR)));
    } else {
      named.values().stream().sorted(Comparator.comparing(Column::kind)).forEach(columns::add);
    }
    // A strict view has a key of two columns or more, and neither statics nor counters.
    boolean mayBeView =
        layout == Layout.CQL
            && keyParts.size() + clustering.size() > 1
            && statics.isEmpty()
            && named.values().stream().noneMatch(column -> column.type() == ScalarType.COUNTER);
    return new TableSchema(
        keyspace,
        table,
        columns,
        layout,
        List.of(),
        Map.of(),
        mayBeView ? Role.UNKNOWN : Role.TABLE);
  }

  /**
   * Finds user types in the files. A snapshot's script lacks those in collections if it is from
   * Cassandra 3, and all if it is from ScyllaDB.
   */
  static Function<String, @Nullable UserType> userTypes(List<Components> files) {
    Map<String, UserType> found = new HashMap<>();
    return name -> {
      if (found.isEmpty()) {
        for (Components file : files) {
          SerializationHeader header = SSTable.open(file).header();
          collect(header.keyType(), found);
          Stream.of(header.clustering(), header.statics(), header.regulars())
              .flatMap(List::stream)
              .forEach(column -> collect(column.type(), found));
        }
      }
      return found.get(name);
    };
  }

  /** A compact table with the columns that its files hold, which are not all that CQL shows. */
  static TableSchema asStored(TableSchema schema, List<Components> files) {
    return switch (schema.layout()) {
      case STATIC_COMPACT -> withUndeclaredColumns(schema, files);
      case SUPER -> withoutMapEntries(schema);
      default -> schema;
    };
  }

  /** A dense super column family also lists the keys and the values of its map as two columns. */
  private static TableSchema withoutMapEntries(TableSchema schema) {
    if (schema.clustering().size() < 2) {
      return schema;
    }
    Column superName = schema.clustering().get(0);
    return schema.withColumns(
        schema.columns().stream()
            .filter(
                c -> c.kind() == Kind.PARTITION_KEY || c.equals(superName) || c.name().isEmpty())
            .toList(),
        Layout.SUPER);
  }

  /**
   * Thrift could write undeclared columns to a compact table that has no clustering. CQL hides
   * them; here they show as rows, and the declared columns as static, as after DROP COMPACT
   * STORAGE.
   */
  private static TableSchema withUndeclaredColumns(TableSchema schema, List<Components> files) {
    for (Components file : files) {
      SerializationHeader header = SSTable.open(file).header();
      if (header.clustering().size() == 1 && header.regulars().size() == 1) {
        Set<String> taken = new HashSet<>(schema.columns().stream().map(Column::name).toList());
        Column name = header.clustering().get(0);
        List<Column> columns = new ArrayList<>(schema.partitionKey());
        columns.add(
            new Column(
                unused(name.name(), taken), name.type(), Kind.CLUSTERING, name.descending()));
        schema
            .columns(Kind.REGULAR)
            .forEach(column -> columns.add(new Column(column.name(), column.type(), Kind.STATIC)));
        columns.add(header.regulars().get(0));
        return schema.withColumns(columns, Layout.CQL);
      }
    }
    return schema;
  }

  /** Keeps of each user type the version with the most fields. */
  private static void collect(CqlType type, Map<String, UserType> found) {
    type.parts().forEach(part -> collect(part, found));
    if (type instanceof UserType user) {
      found.merge(
          user.name(),
          new UserType(user.name(), user.fieldNames(), user.fields(), false),
          (known, other) -> TypeChanges.readsAs(known, other) ? other : known);
    }
  }

  private static Column wider(Column known, Column found, Components file) {
    if (known.kind() == found.kind() && TypeChanges.readsAs(found.type(), known.type())) {
      return known;
    } else if (known.kind() == found.kind() && TypeChanges.readsAs(known.type(), found.type())) {
      return found;
    }
    throw new ColonnadeException(
        "Column %s is %s in %s but %s in another file; give the table's definition in the cql option"
            .formatted(found.name(), found.type().cql(), file.name(), known.type().cql()));
  }

  private static String unused(String wanted, Set<String> taken) {
    String name = wanted;
    while (!taken.add(name)) {
      name += "_";
    }
    return name;
  }
}
