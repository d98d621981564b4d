package io.colonnade.storage.copy;

import io.colonnade.storage.copy.LiveRow.ColumnCell;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/**
 * The bytes in which rows are sorted and shuffled, and their order: that of Murmur3 and the table.
 *
 * <p>A sort key is the token, then the partition key and each clustering value after its int32
 * length, which is -1 for null. A body is the row marker and the cells, each as its column's index
 * (-1 for the marker), timestamp, TTL, expiry, the lengths of path and value, and their bytes.
 */
public final class ShuffledRows implements Comparator<byte[]>, Serializable {
  private static final long serialVersionUID = 1L;
  private static final int KEY_AT = Long.BYTES + Integer.BYTES;
  private static final int CELL_HEADER_BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;
  private static final int MARKER = -1;

  private final Column[] columns;
  private final Column[] clustering;
  private final HashMap<String, Integer> indexes = new HashMap<>();

  public ShuffledRows(TableSchema schema) {
    columns = schema.columns().toArray(Column[]::new);
    clustering = schema.clustering().toArray(Column[]::new);
    schema.columns().forEach(column -> indexes.put(column.name(), indexes.size()));
  }

  public static long token(byte[] sortKey) {
    return BigEndian.getLong(sortKey, 0);
  }

  public byte[] sortKey(LiveRow row) {
    byte[] key = row.key().bytes();
    Values values = row.clustering();
    int size = KEY_AT + key.length + clustering.length * Integer.BYTES;
    ByteBuffer out = ByteBuffer.allocate(size + (values == null ? 0 : values.byteSize()));
    out.putLong(row.key().token()).putInt(key.length).put(key);
    for (int i = 0; i < clustering.length; i++) {
      if (values == null) {
        out.putInt(Values.NULL);
      } else {
        out.putInt(values.length(i)).put(values.bytes(), values.offset(i), values.length(i));
      }
    }
    return out.array();
  }

  public byte[] body(LiveRow row) {
    List<ColumnCell> cells = row.allCells();
    Cell marker = row.marker();
    int size = marker == null ? 0 : CELL_HEADER_BYTES;
    for (ColumnCell entry : cells) {
      size += CELL_HEADER_BYTES + Math.max(0, entry.cell().pathLength) + entry.cell().valueLength;
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    if (marker != null) {
      put(MARKER, marker, out);
    }
    for (ColumnCell entry : cells) {
      put(Objects.requireNonNull(indexes.get(entry.column().name())), entry.cell(), out);
    }
    return out.array();
  }

  public LiveRow row(byte[] sortKey, byte[] body) {
    int at = keyEnd(sortKey);
    PartitionKey key = new PartitionKey(token(sortKey), Arrays.copyOfRange(sortKey, KEY_AT, at));
    Values values = new Values();
    while (at < sortKey.length) {
      int length = BigEndian.getInt(sortKey, at);
      values.add(sortKey, at + Integer.BYTES, length);
      at += Integer.BYTES + Math.max(0, length);
    }
    Cell marker = null;
    List<ColumnCell> statics = new ArrayList<>();
    List<ColumnCell> cells = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(body); in.hasRemaining(); ) {
      int index = in.getInt();
      Cell cell = take(body, in);
      if (index == MARKER) {
        marker = cell;
      } else {
        Column column = columns[index];
        (column.isPerPartition() ? statics : cells).add(new ColumnCell(column, cell));
      }
    }
    boolean staticOnly = clustering.length > 0 && values.isNull(0);
    return new LiveRow(key, staticOnly ? null : values, marker, statics, cells);
  }

  @Override
  public int compare(byte[] a, byte[] b) {
    int order = Long.compare(token(a), token(b));
    if (order != 0) {
      return order;
    }
    int aAt = keyEnd(a);
    int bAt = keyEnd(b);
    order = Arrays.compareUnsigned(a, KEY_AT, aAt, b, KEY_AT, bAt);
    for (int i = 0; order == 0 && i < clustering.length; i++) {
      int aLength = BigEndian.getInt(a, aAt);
      int bLength = BigEndian.getInt(b, bAt);
      aAt += Integer.BYTES;
      bAt += Integer.BYTES;
      order = ValueOrder.compare(clustering[i].type(), a, aAt, aLength, b, bAt, bLength);
      order = clustering[i].descending() ? -order : order;
      aAt += Math.max(0, aLength);
      bAt += Math.max(0, bLength);
    }
    return order;
  }

  private static int keyEnd(byte[] sortKey) {
    return KEY_AT + BigEndian.getInt(sortKey, Long.BYTES);
  }

  private static void put(int index, Cell cell, ByteBuffer out) {
    out.putInt(index).putLong(cell.timestamp).putInt(cell.ttl).putLong(cell.expiry);
    out.putInt(cell.pathLength).putInt(cell.valueLength);
    out.put(cell.bytes, cell.pathOffset, Math.max(0, cell.pathLength));
    out.put(cell.bytes, cell.valueOffset, cell.valueLength);
  }

  private static Cell take(byte[] body, ByteBuffer in) {
    Cell cell = LiveRow.emptyCell(in.getLong(), in.getInt(), in.getLong());
    cell.pathLength = in.getInt();
    cell.valueLength = in.getInt();
    cell.bytes = body;
    cell.pathOffset = in.position();
    cell.valueOffset = cell.pathOffset + Math.max(0, cell.pathLength);
    in.position(cell.valueOffset + cell.valueLength);
    return cell;
  }
}
