package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Files as the parser reads them, without Spark. */
record Parsed(List<WideReading> readings, List<SplitSummary> summaries) {
  /** Options are words such as {@code pet=Rex}. The zone is Tokyo's, so that its use shows. */
  static Parsed of(Path path, String options) throws IOException {
    Map<String, String> given = new HashMap<>();
    Pattern.compile("(\\w+)=([^;]*)")
        .matcher(options)
        .results()
        .forEach(option -> given.put(option.group(1), option.group(2)));
    IngestSettings settings =
        new IngestSettings(
            new ColumnChoice(
                given.get("petColumn"),
                null,
                given.get("rateColumn"),
                given.get("zoneColumn"),
                given.get("pet"),
                Stream.ofNullable(given.get("rateType")).toList(),
                List.of()),
            null,
            ZoneId.of("Asia/Tokyo"),
            null,
            given.get("encoding"),
            false,
            false);
    Parsed parsed = new Parsed(new ArrayList<>(), new ArrayList<>());
    for (InputSplit split :
        InputSplit.cut(InputFile.find(List.of(path.toString()), HADOOP, settings), 1 << 30)) {
      new SplitParser(split, split.open(HADOOP), settings, true).forEachRemaining(parsed::add);
    }
    return parsed;
  }

  private static final Configuration HADOOP = new Configuration();

  private void add(Serializable item) {
    if (item instanceof WideReading reading) {
      readings.add(reading);
    } else if (item instanceof SplitSummary summary) {
      if (summary.firstBadLine != null) {
        throw new ColonnadeException(
            "line " + summary.firstBadLine.line() + ": " + summary.firstBadLine.reason());
      }
      summaries.add(summary);
    }
  }

  /** The number of pets, of readings, the sum of their rates, and the first and last time. */
  String totals() {
    return "%d %d %d %s %s"
        .formatted(
            readings.stream().map(WideReading::pet).distinct().count(),
            readings.size(),
            readings.stream()
                .mapToLong(reading -> Long.parseLong(String.valueOf(reading.values().get(0))))
                .sum(),
            Instant.ofEpochMilli(readings.stream().mapToLong(WideReading::millis).min().orElse(0)),
            Instant.ofEpochMilli(readings.stream().mapToLong(WideReading::millis).max().orElse(0)));
  }
}
