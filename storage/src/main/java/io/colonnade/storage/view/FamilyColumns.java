package io.colonnade.storage.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.view.FamilyLayout.Form;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table's cells into a family's live columns, in the order of their names. Declared columns
 * are stored before the dynamic ones, so they are buffered and merged in by name.
 */
abstract class FamilyColumns extends LiveCells {
  final RowBatcher rows;
  final boolean hasSuperName;
  private final long now;
  private final Form form;
  private final boolean counters;
  private final CqlType nameType;
  private final Map<String, Declared> declared = new HashMap<>();
  private final Declared[] held;
  private int heldCount;
  private int released;
  private final Values name = new Values();
  private final Values column = new Values();

  /** A declared column, with a copy of its cell. */
  private record Declared(byte[] name, Cell cell, Values value) {}

  FamilyColumns(FamilyLayout layout, RowBatcher rows, long now) {
    this.rows = rows;
    this.now = now;
    form = layout.form();
    counters = layout.hasCounters();
    nameType = layout.flat().clustering().get(layout.flat().clustering().size() - 1).type();
    for (Column each : layout.declared()) {
      declared.put(
          each.name(), new Declared(each.name().getBytes(UTF_8), new Cell(), new Values()));
    }
    held = new Declared[declared.size()];
    hasSuperName = layout.flat().clustering().size() == 2;
  }

  /**
   * Receives a live column.
   *
   * @param values any super name, the name and the value
   * @param times null for a counter, whose timestamp means nothing
   */
  abstract void column(Values values, @Nullable Cell times);

  @Override
  public void startPartition(byte[] key, int keyLength, long deletionTimestamp, long deletedAt) {
    rows.startPartition(key, keyLength);
  }

  @Override
  public final void cell(Column source, Cell cell) {
    Declared known = held.length == 0 ? null : declared.get(source.name());
    if (known != null) {
      hold(known, cell);
    } else if (form == Form.MAP) {
      merge(cell.bytes, cell.pathOffset, cell.pathLength, cell);
    } else if (form == Form.COMPOSITE) {
      name.clear();
      Parts.join(nameType, clustering, name);
      merge(name.bytes(), 0, name.length(0), cell);
    } else {
      int last = clustering.size() - 1;
      merge(clustering.bytes(), clustering.offset(last), clustering.length(last), cell);
    }
  }

  @Override
  public final void endRow() {
    if (form == Form.MAP) {
      releaseAll();
    }
  }

  @Override
  public void endPartition() {
    releaseAll();
  }

  private void hold(Declared known, Cell cell) {
    known.value().clear();
    known.value().add(cell.bytes, cell.valueOffset, cell.valueLength);
    Cell copy = known.cell();
    copy.timestamp = cell.timestamp;
    copy.ttl = cell.ttl;
    copy.expiry = cell.expiry;
    copy.bytes = known.value().bytes();
    copy.valueLength = cell.valueLength;
    held[heldCount++] = known;
  }

  /**
   * Emits a dynamic column after the declared ones that sort before it. One name has both kinds of
   * cell if the column was declared after it was first written.
   */
  private void merge(byte[] bytes, int offset, int length, Cell cell) {
    Cell winner = cell;
    while (released < heldCount) {
      Declared next = held[released];
      int order =
          Arrays.compareUnsigned(
              next.name(), 0, next.name().length, bytes, offset, offset + length);
      if (order > 0) {
        break;
      } else if (order == 0) {
        winner = Cell.winner(next.cell(), cell);
        released++;
      } else {
        release();
      }
    }
    emit(bytes, offset, length, winner);
  }

  private void releaseAll() {
    while (released < heldCount) {
      release();
    }
    released = 0;
    heldCount = 0;
  }

  private void release() {
    Declared next = held[released++];
    emit(next.name(), 0, next.name().length, next.cell());
  }

  private void emit(byte[] bytes, int offset, int length, Cell cell) {
    if (!cell.isLive(now)) {
      return;
    }
    column.clear();
    if (hasSuperName) {
      column.add(clustering.bytes(), clustering.offset(0), clustering.length(0));
    }
    column.add(bytes, offset, length);
    addValue(cell, counters, column);
    column(column, counters ? null : cell);
  }
}
