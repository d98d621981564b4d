package io.colonnade.storage.model.schema;

import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition.
 *
 * @param columns in display order. Partition key and clustering columns are each in key order
 * @param dropped the columns that were dropped, including any that were added again
 * @param options the WITH clause without clustering order and COMPACT STORAGE. It maps each
 *     lower-case name to its value as CQL text, such as {@code 86400} or {@code 'a comment'}
 * @param masks maps each masked column's name to the CQL that follows its MASKED WITH
 */
public record TableSchema(
    String keyspace,
    String name,
    List<Column> columns,
    Layout layout,
    List<Dropped> dropped,
    Map<String, String> options,
    Role role,
    Map<String, String> masks)
    implements Serializable {

  /** The most columns that a table may have. */
  public static final int MAX_COLUMNS = 10_000;

  /** How SSTables store the columns. Every layout but the first is COMPACT STORAGE. */
  public enum Layout {
    CQL,
    /** Clustering columns and at most one value; rows have no marker. */
    DENSE,
    /** No clustering columns. The columns listed as regular are stored in the static row. */
    STATIC_COMPACT,
    /** Each row is a super column. Its subcolumns are a map whose column name is empty. */
    SUPER
  }

  /** Whether the table is a materialized view, which affects when a row in its files is alive. */
  public enum Role {
    TABLE,
    VIEW,
    /**
     * A view whose key has a column from outside the base table's key. Its rows are alive only
     * while their row marker is.
     */
    STRICT_VIEW,
    /** No definition is available, so the files may be those of a table or of a strict view. */
    UNKNOWN
  }

  /** A dropped column. Its cells that were written at or before {@code timestamp} are hidden. */
  public record Dropped(Column column, long timestamp) implements Serializable {}

  public TableSchema {
    columns = List.copyOf(columns);
    dropped = List.copyOf(dropped);
    options = Map.copyOf(options);
    masks = Map.copyOf(masks);
    if (columns.size() > MAX_COLUMNS) {
      throw new ColonnadeException(
          "Table %s has %d columns; the limit is %d".formatted(name, columns.size(), MAX_COLUMNS));
    }
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw new ColonnadeException(
            "Table %s defines column %s twice".formatted(name, column.name()));
      }
    }
    if (columns.stream().noneMatch(column -> column.kind() == Column.Kind.PARTITION_KEY)) {
      throw new ColonnadeException("Table %s has no partition key".formatted(name));
    }
  }

  public TableSchema(
      String keyspace,
      String name,
      List<Column> columns,
      Layout layout,
      List<Dropped> dropped,
      Map<String, String> options) {
    this(keyspace, name, columns, layout, dropped, options, Role.TABLE);
  }

  public TableSchema(
      String keyspace,
      String name,
      List<Column> columns,
      Layout layout,
      List<Dropped> dropped,
      Map<String, String> options,
      Role role) {
    this(keyspace, name, columns, layout, dropped, options, role, Map.of());
  }

  public TableSchema(String keyspace, String name, List<Column> columns) {
    this(keyspace, name, columns, Layout.CQL, List.of(), Map.of());
  }

  public String qualifiedName() {
    return keyspace.isEmpty() ? name : keyspace + "." + name;
  }

  public List<Column> partitionKey() {
    return columns(Column.Kind.PARTITION_KEY);
  }

  public List<Column> clustering() {
    return columns(Column.Kind.CLUSTERING);
  }

  /** The partition key, then the clustering columns. */
  public List<Column> primaryKey() {
    return Stream.concat(partitionKey().stream(), clustering().stream()).toList();
  }

  public List<Column> columns(Column.Kind kind) {
    return columns.stream().filter(column -> column.kind() == kind).toList();
  }

  /** The column with exactly this name. */
  public @Nullable Column column(String columnName) {
    for (Column column : columns) {
      if (column.name().equals(columnName)) {
        return column;
      }
    }
    return null;
  }

  public boolean hasCounters() {
    return columns().stream().anyMatch(column -> column.type() == ScalarType.COUNTER);
  }

  /**
   * Whether there are static columns. A partition with only static values reads as one row with
   * null clustering.
   */
  public boolean hasStatics() {
    return columns.stream().anyMatch(column -> column.kind() == Column.Kind.STATIC);
  }

  /** Whether each row stores a cell of {@link Column#HIDDEN_VALUE}. */
  public boolean hasHiddenValue() {
    return layout != Layout.CQL && columns.stream().allMatch(Column::isPrimaryKey);
  }

  /** The table's default TTL in seconds, or 0 for none. */
  public int defaultTtl() {
    return Integer.parseInt(options.getOrDefault("default_time_to_live", "0").replace("'", ""));
  }

  public TableSchema named(String newKeyspace, String newName) {
    return new TableSchema(newKeyspace, newName, columns, layout, dropped, options, role, masks);
  }

  public TableSchema withColumns(List<Column> newColumns, Layout newLayout) {
    return new TableSchema(keyspace, name, newColumns, newLayout, dropped, options, role, masks);
  }

  public TableSchema withOptions(Map<String, String> newOptions) {
    return new TableSchema(keyspace, name, columns, layout, dropped, newOptions, role, masks);
  }

  public TableSchema withMasks(Map<String, String> newMasks) {
    return new TableSchema(keyspace, name, columns, layout, dropped, options, role, newMasks);
  }

  /** Returns this definition as a materialized view of {@code base}, with the base's masks. */
  public TableSchema asViewOf(TableSchema base) {
    boolean strict = primaryKey().size() > base.primaryKey().size();
    Map<String, String> inherited = new HashMap<>(base.masks());
    inherited.keySet().removeIf(masked -> column(masked) == null);
    Role viewRole = strict ? Role.STRICT_VIEW : Role.VIEW;
    return new TableSchema(keyspace, name, columns, layout, dropped, options, viewRole, inherited);
  }
}
