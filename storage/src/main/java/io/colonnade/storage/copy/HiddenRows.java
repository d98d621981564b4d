package io.colonnade.storage.copy;

import io.colonnade.storage.changes.RowProbe;
import io.colonnade.storage.copy.LiveRow.ColumnCell;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.TableSnapshot;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows that a copy wrote but its target does not show. It compares values, since CQL
 * does not tell the tombstones that would explain them.
 */
public record HiddenRows(RowProbe.Source target, boolean sliced) implements Serializable {
  /** The target is read a little later than the source, so cells about to expire are left out. */
  private static final long EXPIRY_MARGIN_SECONDS = 60;

  /**
   * The rows that stay hidden.
   *
   * @param deleted those that the target does not show at all
   * @param superseded those in which it lacks a copied value, or has another
   */
  public record Count(long deleted, long superseded) implements Serializable {
    public static final Count NONE = new Count(0, 0);

    public Count plus(Count other) {
      return new Count(deleted + other.deleted, superseded + other.superseded);
    }
  }

  /**
   * Plans the read of a target that has been written, or throws if it cannot be read in step.
   *
   * @param source the table whose order the copied cells have, or null if they were sorted
   */
  public static HiddenRows plan(
      @Nullable TableSnapshot source, TableSchema written, CopyTarget target, int tasks) {
    if (source != null) {
      CopyTarget.requireRingOrder(source);
    }
    CopyTarget.requireRingOrder(target.table());
    target.requireUnmasked(written.columns());
    return new HiddenRows(
        RowProbe.Source.of(target.table(), written, target.inBuckets(tasks)),
        target.copied().isSliced());
  }

  /** Checks the cells of one split, and runs {@code checkCancelled} as it goes. */
  public Count count(CellReader copied, Runnable checkCancelled) {
    Map<String, Integer> places = new HashMap<>();
    target.fields().forEach(field -> places.put(field.name(), places.size()));
    long deleted = 0;
    long superseded = 0;
    LiveRows rows = new LiveRows(copied, Instant.now().getEpochSecond(), sliced);
    try (RowProbe probe = new RowProbe(target)) {
      while (rows.hasNext()) {
        checkCancelled.run();
        LiveRow row = rows.next();
        long horizon = Instant.now().getEpochSecond() + EXPIRY_MARGIN_SECONDS;
        Values shown = probe.find(row.key(), row.clustering());
        if (shown == null) {
          deleted += outlives(row, horizon) ? 1 : 0;
        } else if (!showsAll(shown, places, row.allCells(), horizon)) {
          superseded++;
        }
      }
    }
    return new Count(deleted, superseded);
  }

  private static boolean outlives(LiveRow row, long horizon) {
    Cell marker = row.marker();
    List<ColumnCell> own = row.clustering() == null ? row.statics() : row.cells();
    return (marker != null && marker.isLive(horizon))
        || own.stream().anyMatch(entry -> entry.cell().isLive(horizon));
  }

  private static boolean showsAll(
      Values shown, Map<String, Integer> places, List<ColumnCell> cells, long horizon) {
    Set<List<ByteBuffer>> elements = Set.of();
    int elementsPlace = -1;
    for (ColumnCell entry : cells) {
      Cell cell = entry.cell();
      CqlType type = entry.column().type();
      Integer place = places.get(entry.column().name());
      if (place == null || entry.column().equals(Column.HIDDEN_VALUE) || !cell.isLive(horizon)) {
        continue;
      } else if (shown.isNull(place)) {
        return false;
      }
      ByteBuffer value = ByteBuffer.wrap(cell.bytes, cell.valueOffset, cell.valueLength);
      if (type.isMultiCell()) {
        if (place != elementsPlace) {
          elements = elements(type, shown, place);
          elementsPlace = place;
        }
        // A server gives list elements new paths.
        int pathLength = type instanceof CqlType.ListOf ? 0 : cell.pathLength;
        ByteBuffer path = ByteBuffer.wrap(cell.bytes, cell.pathOffset, pathLength);
        if (!elements.contains(List.of(path, value))) {
          return false;
        }
      } else if (!value.equals(
          ByteBuffer.wrap(shown.bytes(), shown.offset(place), shown.length(place)))) {
        return false;
      }
    }
    return true;
  }

  /** The path and the value of each cell that a multi-cell value stands for. */
  private static Set<List<ByteBuffer>> elements(CqlType type, Values row, int place) {
    ByteBuffer none = ByteBuffer.allocate(0);
    Set<List<ByteBuffer>> elements = new HashSet<>();
    Parts parts = new Parts(type);
    parts.reset(row.bytes(), row.offset(place), row.length(place));
    while (parts.next()) {
      if (parts.length() < 0) {
        continue;
      }
      ByteBuffer part = ByteBuffer.wrap(row.bytes(), parts.offset(), parts.length());
      if (type instanceof CqlType.MapOf && parts.next()) {
        elements.add(List.of(part, ByteBuffer.wrap(row.bytes(), parts.offset(), parts.length())));
      } else if (type instanceof CqlType.UserType) {
        ByteBuffer field = ByteBuffer.allocate(Short.BYTES).putShort(0, (short) parts.index());
        elements.add(List.of(field, part));
      } else {
        elements.add(type instanceof CqlType.SetOf ? List.of(part, none) : List.of(none, part));
      }
    }
    return elements;
  }
}
