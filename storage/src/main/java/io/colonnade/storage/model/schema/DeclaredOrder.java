package io.colonnade.storage.model.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Remembers the order in which a table's columns were declared, on which an INSERT by position
 * depends. A server lists columns by name, and a {@link TableSchema} lists key columns in key
 * order. Where that would lose the declared order, it is recorded at the end of the table's
 * comment, which is the only free text that a store, a server and a snapshot all keep.
 *
 * <p>Comments in this class are CQL literals, including their quotes.
 */
public final class DeclaredOrder {
  public static final String COMMENT = "comment";
  private static final String OPENING = "[Colonnade column order: ";
  private static final String CLOSING = "]'";
  private static final Pattern NAME = Pattern.compile("\"(?:[^\"]++|\"\")*+\"|\\w+");

  /** Options that DESCRIBE always prints, and that a definition written by hand rarely has. */
  private static final List<String> ALWAYS_PRINTED =
      List.of("bloom_filter_fp_chance", "speculative_retry");

  private DeclaredOrder() {}

  /** The table's columns in declared order. Columns that were added later come last. */
  public static List<Column> columns(TableSchema schema) {
    String comment = comment(schema.options());
    int start = start(comment);
    if (start < 0) {
      return schema.columns();
    }
    Map<String, Integer> places = new HashMap<>();
    NAME.matcher(comment.substring(start + OPENING.length()))
        .results()
        .forEach(name -> places.putIfAbsent(name.group(), places.size()));
    schema.dropped().forEach(drop -> places.remove(spell(drop.column())));
    return schema.columns().stream()
        .sorted(Comparator.comparing(any -> places.getOrDefault(spell(any), Integer.MAX_VALUE)))
        .toList();
  }

  /** Returns the options with the order recorded in their comment, replacing any earlier record. */
  public static Map<String, String> record(Map<String, String> options, List<Column> order) {
    String own = ownComment(options);
    Map<String, String> recorded = new HashMap<>(options);
    recorded.put(
        COMMENT,
        own.substring(0, own.length() - 1)
            + order.stream().map(DeclaredOrder::spell).collect(joining(", ", OPENING, CLOSING)));
    return recorded;
  }

  /** The comment that a table on a server needs in order to show its columns in this order. */
  public static String commentOnServer(TableSchema schema, List<Column> order) {
    return listed(schema, order).equals(order)
        ? ownComment(schema.options())
        : comment(record(schema.options(), order));
  }

  /** The options with which a server must create a table in order to keep its declared order. */
  public static Map<String, String> optionsOnServer(TableSchema schema) {
    Map<String, String> options = new HashMap<>(schema.options());
    options.put(COMMENT, commentOnServer(schema, columns(schema)));
    options.remove(COMMENT, "''");
    return options;
  }

  /**
   * Corrects the column order of a table that was parsed from a script. DESCRIBE prints unfrozen
   * collections and user types last, although the server lists columns by name, so its scripts are
   * reordered. The order in a script that a person wrote is kept.
   */
  public static TableSchema ofScript(TableSchema script) {
    return script.options().keySet().containsAll(ALWAYS_PRINTED)
        ? script.withColumns(listed(script, script.columns()), script.layout())
        : script;
  }

  /**
   * Gives another definition of a table the column order of {@code table}. Columns that only {@code
   * other} has come last.
   */
  public static TableSchema like(TableSchema table, TableSchema other) {
    Map<String, Integer> places = new HashMap<>();
    columns(table).forEach(column -> places.put(column.name(), places.size()));
    // Key columns are matched by their position in the key, because they may have been renamed.
    List<Column> key = table.primaryKey();
    List<Column> renamed = other.primaryKey();
    Map<String, Integer> keyPlaces = new HashMap<>();
    for (int i = 0; i < Math.min(key.size(), renamed.size()); i++) {
      keyPlaces.put(renamed.get(i).name(), places.get(key.get(i).name()));
    }
    places.putAll(keyPlaces);
    List<Column> listed = listed(other, other.columns());
    List<Column> order =
        listed.stream()
            .sorted(Comparator.comparing(any -> places.getOrDefault(any.name(), Integer.MAX_VALUE)))
            .toList();
    Map<String, String> options = new HashMap<>(other.options());
    options.computeIfPresent(COMMENT, (name, comment) -> ownComment(other.options()));
    return other
        .withColumns(listed, other.layout())
        .withOptions(order.equals(listed) ? options : record(options, order));
  }

  /** The comment as its author wrote it. */
  public static String ownComment(Map<String, String> options) {
    String comment = comment(options);
    int start = start(comment);
    return start < 0 ? comment : comment.substring(0, start) + "'";
  }

  /**
   * The order in which a server lists columns: the key, then static and regular ones, each by name.
   */
  private static List<Column> listed(TableSchema schema, List<Column> columns) {
    List<Column> listed = new ArrayList<>(schema.primaryKey());
    columns.stream()
        .filter(column -> !column.isPrimaryKey())
        .sorted(Comparator.comparing(Column::kind).thenComparing(Column::name))
        .forEach(listed::add);
    return listed;
  }

  private static String comment(Map<String, String> options) {
    return options.getOrDefault(COMMENT, "''");
  }

  private static int start(String comment) {
    return comment.endsWith(CLOSING) ? comment.lastIndexOf(OPENING) : -1;
  }

  /** The column's name as it is written inside the comment's literal. */
  private static String spell(Column column) {
    return CqlNames.quoteIfNeeded(column.name()).replace("'", "''");
  }
}
