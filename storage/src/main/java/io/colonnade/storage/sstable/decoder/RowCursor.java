package io.colonnade.storage.sstable.decoder;

import static io.colonnade.storage.sstable.RowFlags.BOUNDARY_AFTER;
import static io.colonnade.storage.sstable.RowFlags.BOUNDARY_BEFORE;
import static io.colonnade.storage.sstable.RowFlags.END_AFTER;
import static io.colonnade.storage.sstable.RowFlags.END_BEFORE;
import static io.colonnade.storage.sstable.RowFlags.END_OF_PARTITION;
import static io.colonnade.storage.sstable.RowFlags.EXTENDED_HAS_SHADOWABLE;
import static io.colonnade.storage.sstable.RowFlags.EXTENDED_IS_SHADOWABLE;
import static io.colonnade.storage.sstable.RowFlags.EXTENDED_IS_STATIC;
import static io.colonnade.storage.sstable.RowFlags.HAS_EXTENDED_FLAGS;
import static io.colonnade.storage.sstable.RowFlags.IS_MARKER;
import static io.colonnade.storage.sstable.RowFlags.START_AFTER;
import static io.colonnade.storage.sstable.RowFlags.START_BEFORE;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.SSTable;

/** Steps through the rows and range markers of a partition in one file. */
public final class RowCursor {
  /** What the cursor stands before. */
  public enum Item {
    UNREAD,
    STATIC_ROW,
    ROW,
    RANGE_MARKER,
    END
  }

  /** A clustering's header has two bits, null and empty, for each of so many values. */
  static final int VALUES_PER_HEADER = 32;

  private final DataWindow window;
  private final FileLayout layout;
  private final RowDecoder decoder;
  private final Values clustering = new Values();
  private final RowMarker marker = new RowMarker();
  private final Tombstone rowDeletion = new Tombstone();
  private final Tombstone shadowable = new Tombstone();
  private final Tombstone openRange = new Tombstone();
  private final RowCells cells = new RowCells();

  private Item item = Item.UNREAD;
  private boolean isStatic;
  private int flags;
  private int extended;
  private int markerKind;
  private int bodyDistance;
  private int itemLength;

  RowCursor(SSTable sstable, DataWindow window, FileLayout layout) {
    this.window = window;
    this.layout = layout;
    this.decoder = new RowDecoder(window, sstable.header());
  }

  public DataWindow window() {
    return window;
  }

  public FileLayout layout() {
    return layout;
  }

  RowDecoder decoder() {
    return decoder;
  }

  /** The clustering of the item peeked at. */
  public Values clustering() {
    return clustering;
  }

  /**
   * Whether the item lies before, at or after its clustering, as {@link ClusteringOrder} has it.
   */
  public int side() {
    if (item != Item.RANGE_MARKER) {
      return ClusteringOrder.ROW;
    }
    return markerKind <= BOUNDARY_BEFORE ? ClusteringOrder.BEFORE : ClusteringOrder.AFTER;
  }

  public int itemLength() {
    return itemLength;
  }

  /** The range deletion in force in this file before the next item. */
  public Tombstone openRange() {
    return openRange;
  }

  public RowMarker marker() {
    return marker;
  }

  public Tombstone rowDeletion() {
    return rowDeletion;
  }

  /** The row's shadowable deletion, which a later row marker cancels. */
  public Tombstone shadowableDeletion() {
    return shadowable;
  }

  /** Forgets what was peeked at, after the window was moved to the start of another item. */
  void moved() {
    item = Item.UNREAD;
  }

  /** Whether the partition ends here; cheaper than {@link #peek}. */
  public boolean atEnd() {
    return layout.staticIsTheRow() ? peek() == Item.END : window.byteAt(0) == END_OF_PARTITION;
  }

  /** Reads the next item's clustering and brings all its bytes into the window. */
  public Item peek() {
    while (item == Item.UNREAD) {
      item = readItem();
      if (layout.staticIsTheRow() && item == Item.STATIC_ROW) {
        item = Item.ROW;
      } else if (layout.staticIsTheRow() && item != Item.END) {
        window.skip(itemLength);
        item = Item.UNREAD;
      }
    }
    return item;
  }

  /** Moves past the item peeked at. */
  void advance() {
    if (item == Item.RANGE_MARKER) {
      startBody();
      decoder.readDeletion(openRange);
      if (markerKind == BOUNDARY_BEFORE || markerKind == BOUNDARY_AFTER) {
        decoder.readDeletion(openRange);
      } else if (markerKind == END_BEFORE || markerKind == END_AFTER) {
        openRange.clear();
      }
    }
    window.skip(itemLength);
    item = Item.UNREAD;
  }

