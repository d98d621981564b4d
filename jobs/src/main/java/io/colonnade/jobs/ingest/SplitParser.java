package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.RateParser;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.jobs.ingest.shuffle.BlockPacker;
import io.colonnade.jobs.ingest.shuffle.PackedBlocks;
import io.colonnade.jobs.ingest.shuffle.RangeBounds;
import io.colonnade.jobs.ingest.time.TimeParser;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Queue;

/**
 * Parses every record of a split. It yields {@link PackedBlocks}, {@link RepeatedTime}s and, if
 * they are kept, {@link BadLine}s, and last of all one {@link SplitSummary}.
 */
final class SplitParser implements Iterator<Serializable> {
  /** Unless bad lines are kept, reading on serves only to settle the order of dates. */
  private static final int BAD_LINES_BEFORE_GIVING_UP = 1000;

  private static final int IDS_KEPT = 1000;

  private final InputSplit split;
  private final Records records;
  private final IngestSettings settings;
  private final Columns columns;
  private final TimeParser times;
  private final RateParser rates = new RateParser();
  private final BlockPacker packer;
  private final RangeBounds.Sampler sampler;
  private final SplitSummary summary = new SplitSummary();
  private final Queue<Serializable> ready = new ArrayDeque<>();
  private boolean finished;

  /** Closes the records when it reaches their end. */
  SplitParser(InputSplit split, Records records, IngestSettings settings) {
    this.split = split;
    this.records = records;
    this.settings = settings;
    this.columns = split.file().format().columns();
    this.times = new TimeParser(split.file().timeFormat(), settings.zone());
    this.packer = new BlockPacker(split.index());
    this.sampler = new RangeBounds.Sampler(split.index(), summary.samples);
  }

  @Override
  public boolean hasNext() {
    try {
      while (ready.isEmpty() && !finished) {
        readRecord();
      }
    } catch (IOException e) {
      throw InputFile.unreadable(split.file().name(), e);
    }
    return !ready.isEmpty();
  }

  @Override
  public Serializable next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private void readRecord() throws IOException {
    boolean givingUp = !settings.keepRejects() && summary.badLines >= BAD_LINES_BEFORE_GIVING_UP;
    if (givingUp || !records.next()) {
      finish();
      return;
    }
    long line = records.lines();
    try {
      List<String> cells = records.cells();
      if (cells != null) {
        parse(cells, line);
        summary.records++;
      }
    } catch (BadLineException e) {
      reject(new BadLine(split.index(), line, String.valueOf(e.getMessage()), records.text()));
    }
    if (packer.isFull()) {
      drain();
    }
  }

  private void drain() {
    PackedBlocks blocks = packer.drain();
    blocks.sample(sampler);
    blocks.originalIds().stream()
        .limit(IDS_KEPT - summary.originalIds.size())
        .forEach(summary.originalIds::add);
    ready.add(blocks);
  }

  private void parse(List<String> cells, long line) {
    String id =
        columns.pet() == Columns.ABSENT
            ? Objects.requireNonNull(settings.columns().pet())
            : cells.get(columns.pet());
    BlockPacker.Pet pet = packer.pet(id);
    String time = split.time(cells);
    long millis = times.parse(time);
    int rate = rates.parse(cells.get(columns.rate()));
    if (rate == RateParser.EMPTY) {
      summary.emptyRates++;
      return;
    }
    summary.roundedRates += rates.rounded() ? 1 : 0;
    summary.truncatedTimes += times.truncated() ? 1 : 0;
    int repeat = times.repeatMillis();
    if (repeat == 0 || settings.repeatedHour() != null) {
      boolean later = settings.repeatedHour() == IngestSettings.Pass.LATER;
      packer.add(pet, millis + (later ? repeat : 0), rate);
      return;
    }
    summary.repeatedTimes++;
    String reason =
        "the time \""
            + time
            + "\" came twice when summer time ended, and the order of the lines"
            + " does not show which is meant. Pass --repeated-hour earlier or later";
    ready.add(
        new RepeatedTime(
            new RepeatedTime.Hour(split.fileIndex(), pet.uuid(), times.clockChange()),
            id,
            millis,
            repeat,
            rate,
            new BadLine(split.index(), line, reason, records.text())));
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
    summary.dateOrder = times.dateOrder();
    ready.add(summary);
    records.close();
  }
}
