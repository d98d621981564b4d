package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.CqlDdl;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The two kinds of column family. A new family is a plain CQL table whose comment names its kind,
 * because stores, clusters and snapshots all keep a table's comment.
 */
public enum Family {
  /** A row key maps to columns sorted by name. */
  STANDARD,
  /** A row key maps to super columns, each a name and a sorted map of columns. */
  SUPER;

  public static final String KEY = "key";
  public static final String SUPER_NAME = "super_name";
  public static final String NAME = "name";
  public static final String VALUE = "value";
  static final String TIMESTAMP = "timestamp";
  private static final String COMMENT = "comment";

  /** The kind that a table was created as, or null if it was not created as a family. */
  public static @Nullable Family recorded(TableSchema schema) {
    for (Family family : values()) {
      if (schema.options().getOrDefault(COMMENT, "").startsWith("'" + family.mark())) {
        return family;
      }
    }
    return null;
  }

  /** The kind that a table's columns suggest. */
  public static Family guess(TableSchema schema) {
    return FamilyLayout.subcolumnMap(schema) != null || schema.clustering().size() == 2
        ? SUPER
        : STANDARD;
  }

  /** The name as users type it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The table that stores a new family. A standard one has no use for {@code superName}. */
  public TableSchema define(
      String keyspace, String table, CqlType key, CqlType superName, CqlType name, CqlType value) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column(KEY, key.freeze(), Kind.PARTITION_KEY));
    if (this == SUPER) {
      columns.add(new Column(SUPER_NAME, superName.freeze(), Kind.CLUSTERING));
    }
    columns.add(new Column(NAME, name.freeze(), Kind.CLUSTERING));
    columns.add(new Column(VALUE, value.freeze(), Kind.REGULAR));
    // Going through the parser refuses the types that a key may not have.
    String script = CqlDdl.script(new TableSchema("family", "family", columns));
    return CqlParser.parseTable(script, "", "").named(keyspace, table);
  }

  /** The definition with a comment that makes it {@link #recorded} as this kind. */
  public TableSchema record(TableSchema schema) {
    FamilyLayout.of(schema, this);
    if (recorded(schema) == this) {
      return schema;
    }
    Map<String, String> options = new HashMap<>(schema.options());
    String quoted = options.getOrDefault(COMMENT, "''");
    options.put(COMMENT, "'" + mark() + (quoted.equals("''") ? "" : ": ") + quoted.substring(1));
    return new TableSchema(
        schema.keyspace(),
        schema.name(),
        schema.columns(),
        schema.layout(),
        schema.dropped(),
        options);
  }

  /** The view with one row for each column: key, super name if any, name, value and timestamp. */
  public Table flat(Table stored) {
    return new FlatTable(stored, layout(stored));
  }

  /** The view with one row for each key, which has its columns as a sorted map. */
  public Table nested(Table stored) {
    return new NestedTable(stored, layout(stored));
  }

  private FamilyLayout layout(Table stored) {
    if (stored.hidesThriftColumns()) {
      throw new ColonnadeException(
          ("Cannot open %s as a column family: CQL hides the columns that it does not declare."
                  + " Read a snapshot of it instead")
              .formatted(stored.location()));
    }
    return FamilyLayout.of(stored.schema(), this);
  }

  private String mark() {
    return "Colonnade " + word() + " column family";
  }
}
