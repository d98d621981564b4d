package io.colonnade.storage.backend.cluster.statement;

import static java.util.stream.Collectors.joining;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.List;

/** Quoted names for statements. */
public final class CqlIdentifiers {
  private CqlIdentifiers() {}

  public static String of(TableSchema schema) {
    return of(schema.keyspace(), schema.name());
  }

  public static String of(String keyspace, String table) {
    return CqlNames.quote(keyspace) + "." + CqlNames.quote(table);
  }

  public static String of(Column column) {
    return CqlNames.quote(column.name());
  }

  public static String of(List<Column> columns) {
    return columns.stream().map(CqlIdentifiers::of).collect(joining(", "));
  }

  /** Returns text such as {@code "a" = ? AND "b" = ?}. */
  public static String equalities(List<Column> columns) {
    return columns.stream().map(column -> of(column) + " = ?").collect(joining(" AND "));
  }
}
