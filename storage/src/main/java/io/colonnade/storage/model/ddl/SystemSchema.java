package io.colonnade.storage.model.ddl;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.model.schema.TableSchema.Layout;
import io.colonnade.storage.model.schema.TypeLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes one keyspace's table definitions from rows of the tables in {@code system_schema}. */
public final class SystemSchema {
  /** A row of {@code columns}. */
  public record ColumnRow(
      String name, String type, String kind, int position, String clusteringOrder) {}

  /** A row of {@code dropped_columns}; before 4.0 it has no kind. */
  public record DroppedRow(String name, String type, @Nullable String kind, long droppedMillis) {}

  /** A row of {@code types}. */
  public record TypeRow(String name, List<String> fieldNames, List<String> fieldTypes) {}

  private final String keyspace;
  private final Map<String, TypeRow> typeRows = new HashMap<>();
  private final Map<String, UserType> userTypes = new HashMap<>();
  private int nesting;

  public SystemSchema(String keyspace, List<TypeRow> types) {
    this.keyspace = keyspace;
    types.forEach(type -> typeRows.put(type.name(), type));
  }

  /** The table with the columns that CQL shows: the key, then static and regular ones by name. */
  public TableSchema table(
      String name,
      Collection<String> flags,
      List<ColumnRow> columnRows,
      List<DroppedRow> droppedRows,
      Map<String, String> options) {
    Layout layout = layout(flags);
    List<Column> columns = new ArrayList<>();
    List<ColumnRow> sorted = new ArrayList<>(columnRows);
    sorted.sort(
        Comparator.comparing((ColumnRow row) -> kind(row.kind()))
            .thenComparingInt(ColumnRow::position)
            .thenComparing(ColumnRow::name));
    for (ColumnRow row : sorted) {
      Kind kind = kind(row.kind());
      CqlType type = type(name, row.name(), row.type());
      if (layout == Layout.STATIC_COMPACT && kind == Kind.STATIC) {
        columns.add(new Column(row.name(), type, Kind.REGULAR));
      } else if (kind == Kind.PARTITION_KEY
          || (layout != Layout.STATIC_COMPACT && type != ScalarType.EMPTY)) {
        columns.add(
            new Column(row.name(), type, kind, row.clusteringOrder().equalsIgnoreCase("desc")));
      }
    }
    List<Dropped> dropped = new ArrayList<>();
    for (DroppedRow row : droppedRows) {
      Kind kind = "static".equals(row.kind()) && layout == Layout.CQL ? Kind.STATIC : Kind.REGULAR;
      dropped.add(
          new Dropped(
              new Column(row.name(), type(name, row.name(), row.type()), kind),
              TimeUnit.MILLISECONDS.toMicros(row.droppedMillis())));
    }
    return new TableSchema(keyspace, name, columns, layout, dropped, options);
  }

  private static Layout layout(Collection<String> flags) {
    if (flags.contains("super")) {
      return Layout.SUPER;
    } else if (flags.contains("dense")) {
      return Layout.DENSE;
    }
    return flags.contains("compound") ? Layout.CQL : Layout.STATIC_COMPACT;
  }

  private static Kind kind(String name) {
    try {
      return Kind.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new ColonnadeException("system_schema has a column of the unknown kind " + name, e);
    }
  }

  private CqlType type(String table, String column, String cql) {
    try {
      nesting = 0;
      return CqlParser.parseType(cql, this::userType);
    } catch (ColonnadeException e) {
      throw new ColonnadeException(
          "Cannot read column %s of %s.%s: %s".formatted(column, keyspace, table, e.getMessage()),
          e);
    }
  }

  /** The keyspace's type of this name, unfrozen. */
  public @Nullable UserType userType(String name) {
    TypeRow row = typeRows.get(name);
    if (row != null && !userTypes.containsKey(name)) {
      if (++nesting > TypeLimits.MAX_DEPTH || row.fieldNames().size() != row.fieldTypes().size()) {
        throw new ColonnadeException("type " + name + " is nested too deeply or is incomplete");
      }
      List<CqlType> fields = new ArrayList<>();
      row.fieldTypes().forEach(field -> fields.add(CqlParser.parseType(field, this::userType)));
      userTypes.put(name, new UserType(name, row.fieldNames(), fields, false));
      nesting--;
    }
    return userTypes.get(name);
  }
}
