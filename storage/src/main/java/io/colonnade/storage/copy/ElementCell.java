package io.colonnade.storage.copy;

import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.util.Arrays;

/** One cell of a collection or an unfrozen user type, with bytes of its own. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared as a whole.
record ElementCell(byte[] path, byte[] value, long timestamp, int ttl, long expiry) {
  static ElementCell of(Cell cell) {
    return new ElementCell(
        part(cell, cell.pathOffset, cell.pathLength),
        part(cell, cell.valueOffset, cell.valueLength),
        cell.timestamp,
        cell.ttl,
        cell.expiry);
  }

  boolean isLive(long now) {
    return expiry == CellSink.NEVER || (ttl != CellSink.NO_TTL && now < expiry);
  }

  boolean hasValueOf(ElementCell other) {
    return Arrays.equals(value, other.value);
  }

  /** This cell, written no earlier than {@code earliest}. */
  ElementCell notBefore(long earliest) {
    return new ElementCell(path, value, Math.max(timestamp, earliest), ttl, expiry);
  }

  /** The tombstone that hides this cell and nothing later, since a tombstone wins a tie. */
  ElementCell tombstone(long now) {
    return new ElementCell(path, new byte[0], timestamp, CellSink.NO_TTL, now);
  }

  Cell toCell() {
    Cell cell = new Cell();
    cell.timestamp = timestamp;
    cell.ttl = ttl;
    cell.expiry = expiry;
    cell.bytes = Arrays.copyOf(path, path.length + value.length);
    System.arraycopy(value, 0, cell.bytes, path.length, value.length);
    cell.pathLength = path.length;
    cell.valueOffset = path.length;
    cell.valueLength = value.length;
    return cell;
  }

  private static byte[] part(Cell cell, int offset, int length) {
    return length <= 0 ? new byte[0] : Arrays.copyOfRange(cell.bytes, offset, offset + length);
  }
}
