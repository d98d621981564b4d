package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Captions;
import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.Measure;
import io.colonnade.jobs.ingest.formats.RateParser;
import io.colonnade.jobs.ingest.formats.RateTypes;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.jobs.ingest.formats.TextSpan;
import io.colonnade.jobs.ingest.shuffle.Pet;
import io.colonnade.jobs.ingest.shuffle.RangeBounds;
import io.colonnade.jobs.ingest.shuffle.RunBuilder;
import io.colonnade.jobs.ingest.shuffle.Series;
import io.colonnade.jobs.ingest.shuffle.SortedRun;
import io.colonnade.jobs.ingest.time.TimeParser;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Parses every record of a split. It yields {@link SortedRun}s, {@link RepeatedTime}s, {@link
 * WideReading}s if asked and, if they are kept, {@link BadLine}s, and last of all one {@link
 * SplitSummary}.
 */
final class SplitParser extends SplitItems {
  private static final int IDS_KEPT = 1000;
  private static final int TYPES_KEPT = 100;

  private final InputSplit split;
  private final Records records;
  private final IngestSettings settings;
  private final Columns columns;
  private final TimeParser times;
  private final RateParser rates = new RateParser();
  private final RunBuilder runs;
  private final RangeBounds.Sampler sampler;
  private final SplitSummary summary = new SplitSummary();
  private final RateTypes rateTypes;
  private final boolean wide;
  private final Map<Day, Integer> ratesOfDays = new HashMap<>();
  private final TextSpan petCell = new TextSpan();
  private final TextSpan timeCell = new TextSpan();
  private final TextSpan rateCell = new TextSpan();

  private record Day(Pet pet, long start) {}

  /** Closes the records when it reaches their end. */
  SplitParser(InputSplit split, Records records, IngestSettings settings, boolean wide) {
    super(split.file().name());
    this.wide = wide;
    this.rateTypes = new RateTypes(settings.columns().rateTypes());
    this.split = split;
    this.records = records;
    this.settings = settings;
    this.columns = split.file().format().columns();
    this.times =
        new TimeParser(split.file().timeFormat(), columns.utc() ? ZoneOffset.UTC : settings.zone());
    this.runs = new RunBuilder(split.index());
    petCell.set(Objects.requireNonNullElse(settings.columns().pet(), ""));
    this.sampler = new RangeBounds.Sampler(split.index(), summary.samples);
  }

  @Override
  protected void readRecord() throws IOException {
    boolean givingUp = !settings.keepRejects() && summary.badLines >= BAD_LINES_BEFORE_GIVING_UP;
    if (givingUp || !records.next()) {
      finish();
      return;
    }
    long line = records.lines();
    List<String> cells = null;
    try {
      cells = records.cells();
      if (cells != null) {
        parse(cells, line);
        summary.records++;
      }
    } catch (BadLineException e) {
      List<String> found = cells == null ? List.of() : cells;
      if (Captions.include(
          records.text(), Cells.at(found, columns.time()), Cells.at(found, columns.rate()))) {
        summary.records++;
        summary.captions++;
      } else {
        reject(new BadLine(split.index(), line, String.valueOf(e.getMessage()), records.text()));
      }
    }
    if (runs.isFull()) {
      drain();
    }
  }

  private void drain() {
    SortedRun run = runs.drain();
    ratesOfDays.clear();
    run.sample(sampler);
    run.originalIds().stream()
        .limit(IDS_KEPT - summary.originalIds.size())
        .forEach(summary.originalIds::add);
    ready.add(run);
  }

