package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Values;
import java.util.List;

/** Clusterings and bounds as indexes and statistics store them. */
final class Prefixes {
  private static final int ROW_KIND = 4;
  private static final int STATIC_KIND = 3;

  private static final int VALUES_PER_HEADER = 32;
  private static final int EMPTY = 1;
  private static final int NULL = 2;

  private Prefixes() {}

  /** Reads a kind byte, a uint16 size unless it is a row's, and the values. Returns the side. */
  static int read(ByteInput in, List<Column> columns, Values target) {
    return read(in, in.readByte(), columns, target);
  }

  /** The same, after the kind byte. */
  static int read(ByteInput in, int kind, List<Column> columns, Values target) {
    if (kind == ROW_KIND) {
      readRow(in, columns, target);
      return ClusteringOrder.ROW;
    }
    int size = in.readShort();
    if (kind == STATIC_KIND || kind > RowFlags.START_AFTER || size > columns.size()) {
      throw in.damaged("a clustering bound has kind " + kind + " and " + size + " values");
    }
    readValues(in, columns, size, target);
    return kind < ROW_KIND ? ClusteringOrder.BEFORE : ClusteringOrder.AFTER;
  }

  static void readRow(ByteInput in, List<Column> columns, Values target) {
    readValues(in, columns, columns.size(), target);
  }

  /**
   * Each group of 32 values starts with a vint that has two bits for each value: empty and null.
   */
  private static void readValues(ByteInput in, List<Column> columns, int size, Values target) {
    target.clear();
    long header = 0;
    for (int i = 0; i < size; i++) {
      header = i % VALUES_PER_HEADER == 0 ? in.readVarInt() : header >>> 2;
      if ((header & NULL) != 0) {
        target.addNull();
      } else {
        int length = (header & EMPTY) != 0 ? 0 : columns.get(i).type().fixedLength();
        if (length == CqlType.VARIABLE) {
          length = in.readCount(KeyCodec.MAX_BYTES);
        }
        in.require(length);
        int at = target.reserve(length);
        in.read(target.bytes(), at, length);
      }
    }
  }
}
