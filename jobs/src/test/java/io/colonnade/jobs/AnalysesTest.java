package io.colonnade.jobs;

import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public heart-rate files against their known totals, and the analyses against plain loops. */
final class AnalysesTest {
  private static final Path FILES =
      Path.of(System.getProperty("colonnade.root"), "../shared/data/heartrate");
  private static final String TOTALS =
      "SELECT count(*), sum(heart_rate), count(DISTINCT pet_chip_id), count(DISTINCT pet_chip_id,"
          + " date_trunc('hour', time)), count(DISTINCT pet_chip_id, date(time)) FROM ";

  /** Each subject's rates by epoch second. */
  private static final Map<String, NavigableMap<Long, Integer>> SUBJECTS = new TreeMap<>();

  @TempDir static Path folder;
  private static List<Object> store;

  @BeforeAll
  static void ingestFitbit() throws IOException {
    assumeThat(FILES).exists();
    Path fitbit = FILES.resolve("fitbit-5-subjects.csv.gz");
    store = List.of("--store", folder.resolve("store"));
    ok("ingest", store, fitbit);
    DateTimeFormatter format = DateTimeFormatter.ofPattern("M/d/yyyy h:mm:ss a", Locale.US);
    try (BufferedReader in =
        new BufferedReader(
            new InputStreamReader(
                new GZIPInputStream(Files.newInputStream(fitbit)), StandardCharsets.UTF_8))) {
      in.lines()
          .skip(1)
          .map(line -> line.split(",", -1))
          .forEach(
              cells ->
                  SUBJECTS
                      .computeIfAbsent(cells[0], id -> new TreeMap<>())
                      .put(
                          LocalDateTime.parse(cells[1], format).toEpochSecond(ZoneOffset.UTC),
                          Integer.valueOf(cells[2])));
    }
  }

  @Test
  void fitbitKeepsItsTotalsThroughRollupAndExport() {
    assertThat(ok("rollup", store, "--every", "hour", "--into", "hourly")).contains("2,108 rows");
    Path out = folder.resolve("export");
    ok("export", store, "--out", out);
    assertThat(rows("sql", TOTALS + "parquet.`" + out + "`"))
        .containsExactly("791446,65255390,5,2108,127");
  }

  @ParameterizedTest
  @CsvSource({
    "stress-predict.csv.gz, --zone=UTC, '112472,9023031,34,68,34'",
    "fitbit-april-excerpt.csv, --time-format=M/d/yyyy h:mm:ss a, '8418,679391,1,26,3'",
    "polar-logger.txt, --pet=polar, '548,24762,1,1,1'"
  })
  void otherFilesMatchTheirTotals(String file, String option, String totals) {
    List<Object> own = List.of("--store", folder.resolve(file));
    ok("ingest", own, FILES.resolve(file), option);
    assertThat(rows("sql", own, TOTALS + "pets.heartrate_v2")).containsExactly(totals);
  }

  /** Caracas went from -04:30 to -04:00 within these weeks. */
  @ParameterizedTest
  @CsvSource({
    "hour, Asia/Kolkata",
    "20m, Asia/Kathmandu",
    "6h, America/Caracas",
    "week, America/Caracas"
  })
  void rollupsWithPercentilesZonesAndInterpolation(String width, ZoneId zone) {
    List<String> expected = new ArrayList<>();
    SUBJECTS.forEach((id, series) -> expected.addAll(rollup(id, series, width, zone)));
    List<String> options = List.of("--percentiles=50,97.5", "--rate-zones=100", "--fill=linear");
    assertThat(
            withoutUuid(rows("rollup", store, "--every", width, "--zone", zone, options)).stream()
                .sorted())
        .isEqualTo(expected.stream().sorted().toList());
  }

  private static List<String> rollup(
      String id, NavigableMap<Long, Integer> series, String width, ZoneId zone) {
    // The buckets, from a walk over every five minutes.
    NavigableSet<Long> starts = new TreeSet<>();
    long week = 7 * 86_400;
    for (long t = series.firstKey() / 300 * 300 - week;
        t < series.lastKey() + week + 300;
        t += 300) {
      LocalDateTime local = Instant.ofEpochSecond(t).atZone(zone).toLocalDateTime();
      int minutes = Map.of("hour", 60, "20m", 20, "6h", 360, "week", 1440).get(width);
      if (local.toLocalTime().toSecondOfDay() % (minutes * 60) == 0
          && (!width.equals("week") || local.getDayOfWeek() == DayOfWeek.MONDAY)) {
        starts.add(t);
      }
    }
    // The rate of every second: the latest reading's, unless that is 15 minutes old.
    long origin = starts.first();
    int[] bySecond = new int[(int) (starts.last() - origin) + 900];
    series.forEach(
        (t, rate) -> Arrays.fill(bySecond, (int) (t - origin), (int) (t - origin) + 900, rate));
    NavigableMap<Long, double[]> rates = new TreeMap<>();
    NavigableMap<Long, String> covered = new TreeMap<>();
    for (long start :
        starts.subSet(starts.floor(series.firstKey()), true, series.lastKey(), true)) {
      long end = starts.higher(start);
      int[] held =
          Arrays.stream(bySecond, (int) (start - origin), (int) (end - origin))
              .filter(r -> r > 0)
              .toArray();
      long from100 = Arrays.stream(held).filter(rate -> rate >= 100).count();
      covered.put(
          start, line(held.length / 3600.0, (held.length - from100) / 60.0, from100 / 60.0));
      Collection<Integer> read = series.subMap(start, end).values();
      IntSummaryStatistics all = read.stream().mapToInt(r -> r).summaryStatistics();
      if (!read.isEmpty()) {
        rates.put(
            start,
            new double[] {
              all.getMin(),
              all.getMax(),
              all.getAverage(),
              quantile(read, 0.5),
              quantile(read, 0.975),
              Arrays.stream(held).average().orElseThrow()
            });
      }
    }
    List<String> rows = new ArrayList<>();
    covered.forEach(
        (start, time) -> {
          long before = rates.floorKey(start);
          long after = rates.ceilingKey(start);
          double share = before == after ? 0 : (start - before) / (double) (after - before);
          double[] r = new double[6];
          Arrays.setAll(
              r, i -> rates.get(before)[i] + (rates.get(after)[i] - rates.get(before)[i]) * share);
          ZoneOffset offset = zone.getRules().getOffset(Instant.ofEpochSecond(start));
          int readings = series.subMap(start, starts.higher(start)).size();
          rows.add(
              String.join(
                  ",",
                  line(
                      text(start + offset.getTotalSeconds()) + offset,
                      readings,
                      (int) Math.rint(r[0]),
                      (int) Math.rint(r[1]),
                      r[2],
                      r[3],
                      r[4],
                      r[5]),
                  time,
                  line(readings == 0, id)));
        });
    return rows;
  }

