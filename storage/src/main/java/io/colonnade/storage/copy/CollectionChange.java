package io.colonnade.storage.copy;

import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The cells that a copy writes to one multi-cell column of a row. It starts as the source's cells.
 */
final class CollectionChange {
  private final Column column;
  private final List<Cell> cells = new ArrayList<>();
  private long deletion = NO_TIMESTAMP;
  private long deletedAt;

  CollectionChange(Column column) {
    this.column = column;
  }

  Column column() {
    return column;
  }

  void add(Cell cell) {
    cells.add(cell);
  }

  void delete(long timestamp, long second) {
    if (timestamp > deletion) {
      deletion = timestamp;
      deletedAt = second;
    }
  }

  boolean isEmpty() {
    return deletion == NO_TIMESTAMP && cells.isEmpty();
  }

  /**
   * Adjusts the change so that it replaces the target's live elements. Elements that were written
   * after both {@code horizon} and the source's last write to the column are newer than the source,
   * and stay.
   */
  void replace(List<Cell> target, long horizon, long now) {
    long known = Math.max(horizon, Math.max(deletion, newest(cells)));
    if (column.type() instanceof CqlType.ListOf) {
      replaceList(target, known, now);
    } else {
      replaceByPath(target, known, now);
    }
  }

  /** Writes the change to the sink and clears it. */
  void drainTo(CellSink sink) {
    if (deletion != NO_TIMESTAMP) {
      sink.columnDeletion(column, deletion, deletedAt);
    }
    cells.forEach(cell -> sink.cell(column, cell));
    cells.clear();
    deletion = NO_TIMESTAMP;
  }

  /** The elements of two lists cannot be matched by path, so one of the lists wins whole. */
  private void replaceList(List<Cell> target, long known, long now) {
    if (newest(target) > known || holdsList(target, now)) {
      // The target's list stays. A deletion that hides nothing keeps the written row from being
      // empty.
      cells.clear();
      deletion = NO_TIMESTAMP;
      delete(target.stream().mapToLong(cell -> cell.timestamp).min().orElseThrow() - 1, now);
    } else {
      delete(newest(target), now);
      cells.forEach(cell -> cell.timestamp = Math.max(cell.timestamp, deletion + 1));
    }
  }

  private boolean holdsList(List<Cell> target, long now) {
    List<Cell> live = cells.stream().filter(cell -> cell.isLive(now)).toList();
    return live.size() == target.size()
        && IntStream.range(0, live.size())
            .allMatch(
                i ->
                    live.get(i).compareValue(target.get(i)) == 0
                        && live.get(i).timestamp <= target.get(i).timestamp);
  }

  private void replaceByPath(List<Cell> target, long known, long now) {
    CqlType type = Parts.pathType(column.type());
    Map<Cell, Cell> byPath = new TreeMap<>((a, b) -> a.comparePath(type, b));
    cells.forEach(cell -> byPath.put(cell, cell));
    for (Cell old : target) {
      if (old.timestamp <= deletion || old.timestamp > known) {
        continue;
      }
      boolean absent = !byPath.containsKey(old);
      Cell own = byPath.computeIfAbsent(old, Cell::copy);
      if (absent || !own.isLive(now)) {
        // A tombstone wins a tie, so at this timestamp it hides the old cell and nothing later.
        own.timestamp = Math.max(own.timestamp, old.timestamp);
        own.ttl = CellSink.NO_TTL;
        own.expiry = now;
        own.valueLength = 0;
      } else if (own.compareValue(old) != 0) {
        own.timestamp = Math.max(own.timestamp, old.timestamp + 1);
      }
    }
    cells.clear();
    cells.addAll(byPath.values());
  }

  private static long newest(List<Cell> cells) {
    return cells.stream().mapToLong(cell -> cell.timestamp).max().orElse(NO_TIMESTAMP);
  }
}
