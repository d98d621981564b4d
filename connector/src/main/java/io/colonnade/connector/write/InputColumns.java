package io.colonnade.connector.write;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Spelling;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Where in Spark's rows the values of a write are.
 *
 * @param columns those that are written, in the table's order
 * @param ordinals for each of them, its place in {@code data}
 * @param writetimeOrdinal the place of each row's write time, or {@link #ABSENT}
 * @param ttlOrdinal the place of each row's TTL, or {@link #ABSENT}
 */
public record InputColumns(
    String table,
    StructType data,
    List<Column> columns,
    List<Integer> ordinals,
    int writetimeOrdinal,
    int ttlOrdinal,
    WriteOptions options,
    boolean byName)
    implements Serializable {

  static final int ABSENT = -1;

  /** Takes some columns from rows that have all of the table's, under their exact names. */
  public static InputColumns named(
      TableSchema schema, StructType data, List<Column> columns, WriteOptions options) {
    List<Integer> ordinals = columns.stream().map(Column::name).map(data::fieldIndex).toList();
    return new InputColumns(
        schema.qualifiedName(), data, columns, ordinals, ABSENT, ABSENT, options, true);
  }

  static InputColumns match(
      TableSchema schema, StructType data, WriteOptions options, boolean byName) {
    List<String> known = schema.columns().stream().map(Column::name).toList();
    List<String> given = List.of(data.fieldNames());
    List<String> names = byName ? given : namesByPosition(schema, given, options);

    int[] places = new int[known.size()];
    Arrays.fill(places, ABSENT);
    for (int ordinal = 0; ordinal < names.size(); ordinal++) {
      String name = names.get(ordinal);
      int column = SparkNames.indexOf(known, name);
      if (column >= 0 && places[column] == ABSENT) {
        places[column] = ordinal;
      } else if (column >= 0) {
        throw refusal(schema, "the data has column %s twice".formatted(known.get(column)));
      } else if (!options.isControlColumn(name)) {
        throw refusal(schema, "it has no column " + name + "." + Spelling.suggest(name, known));
      }
    }

    List<Column> columns = new ArrayList<>();
    List<Integer> ordinals = new ArrayList<>();
    for (int i = 0; i < places.length; i++) {
      if (places[i] != ABSENT) {
        columns.add(schema.columns().get(i));
        ordinals.add(places[i]);
      }
    }
    requireKey(schema, columns);
    return new InputColumns(
        schema.qualifiedName(),
        data,
        columns,
        ordinals,
        find(schema, names, Option.WRITETIME, options.writetime().column()),
        find(schema, names, Option.TTL, options.ttl().column()),
        options,
        byName);
  }

  /**
   * Decides from the names alone whether columns match by name, for a Spark that hides the running
   * command. Data such as {@code SELECT b, a}, for which the two ways differ, is refused.
   */
  static boolean guessByName(TableSchema schema, StructType data, WriteOptions options) {
    List<String> known = DeclaredOrder.columns(schema).stream().map(Column::name).toList();
    List<String> given = new ArrayList<>(List.of(data.fieldNames()));
    given.removeIf(name -> options.isControlColumn(name) && SparkNames.indexOf(known, name) < 0);
    if (given.size() != known.size()) {
      return true;
    }
    for (int position = 0; position < given.size(); position++) {
      int named = SparkNames.indexOf(known, given.get(position));
      if (named >= 0 && named != position) {
        throw refusal(
            schema,
            "this Spark does not tell whether columns match by name or by position. Select them in the table's order, "
                + String.join(", ", known));
      }
    }
    return false;
  }

  /**
   * Names the data's columns after the table's, in order, skipping those of write times and TTLs.
   */
  private static List<String> namesByPosition(
      TableSchema schema, List<String> given, WriteOptions options) {
    List<String> known = DeclaredOrder.columns(schema).stream().map(Column::name).toList();
    List<String> names = new ArrayList<>();
    int next = 0;
    for (String name : given) {
      if (options.isControlColumn(name) && SparkNames.indexOf(known, name) < 0) {
        names.add(name);
      } else {
        names.add(known.get(Math.min(next++, known.size() - 1)));
      }
    }
    if (next != known.size()) {
      throw refusal(
          schema,
          "it has %d columns (%s) and the data has %d. To write only some, name them"
              .formatted(known.size(), String.join(", ", known), next));
    }
    return names;
  }

  private static void requireKey(TableSchema schema, List<Column> columns) {
    boolean onlyStatics =
        columns.stream().allMatch(Column::isPerPartition)
            && columns.stream().anyMatch(column -> column.kind() == Column.Kind.STATIC);
    for (Column column : schema.columns()) {
      boolean needed = column.isPrimaryKey() && (column.isPerPartition() || !onlyStatics);
      if (needed && !columns.contains(column)) {
        throw refusal(schema, "the data lacks the key column " + column.name());
      }
    }
  }

  private static int find(
      TableSchema schema, List<String> names, Option option, @Nullable String column) {
    int ordinal = column == null ? ABSENT : SparkNames.indexOf(names, column);
    if (column != null && ordinal < 0) {
      throw refusal(
          schema,
          "option %s is '%s', which is neither a whole number nor a column of the data.%s"
              .formatted(option.key(), column, Spelling.suggest(column, names)));
    }
    return ordinal;
  }

  private static ColonnadeException refusal(TableSchema schema, String reason) {
    return new ColonnadeException("Cannot write to " + schema.qualifiedName() + ": " + reason);
  }
}
