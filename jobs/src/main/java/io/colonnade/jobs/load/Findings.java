package io.colonnade.jobs.load;

import io.colonnade.jobs.ingest.BadLine;
import io.colonnade.jobs.ingest.time.DateOrder;
import java.io.Serializable;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The counts of one split, or of many. */
final class Findings implements Serializable {
  private static final long serialVersionUID = 1L;

  final int split;
  long lines;
  long records;
  long badLines;
  long repeatedHeaders;
  long markers;
  long trimmed;
  long rounded;
  long truncated;
  boolean zoneAssumed;
  boolean spansLines;
  DateOrder dateOrder = DateOrder.UNKNOWN;

  /** The columns for which some good line has a value. */
  final BitSet filled = new BitSet();

  @Nullable BadLine firstBadLine;

  Findings(int split) {
    this.split = split;
  }

  static Findings sum(Stream<Findings> parts) {
    Findings sum = new Findings(-1);
    parts.forEach(sum::add);
    return sum;
  }

  private void add(Findings other) {
    records += other.records;
    badLines += other.badLines;
    repeatedHeaders += other.repeatedHeaders;
    markers += other.markers;
    trimmed += other.trimmed;
    rounded += other.rounded;
    truncated += other.truncated;
    zoneAssumed |= other.zoneAssumed;
    dateOrder = dateOrder.plus(other.dateOrder);
    filled.or(other.filled);
    if (other.firstBadLine != null
        && (firstBadLine == null
            || BadLine.INPUT_ORDER.compare(other.firstBadLine, firstBadLine) < 0)) {
      firstBadLine = other.firstBadLine;
    }
  }
}