  @Test
  void dailyFigures() {
    List<String> expected = new ArrayList<>();
    SUBJECTS.forEach(
        (id, series) -> {
          for (long day : series.keySet().stream().map(t -> t / 86_400).distinct().toList()) {
            Map<Long, Integer> rates = series.subMap(day * 86_400, (day + 1) * 86_400);
            IntSummaryStatistics all = rates.values().stream().mapToInt(r -> r).summaryStatistics();
            Collection<Double> minutes =
                rates.entrySet().stream()
                    .collect(
                        Collectors.groupingBy(
                            e -> e.getKey() / 60, Collectors.averagingInt(Map.Entry::getValue)))
                    .values();
            // Second by second: the latest reading, unless it is 15 minutes old.
            IntSummaryStatistics held = new IntSummaryStatistics();
            int from100 = 0;
            for (long second = day * 86_400; second < (day + 1) * 86_400; second++) {
              Map.Entry<Long, Integer> latest = series.floorEntry(second);
              if (latest != null && second - latest.getKey() < 15 * 60) {
                held.accept(latest.getValue());
                from100 += latest.getValue() >= 100 ? 1 : 0;
              }
            }
            expected.add(
                line(
                    LocalDate.ofEpochDay(day),
                    all.getCount(),
                    quantile(minutes, 0.1),
                    all.getMin(),
                    all.getMax(),
                    all.getAverage(),
                    minutes.size() / 1440.0,
                    held.getAverage(),
                    held.getCount() / 3600.0,
                    (held.getCount() - from100) / 60.0,
                    from100 / 60.0,
                    id));
          }
        });
    assertThat(withoutUuid(rows("daily", store, "--rate-zones=100")))
        .hasSize(127)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void alertsAgainstABaselineAndAFixedLimit() {
    List<String> expected = new ArrayList<>();
    SUBJECTS.forEach(
        (id, series) ->
            expected.addAll(alerts(id, series, 1.3 * quantile(series.values(), 0.5), 60)));
    assertThat(String.join("\n", expected)).contains(",high,", ",low,", ",gap,");
    assertThat(withoutUuid(rows("alerts", store, "--high", "1.3x", "--low", "60")))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static List<String> alerts(
      String id, NavigableMap<Long, Integer> series, double high, double low) {
    List<String> alerts = new ArrayList<>();
    long start = series.firstKey();
    for (long time : series.keySet()) {
      Long next = series.higherKey(time);
      String kind = kind(series.get(time), high, low);
      boolean gap = next != null && next - time > 15 * 60;
      if (gap) {
        alerts.add(line(text(time), "gap", text(next), (next - time) / 60.0, 0, "", "", id));
      }
      if (next == null || gap || !kind.equals(kind(series.get(next), high, low))) {
        if (!kind.isEmpty() && time - start >= 5 * 60) {
          IntSummaryStatistics run =
              series.subMap(start, time + 1).values().stream().mapToInt(r -> r).summaryStatistics();
          boolean isHigh = kind.equals("high");
          alerts.add(
              line(
                  text(start),
                  kind,
                  text(time),
                  (time - start) / 60.0,
                  run.getCount(),
                  isHigh ? run.getMax() : run.getMin(),
                  isHigh ? high : low,
                  id));
        }
        start = next == null ? time : next;
      }
    }
    return alerts;
  }

  private static String kind(int rate, double high, double low) {
    return rate > high ? "high" : rate < low ? "low" : "";
  }

  private static double quantile(Collection<? extends Number> values, double quantile) {
    double[] sorted = values.stream().mapToDouble(Number::doubleValue).sorted().toArray();
    double rank = quantile * (sorted.length - 1);
    double below = sorted[(int) rank];
    return below + (rank - (int) rank) * (sorted[(int) Math.ceil(rank)] - below);
  }

  private static String text(long second) {
    return LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC)
        .format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT));
  }

  private static List<String> withoutUuid(List<String> rows) {
    return rows.stream().map(row -> line((Object[]) row.substring(37).split(",", -1))).toList();
  }

  /** Cells with their fractions in single precision, which hides the order of additions. */
  private static String line(Object... cells) {
    return List.of(cells).stream()
        .map(String::valueOf)
        .map(cell -> cell.contains(".") ? String.valueOf(Float.parseFloat(cell)) : cell)
        .collect(Collectors.joining(","));
  }
}
