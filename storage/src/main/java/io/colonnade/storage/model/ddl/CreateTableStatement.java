package io.colonnade.storage.model.ddl;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.model.schema.TableSchema.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One table as the statements of a script define and then alter it. */
final class CreateTableStatement {
  private final CqlLexer in;
  private final CqlTypeParser types;
  private final String keyspace;
  private final String name;
  private final boolean isNew;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final List<String> key = new ArrayList<>();
  private final Map<String, Dropped> dropped = new LinkedHashMap<>();
  private final Map<String, String> options = new HashMap<>();
  private final Map<String, String> masks = new HashMap<>();
  private int partitionColumns;
  private int keyOffset;
  private boolean compact;

  CreateTableStatement(
      CqlLexer in, CqlTypeParser types, String keyspace, String name, boolean isNew) {
    this.isNew = isNew;
    this.in = in;
    this.types = types;
    this.keyspace = keyspace;
    this.name = name;
  }

  /** Adds a column of a view's base table as a regular one, until the view's key is read. */
  void declare(Column column) {
    columns.put(column.name(), new Column(column.name(), column.type(), Kind.REGULAR));
  }

  /** Reads the columns and the key, in parentheses or not, and any WITH clause. */
  void readBody() {
    boolean enclosed = in.accept("(");
    do {
      if (in.accept("primary", "key")) {
        readPrimaryKey();
      } else if (!in.at(")") && !in.atEnd()) {
        readColumn(false);
      }
    } while (in.accept(","));
    if (enclosed) {
      in.expect(")");
    } else if (!in.atEnd() && !in.at(";") && !in.at("with")) {
      throw in.expected("','");
    }
    applyKey();
    if (in.accept("with")) {
      readOptions();
    }
  }

  /** Reads what follows the table's name in ALTER TABLE. */
  void readAlteration() {
    if (in.accept("with")) {
      readOptions();
    } else if (in.accept("drop", "compact", "storage")) {
      throw in.error(
          in.offset(), "give the table's definition as it is after DROP COMPACT STORAGE");
    } else if (in.accept("add")) {
      boolean ifNotExists = in.accept("if", "not", "exists");
      readList(() -> readColumn(ifNotExists));
    } else if (in.accept("drop")) {
      readDrop();
    } else if (in.accept("alter")) {
      readColumnChange();
    } else if (in.accept("ttl")) {
      if (!in.accept("null")) {
        ignore(in.offset(), "a TTL column");
        in.name("a column's name");
      }
    } else {
      throw in.expected("ADD, ALTER, DROP, TTL or WITH");
    }
  }

  TableSchema toSchema() {
    Layout layout = Layout.CQL;
    if (compact) {
      boolean onlyKey = columns.size() == key.size();
      layout =
          columns.containsKey("")
              ? Layout.SUPER
              : key.size() > partitionColumns || onlyKey ? Layout.DENSE : Layout.STATIC_COMPACT;
    }
    List<Column> declared = List.copyOf(columns.values());
    List<Column> ordered = inKeyOrder();
    return new TableSchema(
            keyspace,
            name,
            ordered,
            layout,
            List.copyOf(dropped.values()),
            ordered.equals(declared) ? options : DeclaredOrder.record(options, declared))
        .withMasks(masks);
  }

  /** The columns as declared, except that key columns are put in the order of the PRIMARY KEY. */
  private List<Column> inKeyOrder() {
    int partition = 0;
    int clustering = partitionColumns;
    List<Column> ordered = new ArrayList<>();
    for (Column column : columns.values()) {
      ordered.add(
          column.isPrimaryKey()
              ? columns.get(
                  key.get(column.kind() == Kind.PARTITION_KEY ? partition++ : clustering++))
              : column);
    }
    return ordered;
  }

  private void readColumn(boolean ifNotExists) {
    int start = in.offset();
    String column = in.name("a column's name");
    CqlType type = types.parse();
    Kind kind = Kind.REGULAR;
    while (true) {
      if (in.accept("static")) {
        kind = Kind.STATIC;
      } else if (in.accept("primary", "key")) {
        startKey();
        key.add(column);
        partitionColumns = 1;
      } else if (!readMask(column) && !readServerRule()) {
        break;
      }
    }
    if (columns.putIfAbsent(column, new Column(column, type, kind)) != null && !ifNotExists) {
      throw in.error(start, "column " + column + " is defined twice");
    }
    if (columns.size() > TableSchema.MAX_COLUMNS) {
      throw in.error(start, "a table may have " + TableSchema.MAX_COLUMNS + " columns");
    }
  }

  private void readColumnChange() {
    boolean ifExists = in.accept("if", "exists");
    int start = in.offset();
    String column = in.name("a column's name");
    if (!ifExists && !columns.containsKey(column)) {
      throw in.error(start, "cannot alter " + column + ", which is no column");
    }
    if (in.accept("drop", "masked")) {
      masks.remove(column);
    } else if (!in.accept("drop", "check") && !readMask(column) && !readServerRule()) {
      throw in.expected("MASKED WITH, CHECK or DROP");
    }
    masks.keySet().retainAll(columns.keySet());
  }

  private boolean readMask(String column) {
    if (!in.accept("masked", "with")) {
      return false;
    }
    int start = in.offset();
    if (!in.accept("default")) {
      do {
        in.name("a function");
      } while (in.accept("."));
      in.skipBrackets("(", ")");
    }
    masks.put(column, in.textFrom(start));
    return true;
  }

