package io.colonnade.storage.copy;

import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.table.CellSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What a copy writes to one multi-cell column of a row. It starts as the source's cells. */
final class CollectionChange {
  private final Column column;
  private final List<ElementCell> cells = new ArrayList<>();
  private long deletion = NO_TIMESTAMP;
  private long deletedAt;

  CollectionChange(Column column) {
    this.column = column;
  }

  Column column() {
    return column;
  }

  void add(ElementCell cell) {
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
   * Makes the change replace the target's live elements. Those written after both {@code horizon}
   * and the source's last write to the column are news to the source, and stay.
   */
  void replace(List<ElementCell> target, long horizon, long now) {
    long known = Math.max(horizon, Math.max(deletion, newest(cells)));
    if (column.type() instanceof CqlType.ListOf) {
      replaceList(target, known, now);
    } else {
      replaceByPath(target, known, now);
    }
  }

  /** Passes the change on, and is empty again. */
  void drainTo(CellSink sink) {
    if (deletion != NO_TIMESTAMP) {
      sink.columnDeletion(column, deletion, deletedAt);
    }
    cells.forEach(cell -> sink.cell(column, cell.toCell()));
    cells.clear();
    deletion = NO_TIMESTAMP;
  }

  /** Elements of two lists cannot be matched, so one list wins whole. */
  private void replaceList(List<ElementCell> target, long known, long now) {
    if (newest(target) > known || holdsList(target, now)) {
      // A deletion that hides nothing keeps the row from being empty.
      cells.clear();
      deletion = NO_TIMESTAMP;
      delete(target.stream().mapToLong(ElementCell::timestamp).min().orElseThrow() - 1, now);
    } else {
      delete(newest(target), now);
      cells.replaceAll(cell -> cell.notBefore(deletion + 1));
    }
  }

  private boolean holdsList(List<ElementCell> target, long now) {
    List<ElementCell> live = cells.stream().filter(cell -> cell.isLive(now)).toList();
    return live.size() == target.size()
        && IntStream.range(0, live.size())
            .allMatch(
                i ->
                    live.get(i).hasValueOf(target.get(i))
                        && live.get(i).timestamp() <= target.get(i).timestamp());
  }

  private void replaceByPath(List<ElementCell> target, long known, long now) {
    CqlType pathType = pathType();
    Map<byte[], ElementCell> byPath = new TreeMap<>((a, b) -> ValueOrder.compare(pathType, a, b));
    cells.forEach(cell -> byPath.put(cell.path(), cell));
    for (ElementCell old : target) {
      if (old.timestamp() <= deletion || old.timestamp() > known) {
        continue;
      }
      ElementCell own = byPath.get(old.path());
      if (own == null) {
        byPath.put(old.path(), old.tombstone(now));
      } else if (!own.isLive(now)) {
        byPath.put(old.path(), own.notBefore(old.timestamp()).tombstone(now));
      } else if (!own.hasValueOf(old)) {
        byPath.put(old.path(), own.notBefore(old.timestamp() + 1));
      }
    }
    cells.clear();
    cells.addAll(byPath.values());
  }

  /** The path of a user type's cell is the number of its field. */
  private CqlType pathType() {
    if (column.type() instanceof CqlType.SetOf set) {
      return set.element();
    }
    return column.type() instanceof CqlType.MapOf map ? map.key() : ScalarType.SMALLINT;
  }

  private static long newest(List<ElementCell> cells) {
    return cells.stream().mapToLong(ElementCell::timestamp).max().orElse(NO_TIMESTAMP);
  }
}
