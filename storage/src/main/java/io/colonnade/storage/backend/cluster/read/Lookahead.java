package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Page;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Returns the pages of many queries in order, while later queries are already running. It runs many
 * at once if they return few rows each, and few if they fill whole pages.
 */
final class Lookahead implements Pages {
  private final Fetcher fetcher;
  private final Iterator<Supplier<Pages>> queries;
  private final int maxWindow;
  private final Queue<Pages> running = new ArrayDeque<>();
  private int window = 1;
  private long rows;

  /** A moving average of the rows that recent queries returned. */
  private double meanRows;

  Lookahead(Fetcher fetcher, Iterator<Supplier<Pages>> queries) {
    this.fetcher = fetcher;
    this.queries = queries;
    this.maxWindow = fetcher.connection().settings().positive(ClusterSetting.CONCURRENT_READS);
  }

  @Override
  public @Nullable Page next() {
    while (true) {
      while (running.size() < window && queries.hasNext()) {
        running.add(queries.next().get());
      }
      if (running.isEmpty()) {
        return null;
      }
      Page page = running.element().next();
      if (page != null) {
        rows += page.rows();
        return page;
      }
      running.remove();
      meanRows += (rows - meanRows) / 4;
      rows = 0;
      double worthwhile = 2 + fetcher.rowsAhead() / (1 + meanRows);
      window = (int) Math.min(worthwhile, Math.min(maxWindow, 2.0 * window));
    }
  }
}
