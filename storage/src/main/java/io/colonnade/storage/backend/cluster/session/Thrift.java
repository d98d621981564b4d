package io.colonnade.storage.backend.cluster.session;

import java.util.Set;

/** The limitations of CQL on a table with one of Thrift's layouts. */
public enum Thrift {
  /** CQL shows the table as it is stored. */
  NONE,

  /** CQL shows only the declared columns, although a row may have others. */
  HIDDEN_COLUMNS,

  /**
   * The second clustering column is really the key of a map. The server applies no limit or
   * reversal to it, excludes the wrong end of a range of it, and deletes by equality whatever the
   * operator.
   */
  SUPER_COLUMNS;

  /** Classifies a table by its flags in {@code system_schema.tables}. */
  public static Thrift of(Set<String> flags) {
    if (flags.contains("super")) {
      return flags.contains("dense") ? SUPER_COLUMNS : HIDDEN_COLUMNS;
    }
    return flags.contains("dense") || flags.contains("compound") ? NONE : HIDDEN_COLUMNS;
  }
}
