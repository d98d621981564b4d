package io.colonnade.jobs.ingest;

import io.colonnade.jobs.output.Counts;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an ingest took, assumed and left out, for a person to check. */
public final class IngestReport {
  private static final int NAMES_SHOWN = 10;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssxxx", Locale.ROOT);

  private final ParsedInput input;
  private final ZoneId zone;
  private final boolean dryRun;
  private final List<String> lines = new ArrayList<>();

  private IngestReport(ParsedInput input, ZoneId zone, boolean dryRun) {
    this.input = input;
    this.zone = zone;
    this.dryRun = dryRun;
  }

  public static List<String> lines(
      ParsedInput input, ZoneId zone, boolean dryRun, String table, @Nullable String rejects) {
    IngestReport report = new IngestReport(input, zone, dryRun);
    report.addTotals(table);
    report.addExtent();
    report.addDetails(rejects);
    return report.lines;
  }

  private void addTotals(String table) {
    ParsedInput.Summary summary = input.summary();
    input.columns().forEach(columns -> lines.add("Took " + columns));
    lines.add(
        String.format(
            Locale.ROOT,
            "Read %s, %s %,d in %s, skipped %,d",
            Counts.of(summary.read(), "row"),
            dryRun ? "would store" : "stored",
            summary.stored(),
            table,
            summary.skipped()));
  }

  private void addExtent() {
    Extent extent = input.extent();
    long pets = extent.pets();
    if (pets > 0) {
      lines.add(
          "  %s%s, from %s to %s"
              .formatted(
                  pets > Extent.MOST_PETS ? "over " : "",
                  Counts.of(Math.min(pets, Extent.MOST_PETS), "pet"),
                  TIME.format(extent.first().atZone(zone)),
                  TIME.format(extent.last().atZone(zone))));
    }
    if (input.zoneAssumed()) {
      lines.add("  times without an offset taken as " + zone + "; --zone names another");
    }
    if (extent.highest() > 0) {
      lines.add("  rates from %s to %s".formatted(plain(extent.lowest()), plain(extent.highest())));
    }
    detail(extent.zeros(), "zero", "kept, which the analyses take for a sensor that is off");
  }

  private void addDetails(@Nullable String rejects) {
    ParsedInput.Summary summary = input.summary();
    detail(summary.otherMeasures(), "other measure", "skipped: " + quoted(input.otherTypes()));
    detail(summary.captions(), "row", "of totals or units skipped");
    detail(summary.emptyRates(), "empty rate", "skipped");
    detail(summary.duplicates(), "duplicate reading", "skipped; the last in the input is kept");
    detail(summary.rejected(), "bad line", dryRun ? "skipped" : "skipped and kept in " + rejects);
    detail(summary.roundedRates(), "rate", "rounded to whole beats");
    detail(summary.truncatedTimes(), "time", "truncated to milliseconds");
    detail(summary.repeatedTimes(), "time", "in a repeated hour placed by the order of the lines");
    List<String> leftOut = input.columnsLeftOut();
    detail(leftOut.size(), "column", "left out: " + quoted(leftOut));
    input
        .similarIds()
        .ifPresent(ids -> lines.add("  similar ids such as " + ids + " are different pets"));
  }

  private void detail(long number, String noun, String fate) {
    if (number > 0) {
      lines.add("  " + Counts.of(number, noun) + " " + fate);
    }
  }

  private static String quoted(List<String> names) {
    return names.stream()
            .limit(NAMES_SHOWN)
            .map(name -> '"' + name + '"')
            .collect(Collectors.joining(", "))
        + (names.size() > NAMES_SHOWN ? " and more" : "");
  }

  private static String plain(double rate) {
    return BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString();
  }
}
