package io.colonnade.jobs.ingest;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What was found in one piece. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;

  long lines;
  long records;
  long emptyRates;
  long roundedRates;
  long truncatedTimes;
  long repeatedTimes;
  long badLines;
  boolean spansLines;

  /** The first few that are no UUIDs. */
  final Set<String> originalIds = new HashSet<>();

  final List<Shares.Place> samples = new ArrayList<>();
  DateOrder dateOrder = DateOrder.UNKNOWN;
  @Nullable BadLine firstBadLine;
}
