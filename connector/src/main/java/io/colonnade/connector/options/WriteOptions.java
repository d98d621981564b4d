package io.colonnade.connector.options;

import io.colonnade.storage.table.RowWriter;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one job writes.
 *
 * @param zone the session's, in which dates and text become timestamps
 */
public record WriteOptions(
    PerRow writetime, PerRow ttl, boolean ignoreNulls, boolean ifNotExists, ZoneId zone)
    implements Serializable {

  /** Cassandra accepts every long as a timestamp except the lowest. */
  public static final long MIN_WRITETIME = Long.MIN_VALUE + 1;

  /** Cassandra's limit: twenty years. */
  public static final int MAX_TTL = 20 * 365 * 24 * 60 * 60;

  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+");

  /**
   * A number that each row takes from a column. A constant is used if there is no column or its
   * value is null.
   */
  public record PerRow(@Nullable String column, long constant) implements Serializable {}

  public static WriteOptions of(Options options, ZoneId zone) {
    return new WriteOptions(
        perRow(
            options, Option.WRITETIME, MIN_WRITETIME, Long.MAX_VALUE, RowWriter.ASSIGN_TIMESTAMP),
        perRow(options, Option.TTL, 0, MAX_TTL, RowWriter.DEFAULT_TTL),
        options.flag(Option.IGNORE_NULLS),
        options.flag(Option.IF_NOT_EXISTS),
        zone);
  }

  /** Whether some rows may bring their own timestamps. */
  public boolean hasWritetime() {
    return writetime.column() != null || writetime.constant() != RowWriter.ASSIGN_TIMESTAMP;
  }

  /** Whether a column is there to give write times or TTLs. */
  public boolean isControlColumn(String column) {
    return column.equalsIgnoreCase(writetime.column()) || column.equalsIgnoreCase(ttl.column());
  }

  private static PerRow perRow(Options options, Option option, long min, long max, long unset) {
    String text = options.text(option).strip();
    if (NUMBER.matcher(text).matches()) {
      return new PerRow(null, options.number(option, min, max));
    }
    if (text.isEmpty()) {
      return new PerRow(null, unset);
    }
    // A null TTL never expires, as in CQL: it is what _ttl_<column> shows for a permanent cell.
    return new PerRow(text, option == Option.TTL ? 0 : unset);
  }
}
