package io.colonnade.storage.backend.cluster.read;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.backend.cluster.metadata.DefinitionCheck;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the live cells of a split. CQL shows no tombstones and no row markers, so each row gets a
 * marker with the timestamp of its oldest cell and the expiry of its longest-lived one.
 */
public final class PageCellReader implements CellReader {
  private final Pages pages;
  private final @Nullable MarkerExpiries markers;
  private final int defaultTtl;
  private final Counters counters;
  private final PageCursor row;
  private final KeyCodec keys;
  private final List<ColumnCells> statics;
  private final List<ColumnCells> regulars;
  private final boolean hasMarkers;
  private final boolean ttlsCountFromFetch;
  private final Consumer<Cell> span = this::span;
  private boolean inPartition;

  /** The second at which the server evaluated the current page's TTLs. */
  private long now;

  private long oldest;
  private long lastExpiry;

  public PageCellReader(
      ClusterScan scan,
      CellFields fields,
      ClusterSplit split,
      Connection connection,
      DefinitionCheck check,
      Counters counters) {
    Selection selection = scan.selection();
    TableSchema schema = selection.schema();
    this.counters = counters;
    pages = scan.open(new Fetcher(connection, scan, check, counters), split);
    markers =
        fields.assumesTtl() ? null : new MarkerExpiries(connection, scan, split, check, counters);
    defaultTtl = schema.defaultTtl();
    row = new PageCursor(selection);
    keys = new KeyCodec(schema);
    now = scan.nowSeconds();
    ttlsCountFromFetch = !connection.canSetNow();
    List<ColumnCells> columns =
        fields.columns().stream().map(column -> new ColumnCells(selection, column)).toList();
    statics = columns.stream().filter(cells -> cells.column().isPerPartition()).toList();
    regulars = columns.stream().filter(cells -> !cells.column().isPerPartition()).toList();
    hasMarkers = schema.layout() == TableSchema.Layout.CQL && !schema.hasCounters();
  }

  @Override
  public boolean advance(CellSink sink) {
    if (!row.next(pages)) {
      return endPartition(sink);
    }
    if (ttlsCountFromFetch) {
      now = Instant.now().getEpochSecond();
    }
    do {
      if (row.startsPartition()) {
        endPartition(sink);
        startPartition(sink);
      }
      if (!row.isStaticOnly()) {
        readRow(sink);
      }
    } while (row.next());
    return true;
  }

  @Override
  public void close() {
    // Requests in flight finish by themselves, and no more are sent.
  }

  private void startPartition(CellSink sink) {
    byte[] key = keys.join(row.key());
    sink.startPartition(key, key.length, NO_TIMESTAMP, NEVER);
    counters.add(Counters.Kind.PARTITIONS_READ, 1);
    inPartition = true;
    if (anyPresent(statics)) {
      sink.startStaticRow();
      emit(statics, TimeUnit.SECONDS.toMicros(now), NEVER, sink);
    }
  }

  private boolean endPartition(CellSink sink) {
    boolean ends = inPartition;
    if (ends) {
      sink.endPartition();
      inPartition = false;
    }
    return ends;
  }

  private void readRow(CellSink sink) {
    oldest = Long.MAX_VALUE;
    lastExpiry = 0;
    for (ColumnCells cells : regulars) {
      if (cells.hasTimes()) {
        cells.forEach(row, now, NO_TIMESTAMP, NEVER, span);
      }
    }
    boolean marked = hasMarkers || !anyPresent(regulars);
    if (lastExpiry == 0) {
      oldest = TimeUnit.SECONDS.toMicros(now);
      lastExpiry = marked ? markerExpiry() : NEVER;
    }
    boolean expires = marked && lastExpiry != NEVER;
    sink.startRow(
        row.clustering(),
        marked ? oldest : NO_TIMESTAMP,
        expires ? (int) (lastExpiry - now) : NO_TTL,
        expires ? lastExpiry : NEVER,
        NO_TIMESTAMP,
        NEVER);
    emit(regulars, oldest, lastExpiry, sink);
  }

  private long markerExpiry() {
    if (markers != null) {
      return markers.of(row.key(), row.clustering());
    }
    return defaultTtl == NO_TTL ? NEVER : now + defaultTtl;
  }

  private void span(Cell cell) {
    oldest = Math.min(oldest, cell.timestamp);
    lastExpiry = Math.max(lastExpiry, cell.expiry);
  }

  private boolean anyPresent(List<ColumnCells> columns) {
    for (ColumnCells cells : columns) {
      if (cells.isPresent(row)) {
        return true;
      }
    }
    return false;
  }

  private void emit(List<ColumnCells> columns, long timestamp, long expiry, CellSink sink) {
    for (ColumnCells cells : columns) {
      cells.forEach(row, now, timestamp, expiry, cell -> sink.cell(cells.column(), cell));
    }
    sink.endRow();
  }
}
