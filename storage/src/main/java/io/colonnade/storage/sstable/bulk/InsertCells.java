package io.colonnade.storage.sstable.bulk;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.PlainRowSink;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns buffered rows into the cells that CQL's INSERT would leave. Each method takes a range of
 * rows that share a key, and resolves their conflicts column by column as Cassandra does.
 */
final class InsertCells {
  private final int[] addresses;
  private final PlainRowSink sink;
  private final long assignedTimestamp;
  private final boolean ignoreNulls;
  private final long nowSeconds;
  private final boolean hasMarker;
  private final boolean hasHiddenValue;
  private final boolean hasRows;
  private final int firstStatic;
  private final int firstRegular;

  /** The column of each field of a buffered row. */
  private final Column[] columns;

  private final @Nullable CollectionCells[] elements;

  /** The row whose value wins in each field, or -1. */
  private final int[] winners;

  private final RowArena.View row;
  private final RowArena.View rival;
  private final Values clustering = new Values();
  private final Cell cell = new Cell();
  private int current = -1;

  /**
   * Writes to {@code sink}.
   *
   * @param assignedTimestamp the timestamp of every row, or {@link CellSink#NO_TIMESTAMP} if rows
   *     have their own
   */
  InsertCells(
      Inserts inserts, RowArena arena, int[] addresses, PlainRowSink sink, long assignedTimestamp) {
    this.addresses = addresses;
    this.sink = sink;
    this.assignedTimestamp = assignedTimestamp;
    ignoreNulls = inserts.ignoreNulls();
    nowSeconds = inserts.nowSeconds();
    hasMarker = inserts.schema().layout() == TableSchema.Layout.CQL;
    hasHiddenValue = inserts.schema().hasHiddenValue();
    firstStatic = inserts.clustering().size();
    firstRegular = firstStatic + inserts.statics().size();
    hasRows = firstStatic == inserts.schema().clustering().size();
    columns =
        Stream.of(inserts.clustering(), inserts.statics(), inserts.regulars())
            .flatMap(List::stream)
            .toArray(Column[]::new);
    elements = new CollectionCells[columns.length];
    for (int field = firstStatic; field < columns.length; field++) {
      if (columns[field].type().isMultiCell()) {
        elements[field] = new CollectionCells(columns[field]);
      }
    }
    winners = new int[columns.length];
    row = arena.newView();
    rival = arena.newView();
  }

  void writeStatics(int from, int to) {
    if (firstStatic < firstRegular && findWinners(from, to, firstStatic, firstRegular)) {
      sink.startStaticRow();
      writeCells(from, to, firstStatic, firstRegular);
    }
  }

  /** Tries the fast path for a row that has no duplicate and is not the last of its partition. */
  boolean offerRow(int index) {
    moveTo(index);
    return hasMarker
        && hasRows
        && sink.offerRow(
            row.bytes,
            row.offsets,
            row.lengths,
            firstRegular,
            timestamp(),
            row.ttl,
            expiry(row.ttl));
  }

  void writeRow(int from, int to) {
    moveTo(from);
    if (!hasRows || (firstStatic > 0 && row.lengths[0] < 0)) {
      return;
    }
    clustering.clear();
    for (int field = 0; field < firstStatic; field++) {
      clustering.add(row.bytes, row.offsets[field], row.lengths[field]);
    }
    boolean hasCells = findWinners(from, to, firstRegular, columns.length);
    if (hasMarker) {
      moveTo(latest(from, to));
      sink.startRow(clustering, timestamp(), row.ttl, expiry(row.ttl), NO_TIMESTAMP, NEVER);
    } else if (hasCells || hasHiddenValue) {
      sink.startRow(clustering, NO_TIMESTAMP, NO_TTL, NEVER, NO_TIMESTAMP, NEVER);
    } else {
      return;
    }
    if (hasHiddenValue) {
      moveTo(latest(from, to));
      cell.timestamp = timestamp();
      fill(row.ttl, 0, 0);
      sink.cell(Column.HIDDEN_VALUE, cell);
    }
    writeCells(from, to, firstRegular, columns.length);
  }

