package io.colonnade.jobs.ingest;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Queue;

/**
 * Judges every record of a piece. It yields what its {@link BlockPacker} hands over, {@link
 * RepeatedTime}s and, if they are kept, {@link BadLine}s, and last of all one {@link Tally}.
 */
final class PieceParser implements Iterator<Serializable> {
  /** Unless bad lines are kept, reading on serves only to settle the order of dates. */
  private static final int BAD_LINES_BEFORE_GIVING_UP = 1000;

  private static final int IDS_KEPT = 1000;

  private final Piece piece;
  private final Records records;
  private final IngestSettings settings;
  private final Columns columns;
  private final TimeParser times;
  private final RateParser rates = new RateParser();
  private final BlockPacker packer;
  private final Shares.Sampler sampler;
  private final Tally tally = new Tally();
  private final Queue<Serializable> ready = new ArrayDeque<>();
  private boolean finished;

  /** Closes the records when it reaches their end. */
  PieceParser(Piece piece, Records records, IngestSettings settings) {
    this.piece = piece;
    this.records = records;
    this.settings = settings;
    this.columns = piece.file().layout().columns();
    this.times = new TimeParser(piece.file().timeFormat(), settings.zone());
    this.packer = new BlockPacker(piece.index());
    this.sampler = new Shares.Sampler(piece.index(), tally.samples);
  }

  @Override
  public boolean hasNext() {
    try {
      while (ready.isEmpty() && !finished) {
        readRecord();
      }
    } catch (IOException e) {
      throw InputFile.unreadable(piece.file().name(), e);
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
    boolean givingUp = !settings.keepRejects() && tally.badLines >= BAD_LINES_BEFORE_GIVING_UP;
    if (givingUp || !records.next()) {
      finish();
      return;
    }
    long line = records.lines();
    try {
      List<String> cells = records.cells();
      if (cells != null) {
        judge(cells, line);
        tally.records++;
      }
    } catch (BadLineException e) {
      reject(new BadLine(piece.index(), line, String.valueOf(e.getMessage()), records.text()));
    }
    if (packer.isFull()) {
      drain();
    }
  }

  private void drain() {
    packer.drainTo(
        item -> {
          if (item instanceof Parcel parcel) {
            parcel.forEach(sampler);
          } else if (item instanceof OriginalIds found) {
            found.ids().stream()
                .limit(IDS_KEPT - tally.originalIds.size())
                .forEach(tally.originalIds::add);
          }
          ready.add(item);
        });
  }

  private void judge(List<String> cells, long line) {
    String id =
        columns.pet() == Columns.ABSENT
            ? Objects.requireNonNull(settings.pet())
            : cells.get(columns.pet());
    BlockPacker.Pet pet = packer.pet(id);
    String time = piece.time(cells);
    long millis = times.parse(time);
    int rate = rates.parse(cells.get(columns.rate()));
    if (rate == RateParser.EMPTY) {
      tally.emptyRates++;
      return;
    }
    tally.roundedRates += rates.rounded() ? 1 : 0;
    tally.truncatedTimes += times.truncated() ? 1 : 0;
    int repeat = times.repeatMillis();
    if (repeat == 0 || settings.repeatedHour() != null) {
      boolean later = settings.repeatedHour() == IngestSettings.Pass.LATER;
      packer.add(pet, millis + (later ? repeat : 0), rate);
      return;
    }
    tally.repeatedTimes++;
    String reason =
        "the time \""
            + time
            + "\" came twice when summer time ended, and the order of the lines"
            + " does not show which is meant. Pass --repeated-hour earlier or later";
    ready.add(
        new RepeatedTime(
            new RepeatedTime.Hour(piece.fileIndex(), pet.uuid(), times.clockChange()),
            id,
            millis,
            repeat,
            rate,
            new BadLine(piece.index(), line, reason, records.text())));
  }

  private void reject(BadLine line) {
    tally.records++;
    if (tally.badLines++ == 0) {
      tally.firstBadLine = line;
    }
    if (settings.keepRejects()) {
      ready.add(line);
    }
  }

  private void finish() throws IOException {
    finished = true;
    drain();
    tally.lines = records.lines();
    tally.spansLines = records.spansLines();
    tally.dateOrder = times.dateOrder();
    ready.add(tally);
    records.close();
  }
}
