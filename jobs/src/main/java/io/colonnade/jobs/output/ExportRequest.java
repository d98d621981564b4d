package io.colonnade.jobs.output;

import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to export of a table.
 *
 * @param timeColumn gives the day of a row's folder; null for no such folders
 * @param where a condition in Spark SQL; null for every row
 * @param columns null for all of them
 * @param sorted whether to sort the files by key however many rows there are
 */
public record ExportRequest(
    CatalogTable table,
    @Nullable String timeColumn,
    ZoneId zone,
    Days days,
    @Nullable String where,
    @Nullable List<String> columns,
    boolean sorted) {

  /** The days from {@code from} up to but without {@code to}; null for no bound. */
  public record Days(@Nullable LocalDate from, @Nullable LocalDate to) {
    public static final Days ALL = new Days(null, null);

    public Days {
      if (from != null && to != null && !from.isBefore(to)) {
        throw new ColonnadeException(
            "--from %s is not before --to %s, which is left out".formatted(from, to));
      }
    }

    public boolean isAll() {
      return from == null && to == null;
    }

    boolean holdFolder(String name) {
      String date = name.substring(name.indexOf('=') + 1);
      return isAll()
          || (date.matches("(-?\\d{4}|[-+]\\d{5,6})-\\d\\d-\\d\\d")
              && (from == null || !LocalDate.parse(date).isBefore(from))
              && (to == null || LocalDate.parse(date).isBefore(to)));
    }
  }

  public ExportRequest {
    if (timeColumn == null && !days.isAll()) {
      throw new ColonnadeException("Table " + table + " has no time column to choose days by");
    }
    if (columns != null) {
      table.requireColumns(columns);
    }
  }

  /** The columns of the files. */
  List<String> written() {
    return columns == null ? table.columns() : columns;
  }

  /** What the folder records. It takes no export that has another definition. */
  String definition() {
    String zoned = where == null ? "" : " in " + zone;
    return (timeColumn == null ? "export of " + table + zoned : byDay(table, timeColumn) + zone)
        + (columns == null ? "" : " with the columns " + columns)
        + (where == null ? "" : " where " + where.strip());
  }

  /** How the definition of an export by the days of a column starts. */
  static String byDay(CatalogTable table, String timeColumn) {
    return "export of " + table + " by the day of " + timeColumn + " in ";
  }
}
