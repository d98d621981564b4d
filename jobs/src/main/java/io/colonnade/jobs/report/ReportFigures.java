package io.colonnade.jobs.report;

import static io.colonnade.jobs.heartrate.Readings.PET;
import static org.apache.spark.sql.functions.col;

import io.colonnade.jobs.heartrate.Alerts;
import io.colonnade.jobs.heartrate.Daily;
import io.colonnade.jobs.heartrate.HeldRates;
import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.RateSource;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.heartrate.Rollup;
import io.colonnade.jobs.heartrate.Scope;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.jobs.output.Counts;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Collects the rows of {@code daily}, {@code alerts} and {@code rollup} that a page draws. */
public record ReportFigures(RateSource source, Scope scope, Alerts alerts) {
  // These limits keep a page to a few megabytes, which a browser opens at once.
  private static final int MAX_PETS = 50;
  private static final int MAX_DAYS = 10_000;
  private static final int MAX_DAYS_BY_FIVE_MINUTES = 800;
  private static final int MAX_ALERTS = 50_000;

  /** The pets are in the order of their names, which {@code originalIds} has. */
  public ReportContent collect(@Nullable Dataset<Row> originalIds) {
    Map<String, List<ReportContent.Day>> days = days();
    int dayCount = days.values().stream().mapToInt(List::size).sum();
    int minutes = dayCount <= MAX_DAYS_BY_FIVE_MINUTES ? 5 : 60;
    Map<String, List<ReportContent.Alert>> found = foundAlerts();
    Map<String, List<List<Number>>> rates = rates(minutes);
    Map<String, String> names = names(originalIds, days.keySet());
    List<ReportContent.Pet> pets = new ArrayList<>();
    days.forEach(
        (id, ownDays) ->
            pets.add(
                new ReportContent.Pet(
                    id,
                    names.getOrDefault(id, id),
                    ownDays,
                    found.getOrDefault(id, List.of()),
                    rates.getOrDefault(id, List.of()))));
    pets.sort(Comparator.comparing(ReportContent.Pet::name, String.CASE_INSENSITIVE_ORDER));
    return new ReportContent(
        source + source.valid().definition(),
        scope.zone().getId(),
        offsets(days.values().stream().flatMap(List::stream).toList()),
        "Above %s or below %s for %s, and gaps of more than %s."
            .formatted(
                alerts.high(), alerts.low(), inWords(alerts.sustained()), inWords(alerts.gap())),
        minutes * 60L,
        alerts.gap().toSeconds(),
        pets);
  }

  private Map<String, List<ReportContent.Day>> days() {
    Dataset<Row> inScope = source.where(scope.filter(Readings.TIME)).readings();
    if (atMost(MAX_PETS, "pet", inScope.select(PET).distinct()).isEmpty()) {
      throw new ColonnadeException(source + " has no readings to draw for these pets and times");
    }
    Dataset<Row> rows = new Daily(new HeldRates(alerts.gap(), List.of())).within(source, scope);
    return byPet(
        atMost(MAX_DAYS, "day", rows),
        Daily.DAY,
        row -> {
          LocalDate day = row.getAs(Daily.DAY);
          return new ReportContent.Day(
              day.atStartOfDay(scope.zone()).toEpochSecond(),
              day.plusDays(1).atStartOfDay(scope.zone()).toEpochSecond(),
              row.getAs("resting_rate"),
              row.getAs("min_rate"),
              row.getAs("time_avg_rate"),
              row.getAs("max_rate"),
              row.getAs("hours_covered"));
        });
  }

  private Map<String, List<ReportContent.Alert>> foundAlerts() {
    return byPet(
        atMost(MAX_ALERTS, "alert", alerts.within(source, scope)),
        Alerts.STARTED,
        row ->
            new ReportContent.Alert(
                row.getAs("kind"),
                seconds(row, Alerts.STARTED),
                seconds(row, "ended"),
                row.getAs("peak_rate"),
                row.getAs("limit_rate")));
  }

  private Map<String, List<List<Number>>> rates(int minutes) {
    Rollup rollup = new Rollup(Width.parse(minutes + "m"), HeldRates.DEFAULT, List.of(), null);
    return byPet(
        rollup.within(source, scope).where(col("readings").gt(0)).collectAsList(),
        Rollup.BUCKET,
        row ->
            List.of(
                seconds(row, Rollup.BUCKET),
                row.<Number>getAs("min_rate"),
                Math.round(row.<Number>getAs("avg_rate").doubleValue() * 10) / 10.0,
                row.<Number>getAs("max_rate")));
  }

  private static Map<String, String> names(@Nullable Dataset<Row> originalIds, Set<String> ids) {
    Map<String, String> names = new HashMap<>();
    if (originalIds != null) {
      originalIds
          .where(col(PET).isin(ids.toArray()).and(col(PetIds.ORIGINAL_ID).isNotNull()))
          .select(col(PET).cast("string"), col(PetIds.ORIGINAL_ID).cast("string"))
          .collectAsList()
          .forEach(row -> names.put(row.getString(0), row.getString(1)));
    }
    return names;
  }

  private List<ReportContent.Offset> offsets(List<ReportContent.Day> days) {
    ZoneRules rules = scope.zone().getRules();
    long first = days.stream().mapToLong(ReportContent.Day::start).min().orElseThrow();
    long last = days.stream().mapToLong(ReportContent.Day::end).max().orElseThrow();
    List<ReportContent.Offset> offsets = new ArrayList<>();
    for (long from = first; from <= last; ) {
      Instant instant = Instant.ofEpochSecond(from);
      offsets.add(new ReportContent.Offset(from, rules.getOffset(instant).getTotalSeconds()));
      ZoneOffsetTransition next = rules.nextTransition(instant);
      from = next == null ? Long.MAX_VALUE : next.toEpochSecond();
    }
    return offsets;
  }

  private static List<Row> atMost(int limit, String noun, Dataset<Row> rows) {
    List<Row> first = rows.takeAsList(limit + 1);
    if (first.size() > limit) {
      throw new ColonnadeException(
          "A report holds at most %s. Choose fewer with --pet, --from or --to"
              .formatted(Counts.of(limit, noun)));
    }
    return first;
  }

  private static <T> Map<String, List<T>> byPet(
      List<Row> rows, String time, Function<Row, T> item) {
    return rows.stream()
        .sorted(Comparator.comparing(row -> row.<Comparable<Object>>getAs(time)))
        .collect(
            Collectors.groupingBy(
                row -> String.valueOf(row.<Object>getAs(PET)),
                Collectors.mapping(item, Collectors.toList())));
  }

  private static long seconds(Row row, String column) {
    return row.<Instant>getAs(column).getEpochSecond();
  }

  private static String inWords(Duration duration) {
    long seconds = duration.toSeconds();
    return seconds % 60 == 0 ? Counts.of(seconds / 60, "minute") : Counts.of(seconds, "second");
  }
}
