package io.colonnade.storage.model.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The order in which a table's columns were declared, on which an INSERT by position depends. A
 * server lists columns by name, and a {@link TableSchema} has key columns in the key's order. Where
 * either would lose the order, it is kept at the end of the table's comment, the one free text that
 * a store, a server and a snapshot all have. Comments here are CQL text, with their quotes.
 */
public final class DeclaredOrder {
  public static final String COMMENT = "comment";
  private static final String OPENING = "[Colonnade column order: ";
  private static final String CLOSING = "]'";
  private static final Pattern NAME = Pattern.compile("\"(?:[^\"]++|\"\")*+\"|\\w+");

  /** Options that every server prints, and that a definition written by hand hardly has. */
  private static final List<String> ALWAYS_PRINTED =
      List.of("bloom_filter_fp_chance", "speculative_retry");

  private DeclaredOrder() {}

  /** The table's columns as declared. Those that were added since come last. */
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

  /** A table's options with an order in their comment, in place of any that was there. */
  public static Map<String, String> record(Map<String, String> options, List<Column> order) {
    String own = ownComment(options);
    Map<String, String> recorded = new HashMap<>(options);
    recorded.put(
        COMMENT,
        own.substring(0, own.length() - 1)
            + order.stream().map(DeclaredOrder::spell).collect(joining(", ", OPENING, CLOSING)));
    return recorded;
  }

  /** The comment that gives a table on a server these columns in this order. */
  public static String commentOnServer(TableSchema schema, List<Column> order) {
    return listed(schema, order).equals(order)
        ? ownComment(schema.options())
        : comment(record(schema.options(), order));
  }

  /**
   * A table that a script defines, in its own order. A server prints unfrozen collections and user
   * types last, which is not how it lists them; the order in any other script was chosen.
   */
  public static TableSchema ofScript(TableSchema script) {
    return script.options().keySet().containsAll(ALWAYS_PRINTED)
        ? script.withColumns(listed(script, script.columns()), script.layout())
        : script;
  }

  /** Another definition of a table, put in that table's order. Its other columns come last. */
  public static TableSchema like(TableSchema table, TableSchema other) {
    Map<String, Integer> places = new HashMap<>();
    columns(table).forEach(column -> places.put(column.name(), places.size()));
    // The key's columns are known by their places in it, and may have been given other names.
    List<Column> key = listed(table, List.of());
    List<Column> renamed = listed(other, List.of());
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
    return new TableSchema(
        other.keyspace(),
        other.name(),
        listed,
        other.layout(),
        other.dropped(),
        order.equals(listed) ? options : record(options, order),
        other.role(),
        other.masks());
  }

  /** The comment as its author wrote it. */
  public static String ownComment(Map<String, String> options) {
    String comment = comment(options);
    int start = start(comment);
    return start < 0 ? comment : comment.substring(0, start) + "'";
  }

  /**
   * As a server lists a table with these columns: its key, then static and regular ones by name.
   */
  private static List<Column> listed(TableSchema schema, List<Column> columns) {
    List<Column> listed = new ArrayList<>(schema.partitionKey());
    listed.addAll(schema.clustering());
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

  /** As the name stands within the comment's quotes. */
  private static String spell(Column column) {
    return CqlNames.quoteIfNeeded(column.name()).replace("'", "''");
  }
}