  /**
   * Passes a rule that only a server applies, if one comes next. Neither kind bears on a read.
   * Cassandra checks a constraint when a row is written. ScyllaDB goes on returning a row whose TTL
   * column has passed until a background task deletes it, and that writes an ordinary tombstone.
   */
  private boolean readServerRule() {
    int start = in.offset();
    if (in.accept("ttl")) {
      ignore(start, "a TTL column");
    } else if (in.accept("not", "null")) {
      ignore(start, "a constraint");
    } else if (in.accept("check")) {
      ignore(start, "a constraint");
      do {
        skipConstraint();
      } while (in.accept("and"));
    }
    return in.offset() != start;
  }

  /** Passes one condition, such as {@code NOT NULL}, {@code age >= 0} or {@code LENGTH() < 9}. */
  private void skipConstraint() {
    if (in.accept("not", "null")) {
      return;
    }
    in.name("a constraint");
    if (in.at("(")) {
      in.skipBrackets("(", ")");
    }
    if (in.accept("<") || in.accept(">") || in.accept("!") || in.at("=")) {
      in.accept("=");
      in.skipValue();
    }
  }

  private void ignore(int start, String rule) {
    if (isNew) {
      throw in.error(
          start, "a table with " + rule + " can be read, but only its server can create one");
    }
  }

  private void startKey() {
    keyOffset = in.offset();
    if (!key.isEmpty()) {
      throw in.error(keyOffset, "there is more than one PRIMARY KEY");
    }
  }

  private void readPrimaryKey() {
    startKey();
    in.expect("(");
    if (in.at("(")) {
      readList(() -> key.add(in.name("a column's name")));
    } else {
      key.add(in.name("a column's name"));
    }
    partitionColumns = key.size();
    while (in.accept(",")) {
      key.add(in.name("a column's name"));
    }
    in.expect(")");
  }

  private void applyKey() {
    if (key.isEmpty()) {
      throw in.error(in.offset(), "the table has no PRIMARY KEY");
    }
    for (int i = 0; i < key.size(); i++) {
      Column column = columns.get(key.get(i));
      if (column == null) {
        throw in.error(keyOffset, "the PRIMARY KEY names " + key.get(i) + ", which is no column");
      }
      CqlType type = column.type();
      if (column.kind() != Kind.REGULAR
          || type.isMultiCell()
          || type == ScalarType.COUNTER
          || type == ScalarType.DURATION) {
        throw in.error(
            keyOffset,
            "key column %s is repeated, static, a counter, a duration or not frozen"
                .formatted(column.name()));
      }
      Kind kind = i < partitionColumns ? Kind.PARTITION_KEY : Kind.CLUSTERING;
      columns.put(column.name(), new Column(column.name(), type, kind));
    }
    if (key.size() == partitionColumns
        && columns.values().stream().anyMatch(c -> c.kind() == Kind.STATIC)) {
      throw in.error(keyOffset, "static columns need a clustering column");
    }
  }

  private void readOptions() {
    do {
      if (in.accept("compact", "storage")) {
        compact = true;
      } else if (in.accept("clustering", "order", "by")) {
        readClusteringOrder();
      } else {
        readOption();
      }
    } while (in.accept("and"));
  }

  private void readClusteringOrder() {
    if (compact && key.size() == partitionColumns) {
      // Cassandra prints the order of the clustering column that such a table hides.
      in.skipBrackets("(", ")");
      return;
    }
    in.expect("(");
    int index = partitionColumns;
    do {
      int start = in.offset();
      Column column = columns.get(in.name("a clustering column"));
      if (column == null || index == key.size() || !key.get(index++).equals(column.name())) {
        throw in.error(
            start, "CLUSTERING ORDER BY must list the clustering columns in the key's order");
      }
      boolean descending = !in.accept("asc") && in.accept("desc");
      columns.put(
          column.name(), new Column(column.name(), column.type(), Kind.CLUSTERING, descending));
    } while (in.accept(","));
    in.expect(")");
  }

  private void readOption() {
    String option = in.name("an option").toLowerCase(Locale.ROOT);
    in.expect("=");
    int start = in.offset();
    in.skipValue();
    String value = in.textFrom(start);
    boolean seconds = option.equals("default_time_to_live") || option.equals("gc_grace_seconds");
    if (seconds && !isSeconds(value.replace("'", ""))) {
      throw in.error(start, option + " must be a number of seconds");
    }
    options.put(option, value);
  }

  private static boolean isSeconds(String text) {
    return text.matches("[0-9]{1,10}") && Long.parseLong(text) <= Integer.MAX_VALUE;
  }

  private void readDrop() {
    boolean ifExists = in.accept("if", "exists");
    int start = in.offset();
    List<String> names = new ArrayList<>();
    readList(() -> names.add(in.name("a column's name")));
    // Without a timestamp every cell is dropped, even those of a later column of the same name.
    long timestamp = in.accept("using", "timestamp") ? in.integer("a timestamp") : Long.MAX_VALUE;
    for (String gone : names) {
      Column column = columns.remove(gone);
      if (column == null && ifExists) {
        continue;
      } else if (column == null || column.isPrimaryKey()) {
        throw in.error(start, "cannot drop " + gone + ", which is no column or is in the key");
      }
      masks.remove(gone);
      dropped.put(gone, new Dropped(column, timestamp));
    }
  }

  private void readList(Runnable item) {
    boolean enclosed = in.accept("(");
    do {
      item.run();
    } while (in.accept(","));
    if (enclosed) {
      in.expect(")");
    }
  }
}