  private void parse(List<String> cells, long line) {
    if (columns.type() != Columns.ABSENT && !rateTypes.includes(cells.get(columns.type()))) {
      summary.otherMeasures++;
      if (summary.otherTypes.size() < TYPES_KEPT) {
        summary.otherTypes.add(BadLineException.shown(cells.get(columns.type())));
      }
      return;
    }
    Pet pet =
        runs.pet(columns.pet() == Columns.ABSENT ? petCell : petCell.set(cells, columns.pet()));
    if (columns.zone() != Columns.ABSENT) {
      times.useZone(Cells.at(cells, columns.zone()));
    }
    TextSpan time = time(cells);
    long millis = times.parse(time) + records.elapsedMillis();
    if (!Series.holds(millis)) {
      throw new BadLineException("time", time.toString(), "lies thousands of years away");
    }
    int rate = rates.parse(rateCell.set(cells, columns.rate()));
    List<@Nullable String> values = wide ? values(cells, rate) : List.of();
    if (rate == RateParser.EMPTY && values.stream().allMatch(Objects::isNull)) {
      summary.emptyRates++;
      return;
    }
    if (times.dateOnly()) {
      requireOneRateADay(new Day(pet, millis), time.toString(), rate);
    }
    int repeat = times.repeatMillis();
    millis += settings.repeatedHour() == IngestSettings.Pass.LATER ? repeat : 0;
    count(pet, millis, rate, values);
    // Wide readings are packed too, since the runs also give the ids and count the duplicates.
    int packedRate = Math.max(rate, 0);
    if (repeat != 0 && settings.repeatedHour() == null) {
      summary.repeatedTimes++;
      RepeatedTime.Hour hour =
          new RepeatedTime.Hour(split.fileIndex(), pet.uuid(), times.clockChange());
      ready.add(
          new RepeatedTime(
              hour,
              pet.id(),
              millis,
              repeat,
              packedRate,
              values,
              unsettled(time.toString(), line)));
      return;
    }
    runs.add(pet, millis, packedRate);
    if (wide) {
      ready.add(WideReading.at(split.index(), line, pet.uuid(), millis, values));
    }
  }

  /** A record's time, completed by its date where that has a column of its own. */
  private TextSpan time(List<String> cells) {
    timeCell.set(cells, columns.time());
    if (columns.date() != Columns.ABSENT) {
      String time = timeCell.toString();
      if (time.startsWith(":", 1) || time.startsWith(":", 2)) {
        timeCell.set(cells.get(columns.date()) + " " + time);
      }
    }
    return timeCell;
  }

  private List<@Nullable String> values(List<String> cells, int rate) {
    List<@Nullable String> values = new ArrayList<>();
    if (rate == RateParser.EMPTY) {
      values.add(null);
    } else if (settings.keepFractions()) {
      values.add(RateParser.exact(cells.get(columns.rate())).toPlainString());
    } else {
      values.add(Integer.toString(rate));
    }
    List<Measure> measures = settings.columns().measures();
    for (int i = 0; i < measures.size(); i++) {
      values.add(measures.get(i).parse(Cells.at(cells, columns.measures().get(i))));
    }
    return values;
  }

  /** Otherwise a time of day in a column of an unknown name would leave one reading a day. */
  private void requireOneRateADay(Day day, String time, int rate) {
    Integer earlier = ratesOfDays.putIfAbsent(day, rate);
    if (earlier != null && earlier != rate) {
      throw new BadLineException(
          "time",
          time,
          "is only a date, for which an earlier line has another rate. If a column has the time of"
              + " day, name it with --time-column");
    }
  }

  private void count(Pet pet, long millis, int rate, List<@Nullable String> values) {
    if (pet.markUsed()) {
      summary.extent.addPet(pet.fingerprint());
    }
    summary.extent.addTime(millis);
    summary.truncatedTimes += times.truncated() ? 1 : 0;
    if (rate == RateParser.EMPTY) {
      return;
    }
    if (settings.keepFractions()) {
      summary.extent.addRate(Double.parseDouble(Objects.requireNonNull(values.get(0))));
    } else {
      summary.extent.addRate(rate);
      summary.roundedRates += rates.rounded() ? 1 : 0;
    }
  }

  private BadLine unsettled(String time, long line) {
    String reason =
        "the time \""
            + time
            + "\" came twice when summer time ended, and the order of the lines"
            + " does not show which is meant. Pass --repeated-hour earlier or later";
    return new BadLine(split.index(), line, reason, records.text());
  }

  private void reject(BadLine line) {
    summary.records++;
    if (summary.badLines++ == 0) {
      summary.firstBadLine = line;
    }
    if (settings.keepRejects()) {
      ready.add(line);
    }
  }

  private void finish() throws IOException {
    finished = true;
    drain();
    summary.lines = records.lines();
    summary.spansLines = records.spansLines();
    summary.zoneAssumed = times.zoneAssumed() && !columns.utc();
    summary.dateOrder = times.dateOrder();
    ready.add(summary);
    records.close();
  }
}
