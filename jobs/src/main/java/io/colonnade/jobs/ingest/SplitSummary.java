package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.shuffle.RangeBounds;
import io.colonnade.jobs.ingest.time.DateOrder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The counts and samples of one split. */
final class SplitSummary implements Serializable {
  private static final long serialVersionUID = 1L;

  long lines;
  long records;
  long emptyRates;
  long roundedRates;
  long truncatedTimes;
  long repeatedTimes;
  long badLines;
  long otherMeasures;
  long captions;
  boolean zoneAssumed;
  boolean spansLines;

  /** The first few pet ids that are no UUIDs. */
  final Set<String> originalIds = new HashSet<>();

  /** The first few types of measure that are no heart rates. */
  final Set<String> otherTypes = new HashSet<>();

  final Extent extent = new Extent();
  final List<RangeBounds.Key> samples = new ArrayList<>();
  DateOrder dateOrder = DateOrder.UNKNOWN;
  @Nullable BadLine firstBadLine;
}
