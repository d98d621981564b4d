package io.colonnade.storage.changes;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TypeChanges;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.TableSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which columns of two definitions stand for each other. */
final class ComparedColumns {
  private ComparedColumns() {}

  /** The partition key, the clustering columns, the static columns, and then the rest. */
  static List<Column> of(TableSchema later) {
    return later.columns().stream().sorted(Comparator.comparing(Column::kind)).toList();
  }

  /** What to read of one side: its serialized values of those compared columns that it has. */
  static List<Field> fields(TableSchema side, List<Column> compared) {
    return compared.stream()
        .map(column -> side.column(column.name()))
        .filter(Objects::nonNull)
        .<Field>map(column -> new Field.Value(column, Shape.SERIALIZED))
        .toList();
  }

  /** Refuses two tables whose rows cannot be paired, or whose values cannot be compared. */
  static void requireComparable(TableSnapshot earlier, TableSnapshot later) {
    String refusal =
        "Cannot compare %s with %s: "
            .formatted(earlier.table().location(), later.table().location());
    List<Column> earlierKey = primaryKey(earlier.schema());
    List<Column> laterKey = primaryKey(later.schema());
    if (earlierKey.size() != laterKey.size()
        || !IntStream.range(0, laterKey.size())
            .allMatch(i -> isSameKey(earlierKey.get(i), laterKey.get(i)))) {
      throw new ColonnadeException(
          refusal
              + "the first has the primary key %s, and the second %s"
                  .formatted(describeKey(earlier.schema()), describeKey(later.schema())));
    }
    for (Column column : later.schema().columns()) {
      Column before = earlier.schema().column(column.name());
      if (before != null
          && (before.kind() != column.kind()
              || !TypeChanges.readsAs(before.type().freeze(), column.type().freeze()))) {
        throw new ColonnadeException(
            refusal
                + "the first has the column %s, and the second %s"
                    .formatted(describe(before), describe(column)));
      }
    }
    for (TableSnapshot side : List.of(earlier, later)) {
      if (!side.maskedColumns().isEmpty()) {
        throw new ColonnadeException(
            refusal
                + "this role sees %s masked, which would hide differences. Grant it UNMASK"
                    .formatted(new TreeSet<>(side.maskedColumns())));
      }
    }
  }

  /**
   * Whether a file gives the same rows under both definitions. A dropped column takes its cells
   * with it, and so also the rows that had nothing else.
   */
  static boolean showFilesAlike(TableSchema earlier, TableSchema later) {
    return Set.copyOf(later.columns()).containsAll(earlier.columns())
        && Set.copyOf(earlier.dropped()).equals(Set.copyOf(later.dropped()))
        && earlier.layout() == later.layout()
        && earlier.role() == later.role();
  }

  private static List<Column> primaryKey(TableSchema schema) {
    return of(schema).stream().filter(Column::isPrimaryKey).toList();
  }

  private static boolean isSameKey(Column earlier, Column later) {
    return earlier.name().equals(later.name())
        && earlier.kind() == later.kind()
        && earlier.descending() == later.descending()
        && TypeChanges.sortsAs(earlier.type(), later.type());
  }

  private static String describeKey(TableSchema schema) {
    return Stream.concat(
            Stream.of(
                schema.partitionKey().stream()
                    .map(ComparedColumns::describe)
                    .collect(Collectors.joining(", ", "(", ")"))),
            schema.clustering().stream().map(ComparedColumns::describe))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String describe(Column column) {
    return column.name()
        + " "
        + column.type().cql()
        + (column.descending() ? " DESC" : column.kind() == Column.Kind.STATIC ? " STATIC" : "");
  }
}