  /** Reads the marker and the deletion of the row peeked at. */
  public void readRowHeader() {
    startBody();
    decoder.readMarker(flags, marker);
    decoder.readRowDeletion(flags, rowDeletion);
    shadowable.clear();
    if ((extended & EXTENDED_HAS_SHADOWABLE) != 0) {
      decoder.readDeletion(shadowable);
    } else if ((extended & EXTENDED_IS_SHADOWABLE) != 0) {
      shadowable.set(rowDeletion);
      rowDeletion.clear();
    }
  }

  /** Reads the cells after {@link #readRowHeader}; see {@link RowDecoder#readCells}. */
  public RowCells readCells(Tombstone inForce, int lastSlot) {
    decoder.readCells(flags, columns(), marker, inForce, lastSlot, cells);
    return cells;
  }

  /** The flags of the row peeked at. */
  int flags() {
    return flags;
  }

  /** The columns that the row peeked at may have. */
  FileLayout.Stored[] columns() {
    return isStatic ? layout.statics() : layout.regulars();
  }

  /** Reads the values at a distance from the window's position; returns the distance after them. */
  int readClustering(int from, int count, Values target) {
    int[] lengths = layout.clusteringLengths();
    target.clear();
    int distance = from;
    long header = 0;
    for (int i = 0; i < count; i++, header >>>= 2) {
      if (i % VALUES_PER_HEADER == 0) {
        int size = window.varIntSizeAt(distance);
        header = varIntAt(distance);
        distance += size;
      }
      if ((header & 2) != 0) {
        target.addNull();
        continue;
      }
      int length = (header & 1) != 0 ? 0 : lengths[i];
      if (length == CqlType.VARIABLE) {
        int size = window.varIntSizeAt(distance);
        length = requireLength(distance, size);
        distance += size;
      }
      window.require((long) distance + length);
      target.add(window.bytes(), window.position() + distance, length);
      distance += length;
    }
    return distance;
  }

  private Item readItem() {
    flags = window.byteAt(0);
    if (flags == END_OF_PARTITION) {
      itemLength = 1;
      return Item.END;
    }
    int distance = 1;
    extended = (flags & HAS_EXTENDED_FLAGS) != 0 ? window.byteAt(distance++) : 0;
    checkFlags();
    isStatic = extended == EXTENDED_IS_STATIC;
    int count = isStatic ? 0 : layout.clusteringLengths().length;
    if (flags == IS_MARKER) {
      window.require(4);
      markerKind = window.byteAt(1);
      int values = BigEndian.getUnsignedShort(window.bytes(), window.position() + 2);
      if (values > count || !isMarkerKind(markerKind)) {
        throw window.corrupt(
            "a range marker has kind " + markerKind + " and " + values + " values");
      }
      count = values;
      distance = 4;
    }
    distance = readClustering(distance, count, clustering);
    int size = window.varIntSizeAt(distance);
    bodyDistance = distance + size;
    itemLength = bodyDistance + requireLength(distance, size);
    if (flags == IS_MARKER) {
      return Item.RANGE_MARKER;
    }
    return isStatic ? Item.STATIC_ROW : Item.ROW;
  }

  private void checkFlags() {
    if ((flags & (END_OF_PARTITION | IS_MARKER)) != 0 && flags != IS_MARKER) {
      throw window.corrupt("a row has the flags 0x" + Integer.toHexString(flags));
    }
    if (extended > EXTENDED_IS_SHADOWABLE && extended != EXTENDED_HAS_SHADOWABLE) {
      throw window.corrupt("a row has the extended flags 0x" + Integer.toHexString(extended));
    }
  }

  private static boolean isMarkerKind(int kind) {
    return switch (kind) {
      case END_BEFORE, START_BEFORE, BOUNDARY_BEFORE, BOUNDARY_AFTER, END_AFTER, START_AFTER ->
          true;
      default -> false;
    };
  }

  /** Reads a length, and brings as many bytes after it into the window. */
  private int requireLength(int distance, int size) {
    long length = varIntAt(distance);
    if (length < 0 || length > Integer.MAX_VALUE) {
      throw window.corrupt("a row or a value claims " + Long.toUnsignedString(length) + " bytes");
    }
    window.require(length + distance + size);
    return (int) length;
  }

  private long varIntAt(int distance) {
    return VarInt.get(window.bytes(), window.position() + distance);
  }

  private void startBody() {
    decoder.moveTo(window.position() + bodyDistance, window.position() + itemLength);
    decoder.varInt(); // The size of the previous item, which serves only reading backwards.
  }
}
