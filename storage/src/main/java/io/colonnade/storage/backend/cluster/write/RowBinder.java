package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.backend.cluster.statement.RowStatements;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.WriteRequest;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the rows of a write into statements. An INSERT binds the partition key, the static values,
 * the clustering and the regular values, in that order. A static-only INSERT ends after the static
 * values.
 */
final class RowBinder {
  private final TableSchema schema;
  private final WriteRequest request;
  private final boolean counters;
  private final boolean lists;
  private final Form wholeRow;
  private final Form staticsOnly;

  RowBinder(TableSchema schema, WriteRequest request) {
    this.schema = schema;
    this.request = request;
    counters = schema.hasCounters();
    lists = request.columns().stream().anyMatch(RowBinder::isList);
    if (counters) {
      wholeRow = new Form(Kind.STATIC, Kind.REGULAR, Kind.PARTITION_KEY, Kind.CLUSTERING);
      staticsOnly = new Form(Kind.STATIC, Kind.PARTITION_KEY);
    } else {
      wholeRow = new Form(Kind.PARTITION_KEY, Kind.STATIC, Kind.CLUSTERING, Kind.REGULAR);
      staticsOnly = new Form(Kind.PARTITION_KEY, Kind.STATIC);
    }
  }

  /**
   * Whether the column is an unfrozen list, whose elements are duplicated if they are written
   * twice.
   */
  static boolean isList(Column column) {
    return column.type() instanceof CqlType.ListOf list && list.isMultiCell();
  }

  /** The indexes in a written row of the columns of one kind. Key columns are in key order. */
  int[] indexes(Kind kind) {
    return schema.columns(kind).stream()
        .mapToInt(request.columns()::indexOf)
        .filter(index -> index >= 0)
        .toArray();
  }

  void add(Mutation mutation, Values row, boolean isStatic, long timestamp, int ttl) {
    boolean timed = timestamp != RowWriter.ASSIGN_TIMESTAMP;
    boolean expiring = ttl != RowWriter.DEFAULT_TTL;
    if (counters && (timed || ttl > 0)) {
      throw new ColonnadeException(
          "The counters of %s take no writetime and no ttl".formatted(schema.qualifiedName()));
    }
    Form form = isStatic ? staticsOnly : wholeRow;
    Values values = mutation.add(form.cql(timed, expiring));
    for (int index : form.indexes) {
      if (row.isNull(index) && (counters || request.ignoreNulls())) {
        mutation.unset(values.size());
      }
      values.add(row.bytes(), row.offset(index), row.length(index));
    }
    if (counters) {
      mutation.repeat(Mutation.Repeat.NEVER);
      return;
    }
    if (timed) {
      values.addLong(timestamp);
    }
    if (expiring) {
      values.addInt(ttl);
    }
    if (lists) {
      mutation.repeat(timed ? Mutation.Repeat.NEVER : Mutation.Repeat.LATER);
    }
  }

  private final class Form {
    private final List<Column> columns = new ArrayList<>();
    private final int[] indexes;
    private final String[] texts = new String[4];

    Form(Kind... kinds) {
      for (Kind kind : kinds) {
        schema.columns(kind).stream().filter(request.columns()::contains).forEach(columns::add);
      }
      indexes = columns.stream().mapToInt(request.columns()::indexOf).toArray();
    }

    String cql(boolean timed, boolean expiring) {
      int variant = (timed ? 2 : 0) + (expiring ? 1 : 0);
      if (texts[variant] == null) {
        texts[variant] =
            counters
                ? RowStatements.increment(
                    schema,
                    columns.stream().filter(column -> !column.isPrimaryKey()).toList(),
                    columns.stream().filter(Column::isPrimaryKey).toList())
                : RowStatements.insert(schema, columns, request.ifNotExists(), timed, expiring);
      }
      return texts[variant];
    }
  }
}
