package io.colonnade.storage.copy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.copy.LiveRow.ColumnCell;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes live rows as an INSERT would now, except that each cell still expires when it would have.
 * The source's deletions are left out: at the present time they would hide what the target has
 * gained since.
 */
public final class NewWrites extends RowReplay {
  private final LiveRows rows;
  private final long timestamp;
  private final long now;
  private final List<Column> clearedStatics;
  private final List<Column> clearedRegulars;

  private NewWrites(LiveRows rows, List<Column> cleared, Instant time) {
    super(rows);
    this.rows = rows;
    timestamp = ChronoUnit.MICROS.between(Instant.EPOCH, time);
    now = time.getEpochSecond();
    clearedStatics = cleared.stream().filter(c -> c.kind() == Column.Kind.STATIC).toList();
    clearedRegulars = cleared.stream().filter(c -> c.kind() == Column.Kind.REGULAR).toList();
  }

  /**
   * The step that gives the cells of a table the present time.
   *
   * @param sliced as for {@link LiveRows}
   * @param replaces the target may have these rows, so nulls and collections need tombstones
   */
  public static CellFilter filter(TableSchema schema, boolean sliced, boolean replaces) {
    if (schema.hasCounters()) {
      throw new ColonnadeException(
          "Cannot copy %s as new: counters have no write time, and are always added to the target's"
              .formatted(schema.qualifiedName()));
    }
    // The columns of a compact table are a family's, and each stands alone.
    List<Column> cleared =
        replaces && schema.layout() == TableSchema.Layout.CQL
            ? schema.columns().stream().sorted(Column.CELL_ORDER).toList()
            : List.of();
    Instant time = Instant.now();
    return cells ->
        new NewWrites(new LiveRows(cells, time.getEpochSecond(), sliced), cleared, time);
  }

  @Override
  public void close() {
    rows.close();
  }

  @Override
  void writeStatics(List<ColumnCell> statics, CellSink sink) {
    if (!statics.isEmpty() || !clearedStatics.isEmpty()) {
      sink.startStaticRow();
      replace(clearedStatics, statics, sink);
    }
  }

  @Override
  void writeRow(Values clustering, @Nullable Cell marker, List<ColumnCell> cells, CellSink sink) {
    startRow(clustering, marker == null ? null : renewed(marker), sink);
    replace(clearedRegulars, cells, sink);
  }

  /** Both lists are in stored order, and {@code cleared} is empty or has every cell's column. */
  private void replace(List<Column> cleared, List<ColumnCell> cells, CellSink sink) {
    int next = 0;
    for (Column column : cleared) {
      if (column.type().isMultiCell()) {
        sink.columnDeletion(column, timestamp - 1, now);
      }
      int first = next;
      while (next < cells.size() && cells.get(next).column().name().equals(column.name())) {
        sink.cell(column, renewed(cells.get(next++).cell()));
      }
      if (next == first && !column.type().isMultiCell()) {
        sink.cell(column, LiveRow.emptyCell(timestamp, CellSink.NO_TTL, now));
      }
    }
    for (ColumnCell entry : cells.subList(next, cells.size())) {
      sink.cell(entry.column(), renewed(entry.cell()));
    }
    sink.endRow();
  }

  private Cell renewed(Cell cell) {
    cell.timestamp = timestamp;
    cell.ttl = cell.expiry == CellSink.NEVER ? CellSink.NO_TTL : (int) (cell.expiry - now);
    return cell;
  }
}
