package io.colonnade.storage.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;

/** A column of a table. Only a clustering column can be descending. */
public record Column(String name, CqlType type, Kind kind, boolean descending)
    implements Serializable {

  /** The order in which SSTables store a row's cells. */
  public static final Comparator<Column> CELL_ORDER =
      Comparator.comparing((Column column) -> column.type().isMultiCell())
          .thenComparing(column -> column.name().getBytes(UTF_8), Arrays::compareUnsigned);

  /**
   * The hidden column whose cell keeps a row alive in a compact table that has only key columns.
   */
  public static final Column HIDDEN_VALUE = new Column("value", ScalarType.EMPTY, Kind.REGULAR);

  /** The role of a column. A table lists its columns in this order. */
  public enum Kind {
    PARTITION_KEY,
    CLUSTERING,
    STATIC,
    REGULAR
  }

  public Column(String name, CqlType type, Kind kind) {
    this(name, type, kind, false);
  }

  public boolean isPrimaryKey() {
    return kind == Kind.PARTITION_KEY || kind == Kind.CLUSTERING;
  }

  /** Whether all rows of a partition share one value. */
  public boolean isPerPartition() {
    return kind == Kind.PARTITION_KEY || kind == Kind.STATIC;
  }
}
