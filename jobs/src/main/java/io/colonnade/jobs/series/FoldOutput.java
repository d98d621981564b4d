package io.colonnade.jobs.series;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of a fold that Spark has yet to take. Times are microseconds, and dates are days. */
public final class FoldOutput {
  private final Deque<Iterator<@Nullable Object[]>> waiting = new ArrayDeque<>();

  public void add(@Nullable Object... row) {
    addAll(Collections.singleton(row).iterator());
  }

  /** Adds rows that are computed only as they are taken, so that there may be any number. */
  public void addAll(Iterator<@Nullable Object[]> rows) {
    waiting.add(rows);
  }

  boolean hasNext() {
    while (!waiting.isEmpty() && !waiting.element().hasNext()) {
      waiting.remove();
    }
    return !waiting.isEmpty();
  }

  @Nullable Object[] next() {
    return waiting.element().next();
  }
}