  /**
   * The row whose marker wins: the one with the latest timestamp, and among those the longest TTL.
   */
  private int latest(int from, int to) {
    int best = from;
    for (int i = from + 1; i < to; i++) {
      moveTo(best);
      rival.moveTo(addresses[i], 0);
      if (rival.rank > row.rank || (rival.rank == row.rank && rival.ttl > row.ttl)) {
        best = i;
      }
    }
    return best;
  }

  /**
   * Finds the winning row for each field. Returns whether any field has a value or a tombstone to
   * write.
   */
  private boolean findWinners(int from, int to, int firstField, int endField) {
    boolean any = false;
    moveTo(from);
    for (int field = firstField; field < endField; field++) {
      winners[field] = ignoreNulls && row.lengths[field] < 0 ? -1 : from;
      any |= winners[field] >= 0;
    }
    for (int i = from + 1; i < to; i++) {
      rival.moveTo(addresses[i], endField);
      for (int field = firstField; field < endField; field++) {
        if ((!ignoreNulls || rival.lengths[field] >= 0) && rivalWins(field)) {
          winners[field] = i;
          any = true;
        }
      }
    }
    return any;
  }

  private boolean rivalWins(int field) {
    if (winners[field] < 0) {
      return true;
    }
    moveTo(winners[field]);
    if (rival.rank != row.rank) {
      return rival.rank > row.rank;
    }
    return CollectionCells.compareTied(
            rival.ttl,
            rival.bytes,
            rival.offsets[field],
            rival.lengths[field],
            row.ttl,
            row.bytes,
            row.offsets[field],
            row.lengths[field])
        > 0;
  }

  private void writeCells(int from, int to, int firstField, int endField) {
    for (int field = firstField; field < endField; field++) {
      if (winners[field] < 0) {
        continue;
      }
      moveTo(winners[field]);
      cell.timestamp = timestamp();
      CollectionCells parts = elements[field];
      if (parts == null) {
        cell.bytes = row.bytes;
        cell.pathLength = -1;
        fill(row.ttl, row.offsets[field], row.lengths[field]);
        sink.cell(columns[field], cell);
      } else {
        writeElements(from, to, field, parts);
      }
    }
    sink.endRow();
  }

  /**
   * The column's tombstone is just before the write, so rows with the same timestamp all keep their
   * elements.
   */
  private void writeElements(int from, int to, int field, CollectionCells parts) {
    sink.columnDeletion(columns[field], cell.timestamp - 1, nowSeconds);
    long rank = row.rank;
    parts.clear();
    for (int i = from; i < to; i++) {
      moveTo(i);
      if (row.rank == rank && row.lengths[field] > 0) {
        parts.add(row.bytes, row.offsets[field], row.lengths[field], row.ttl);
      }
    }
    parts.sort();
    Values values = parts.pathsAndValues();
    cell.bytes = values.bytes();
    for (int i = 0; i < parts.size(); i++) {
      int element = parts.get(i);
      cell.pathOffset = values.offset(2 * element);
      cell.pathLength = values.length(2 * element);
      fill(parts.ttl(element), values.offset(2 * element + 1), values.length(2 * element + 1));
      sink.cell(columns[field], cell);
    }
  }

  /** Makes the cell a value, or a tombstone for a null. */
  private void fill(int ttl, int offset, int length) {
    cell.ttl = length < 0 ? NO_TTL : ttl;
    cell.expiry = length < 0 ? nowSeconds : expiry(ttl);
    cell.valueOffset = offset;
    cell.valueLength = Math.max(0, length);
  }

  private void moveTo(int index) {
    if (current != index) {
      row.moveTo(addresses[index]);
      current = index;
    }
  }

  private long timestamp() {
    return assignedTimestamp == NO_TIMESTAMP ? row.rank : assignedTimestamp;
  }

  private long expiry(int ttl) {
    return ttl == NO_TTL ? NEVER : nowSeconds + ttl;
  }
}
