package io.colonnade.storage.model.ddl;

import static io.colonnade.storage.model.schema.CqlNames.quoteIfNeeded;
import static java.util.stream.Collectors.joining;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A table's definition as CQL. */
public final class CqlDdl {
  private CqlDdl() {}

  /** All the {@link #statements}, which {@link CqlParser} reads back as an equal schema. */
  public static String script(TableSchema schema) {
    return statements(schema).stream().collect(joining(";\n", "", ";\n"));
  }

  /** The user types, the table, and the alterations that record its dropped columns. */
  public static List<String> statements(TableSchema schema) {
    List<Column> mentioned = new ArrayList<>(schema.columns());
    schema.dropped().forEach(drop -> mentioned.add(drop.column()));
    List<String> statements = new ArrayList<>(createTypes(schema.keyspace(), mentioned));

    // A column that came back is added after its drop, and so are all after it, to keep their
    // order.
    List<String> droppedNames =
        schema.dropped().stream().map(drop -> drop.column().name()).toList();
    List<Column> created = new ArrayList<>();
    List<Column> added = new ArrayList<>();
    for (Column column : schema.columns()) {
      boolean later =
          !column.isPrimaryKey() && (!added.isEmpty() || droppedNames.contains(column.name()));
      (later ? added : created).add(column);
    }
    schema.dropped().forEach(drop -> created.add(drop.column()));
    statements.add(createTable(schema, created));
    String alter = "ALTER TABLE " + qualified(schema.keyspace(), schema.name());
    for (Dropped drop : schema.dropped()) {
      statements.add(
          alter
              + " DROP "
              + quoteIfNeeded(drop.column().name())
              + " USING TIMESTAMP "
              + drop.timestamp());
    }
    added.forEach(column -> statements.add(alter + " ADD " + masked(schema, column)));
    return statements;
  }

  /** CREATE TABLE with the present columns. */
  public static String createTable(TableSchema schema) {
    return createTable(schema, schema.columns());
  }

  /**
   * CREATE TYPE IF NOT EXISTS for each user type of these columns, after the types that it uses.
   */
  public static List<String> createTypes(String keyspace, List<Column> columns) {
    Map<String, String> statements = new LinkedHashMap<>();
    columns.forEach(column -> collectTypes(keyspace, column.type(), statements));
    return List.copyOf(statements.values());
  }

  /** A column's definition, such as {@code age int static}. */
  public static String column(Column column) {
    return quoteIfNeeded(column.name())
        + " "
        + column.type().cql()
        + (column.kind() == Column.Kind.STATIC ? " static" : "");
  }

  private static String createTable(TableSchema schema, List<Column> columns) {
    StringJoiner text = new StringJoiner(", ", " (", ")");
    columns.forEach(column -> text.add(masked(schema, column)));
    String partitionKey = names(schema.partitionKey());
    text.add(
        "PRIMARY KEY ("
            + (schema.partitionKey().size() == 1 ? partitionKey : "(" + partitionKey + ")")
            + (schema.clustering().isEmpty() ? "" : ", " + names(schema.clustering()))
            + ")");
    StringJoiner with = new StringJoiner(" AND ", " WITH ", "").setEmptyValue("");
    if (schema.layout() != TableSchema.Layout.CQL) {
      with.add("COMPACT STORAGE");
    }
    if (schema.clustering().stream().anyMatch(Column::descending)) {
      with.add(
          schema.clustering().stream()
              .map(
                  column -> quoteIfNeeded(column.name()) + (column.descending() ? " DESC" : " ASC"))
              .collect(joining(", ", "CLUSTERING ORDER BY (", ")")));
    }
    new TreeMap<>(schema.options())
        .forEach((name, value) -> with.add(quoteIfNeeded(name) + " = " + value));
    return "CREATE TABLE " + qualified(schema.keyspace(), schema.name()) + text + with;
  }

  private static String masked(TableSchema schema, Column column) {
    String mask = schema.masks().get(column.name());
    return column(column) + (mask == null ? "" : " MASKED WITH " + mask);
  }

  private static void collectTypes(String keyspace, CqlType type, Map<String, String> statements) {
    type.parts().forEach(part -> collectTypes(keyspace, part, statements));
    if (type instanceof UserType user) {
      StringJoiner fields = new StringJoiner(", ", " (", ")");
      for (int i = 0; i < user.fields().size(); i++) {
        fields.add(quoteIfNeeded(user.fieldName(i)) + " " + user.fields().get(i).cql());
      }
      String name = (keyspace.isEmpty() ? "" : quoteIfNeeded(keyspace) + ".") + user.quotedName();
      statements.putIfAbsent(user.name(), "CREATE TYPE IF NOT EXISTS " + name + fields);
    }
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(column -> quoteIfNeeded(column.name())).collect(joining(", "));
  }

  private static String qualified(String keyspace, String name) {
    return (keyspace.isEmpty() ? "" : quoteIfNeeded(keyspace) + ".") + quoteIfNeeded(name);
  }
}
