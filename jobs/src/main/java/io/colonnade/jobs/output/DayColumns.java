package io.colonnade.jobs.output;

import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the column by whose days an export is cut into folders. */
public final class DayColumns {
  private DayColumns() {}

  /** A table's timestamps and dates, those of its key first. */
  public static List<String> candidates(CatalogTable table) {
    return Stream.concat(table.primaryKey().stream(), table.columns().stream())
        .distinct()
        .filter(table::isTime)
        .toList();
  }

  /**
   * The column that was named, or else the one that the folder is already cut by, or else the first
   * time in the key. A table without one there is no time series, and is not cut.
   *
   * @param named null to choose, or empty for no column
   * @param needed whether to fall back on any time, because days were asked for
   */
  public static @Nullable String choose(
      CatalogTable table, @Nullable String named, String directory, boolean needed)
      throws IOException {
    List<String> times = candidates(table);
    if (named != null) {
      if (!named.isEmpty() && !times.contains(named)) {
        throw new ColonnadeException(
            "--time-column %s is not among the timestamps and dates of %s: %s"
                .formatted(named, table, times));
      }
      return named.isEmpty() ? null : named;
    }
    String held = OutputFolder.definitionAt(table.catalog().spark(), directory);
    Optional<String> kept =
        times.stream()
            .filter(time -> held.startsWith(ExportRequest.byDay(table, time)))
            .findFirst();
    return kept.or(
            () ->
                times.stream()
                    .filter(time -> needed || table.primaryKey().contains(time))
                    .findFirst())
        .orElse(null);
  }
}
