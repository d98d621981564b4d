package io.colonnade.jobs.heartrate;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Some pets over some time.
 *
 * @param pets their UUIDs; empty for all
 * @param to left out; null, like {@code from}, for no bound
 */
public record Scope(List<String> pets, @Nullable Instant from, @Nullable Instant to, ZoneId zone) {
  /**
   * Moves {@code from} back to the start of its bucket, to select whole buckets by their starts.
   */
  public Scope aligned(Width width) {
    return new Scope(pets, from == null ? null : instant(bucket(width, from).start()), to, zone);
  }

  /** Widens both ends, to select every reading of the buckets that this scope touches. */
  public Scope covering(Width width) {
    Instant end = to == null ? null : instant(bucket(width, to.minusNanos(1)).end());
    return new Scope(pets, aligned(width).from, end, zone);
  }

  private Width.Bucket bucket(Width width, Instant time) {
    return width.around(DateTimeUtils.instantToMicros(time), zone);
  }

  private static Instant instant(long micros) {
    return DateTimeUtils.microsToInstant(micros);
  }

  public Scope earlierBy(Duration lead) {
    return new Scope(pets, from == null ? null : from.minus(lead), to, zone);
  }

  public Column petFilter() {
    return pets.isEmpty() ? lit(true) : col(Readings.PET).isin(pets.toArray());
  }

  public Column filter(String timeColumn) {
    Column filter = petFilter();
    if (from != null) {
      filter = filter.and(col(timeColumn).geq(from));
    }
    return to == null ? filter : filter.and(col(timeColumn).lt(to));
  }
}
