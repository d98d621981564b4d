package io.colonnade.jobs.load;

import io.colonnade.connector.RowCheck;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructType;

/** The table that is loaded, and which of its columns the files' names stand for. */
public record Target(
    String name,
    RowCheck check,
    StructType columns,
    Map<String, String> renamed,
    List<String> skipped)
    implements Serializable {
  static final int SKIPPED = -1;
  private static final int UNKNOWN = -2;
  private static final int NAMES_SHOWN = 20;

  public static Target of(CatalogTable table, Map<String, String> renamed, List<String> skipped) {
    RowCheck check = RowCheck.of(table.catalog().spark(), table.sqlName());
    Target target = new Target(table.toString(), check, check.columns(), renamed, skipped);
    if (target.all().anyMatch(column -> check.cqlType(column).equals("counter"))) {
      throw new ColonnadeException(
          table + " has counters, which a second load would double. Add to them with INSERT");
    }
    for (String column : renamed.values()) {
      if (indexOf(target.names(), column) < 0) {
        throw new ColonnadeException(
            "--rename names %s, and %s has only %s"
                .formatted(column, table, shown(target.names())));
      }
    }
    return target;
  }

  IntStream all() {
    return IntStream.range(0, columns.size());
  }

  List<String> names() {
    return List.of(columns.fieldNames());
  }

  /**
   * The more of the table's columns a row names, the likelier it is the header. A row of nothing
   * but such names is one for sure: if a later, wider one won, the rows between would be skipped.
   */
  int likeness(List<String> row) {
    if (row.size() > 1 && row.stream().allMatch(name -> columnOf(name) != UNKNOWN)) {
      return Integer.MAX_VALUE;
    }
    long known = row.stream().map(this::columnOf).filter(column -> column >= 0).distinct().count();
    return 2 * (int) known + (row.size() > 1 ? 1 : 0);
  }

  /**
   * For each name, its column or {@link #SKIPPED}.
   *
   * @param given columns that have a value from elsewhere
   * @throws BadLineException if a name has no column, two share one, or a key column has no name
   */
  int[] match(List<String> names, Set<Integer> given) {
    int[] found = names.stream().mapToInt(this::columnOf).toArray();
    Map<Integer, String> taken = new HashMap<>();
    List<String> unknown = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      String other = found[i] < 0 ? null : taken.put(found[i], names.get(i));
      if (other != null) {
        throw new BadLineException(
            "it has two columns for %s: %s"
                .formatted(names().get(found[i]), shown(List.of(other, names.get(i)))));
      }
      if (found[i] == UNKNOWN) {
        unknown.add(names.get(i));
      }
    }
    for (int column = 0; column < columns.size(); column++) {
      if (check.isKey(column) && !taken.containsKey(column) && !given.contains(column)) {
        String key = names().get(column);
        throw new BadLineException(
            "it lacks the key column %s among %s".formatted(key, shown(names))
                + (unknown.isEmpty()
                    ? ""
                    : ". If that has another name, pass --rename NAME=" + key));
      }
    }
    if (!unknown.isEmpty()) {
      throw new BadLineException(
          "%s has no column for %s, only %s. Leave one out with --skip %s, or pass --rename NAME=COLUMN"
              .formatted(name, shown(unknown), shown(names()), shellWord(unknown.get(0))));
    }
    return found;
  }

  /** The column that a file's name stands for, or a negative number. */
  int columnOf(String field) {
    if (skipped.stream().anyMatch(field::equalsIgnoreCase)) {
      return SKIPPED;
    }
    String wanted =
        renamed.entrySet().stream()
            .filter(entry -> entry.getKey().equalsIgnoreCase(field))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(field);
    return indexOf(names(), wanted);
  }

  /** The exact name, or else the only one that differs just in capitals, spaces, - and _. */
  static int indexOf(List<String> names, String name) {
    if (names.contains(name)) {
      return names.indexOf(name);
    }
    String plain = plain(name);
    List<String> alike = names.stream().filter(other -> plain(other).equals(plain)).toList();
    return alike.size() == 1 ? names.indexOf(alike.get(0)) : UNKNOWN;
  }

  private static String plain(String name) {
    return StringUtils.replaceChars(name.toLowerCase(Locale.ROOT), " _-\u00A0", "");
  }

  private static String shellWord(String name) {
    return "'" + BadLineException.shown(name).replace("'", "'\\''") + "'";
  }

  static String shown(List<String> names) {
    return names.stream()
            .limit(NAMES_SHOWN)
            .map(name -> '"' + BadLineException.shown(name) + '"')
            .collect(Collectors.joining(", "))
        + (names.size() > NAMES_SHOWN ? " and more" : "");
  }
}
