package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CellStatements;
import io.colonnade.storage.backend.cluster.statement.DeleteStatements;
import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.backend.cluster.statement.RowStatements;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.CounterShards;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.TableWrite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes raw cells through CQL, each with its timestamp and its remaining TTL. Cells that share
 * both with their row's marker are written in one INSERT. Expired cells become tombstones. Counters
 * are incremented and their tombstones are left out, because CQL takes no timestamp for either.
 */
final class ClusterCellWriter implements CellWriter {
  private final Sender sender;
  private final BatchLimit limit;
  private final Counters counters;
  private final KeyCodec keys;
  private final ClusteringOrder order;
  private final DeleteStatements tombstones;
  private final CellStatements statements;
  private final boolean hasCounters;
  private final boolean hasHiddenValue;
  private final String insert;

  /**
   * Maps each single-cell regular column's name to its position among the INSERT's regular columns.
   */
  private final Map<String, Integer> places = new HashMap<>();

  /** For each of those columns, the index of its value in {@link #markerCells}, or -1. */
  private final int[] inserted;

  private final Values markerCells = new Values();
  private final Values key = new Values();
  private final Values clustering = new Values();
  private Mutation mutation = new Mutation(new byte[0]);
  private Position rangeStart = Position.FIRST;
  private long rangeTimestamp = NO_TIMESTAMP;
  private long markerTimestamp = NO_TIMESTAMP;
  private long markerExpiry;
  private long now;
  private long rows;

  /** Whether the partition has a live static value but no row yet. It then counts as one row. */
  private boolean staticOnly;

  ClusterCellWriter(
      TableSchema schema, Thrift thrift, BatchLimit limit, Sender sender, Counters counters) {
    this.sender = sender;
    this.limit = limit;
    this.counters = counters;
    keys = new KeyCodec(schema);
    order = new ClusteringOrder(schema.clustering());
    tombstones = new DeleteStatements(schema, thrift);
    statements = new CellStatements(schema);
    hasCounters = schema.hasCounters();
    hasHiddenValue = schema.hasHiddenValue();
    List<Column> columns = new ArrayList<>(schema.primaryKey());
    for (Column column : schema.columns(Column.Kind.REGULAR)) {
      if (!column.type().isMultiCell()) {
        places.put(column.name(), places.size());
        columns.add(column);
      }
    }
    inserted = new int[places.size()];
    insert = RowStatements.insert(schema, columns, false, true, true);
  }

  @Override
  public void startPartition(byte[] bytes, int length, long deletionTimestamp, long deletedAt) {
    keys.split(bytes, 0, length, key);
    open(Arrays.copyOf(bytes, length));
    if (deletes(deletionTimestamp)) {
      tombstones.deletePartition(mutation, key, deletionTimestamp);
    }
  }

  @Override
  public void rangeDeletion(Values prefix, boolean after, long timestamp, long deletedAt) {
    Position position = new Position(prefix.copy(), after);
    if (deletes(rangeTimestamp) && order.compare(rangeStart, position) < 0) {
      tombstones.deleteRows(mutation, key, new Slice(rangeStart, position), rangeTimestamp);
      sendIfFull();
    }
    rangeStart = position;
    rangeTimestamp = timestamp;
  }

  @Override
  public void startStaticRow() {
    clustering.clear();
  }

  @Override
  public void startRow(
      Values row, long timestamp, int ttl, long expiry, long deletionTimestamp, long deletedAt) {
    clustering.set(row);
    staticOnly = false;
    if (deletes(deletionTimestamp)) {
      Slice slice = new Slice(new Position(row, false), new Position(row, true));
      tombstones.deleteRows(mutation, key, slice, deletionTimestamp);
    }
    markerTimestamp = expiry > now && !hasCounters ? timestamp : NO_TIMESTAMP;
    markerExpiry = expiry;
    markerCells.clear();
    Arrays.fill(inserted, -1);
    countRow();
  }

  @Override
  public void columnDeletion(Column column, long timestamp, long deletedAt) {
    if (deletes(timestamp)) {
      statements.clear(mutation, column, timestamp);
      bindKey(column);
    }
  }

  @Override
  public void cell(Column column, Cell cell) {
    boolean live = cell.isLive(now);
    staticOnly |= live && column.isPerPartition();
    Integer place = places.get(column.name());
    if (hasCounters) {
      if (live) {
        statements.increment(mutation, column, CounterShards.value(cell));
        bindKey(column);
      }
    } else if (hasHiddenValue) {
      writeHiddenValue(cell, live);
    } else if (place != null
        && cell.timestamp == markerTimestamp
        && (!live || cell.expiry == markerExpiry)) {
      inserted[place] = markerCells.size();
      markerCells.add(cell.bytes, cell.valueOffset, live ? cell.valueLength : Values.NULL);
    } else if (statements.write(mutation, column, cell, live, live ? ttl(cell.expiry) : NO_TTL)) {
      bindKey(column);
    }
    if (limit.isReached(mutation)) {
      sender.send(mutation);
      mutation = new Mutation(mutation.key());
      if (RowBinder.isList(column)) {
        // The server orders list elements by arrival, so this part must be applied before the next
        // is sent.
        sender.flush();
      }
    }
  }

  @Override
  public void endRow() {
    if (markerTimestamp != NO_TIMESTAMP) {
      Values values = mutation.add(insert);
      values.addAll(key);
      values.addAll(clustering);
      for (int cell : inserted) {
        if (cell < 0) {
          mutation.unset(values.size());
          values.addNull();
        } else {
          values.add(markerCells.bytes(), markerCells.offset(cell), markerCells.length(cell));
        }
      }
      values.addLong(markerTimestamp);
      values.addInt(ttl(markerExpiry));
      markerTimestamp = NO_TIMESTAMP;
    }
    sendIfFull();
  }

  @Override
  public void endPartition() {
    if (staticOnly) {
      staticOnly = false;
      countRow();
    }
    sender.send(mutation);
    sender.check();
  }

  @Override
  public TableWrite.Receipt finish() {
    sender.flush();
    return new ClusterWrite.Written(rows);
  }

  @Override
  public void close() {
    // What was sent cannot be taken back.
  }

  /** CQL cannot name the cell of a compact table that has only keys, which stands for its row. */
  private void writeHiddenValue(Cell cell, boolean live) {
    if (live) {
      markerTimestamp = cell.timestamp;
      markerExpiry = cell.expiry;
    } else if (clustering.size() == 0) {
      tombstones.deletePartition(mutation, key, cell.timestamp);
    } else {
      Slice row = new Slice(new Position(clustering, false), new Position(clustering, true));
      tombstones.deleteRows(mutation, key, row, cell.timestamp);
    }
  }

  private void countRow() {
    rows++;
    counters.add(Counters.Kind.ROWS_WRITTEN, 1);
  }

  private void open(byte[] partition) {
    mutation = new Mutation(partition);
    now = Instant.now().getEpochSecond();
  }

  private void sendIfFull() {
    if (limit.isReached(mutation)) {
      sender.send(mutation);
      open(mutation.key());
    }
  }

  private boolean deletes(long timestamp) {
    return timestamp != NO_TIMESTAMP && !hasCounters;
  }

  private int ttl(long expiry) {
    return expiry == NEVER ? NO_TTL : (int) Math.min(expiry - now, Integer.MAX_VALUE);
  }

  private void bindKey(Column column) {
    mutation.values().addAll(key);
    if (!column.isPerPartition()) {
      mutation.values().addAll(clustering);
    }
  }
}
