package io.colonnade.storage.sstable.bulk;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.PlainRowSink;
import io.colonnade.storage.table.RowWriter;
import java.util.ArrayList;
import java.util.List;

/** Buffers rows, and writes them out once, sorted and with duplicate keys resolved. */
public final class RowBuffer {
  /** The memory for a row's address, partition and sort key, both before and after sorting. */
  private static final int OVERHEAD_BYTES = 36;

  private static final int PREFETCH_ROWS = 64;
  private static final int PAGE_LONGS = 2048;

  private final Inserts inserts;
  private final boolean ownTimestamps;
  private final Column[] clustering;
  private final KeyTable keys = new KeyTable();
  private final RowArena arena;
  private final RowArena.View left;
  private final RowArena.View right;
  private final Values keyParts = new Values();
  private final Values joinedKey = new Values();

  /**
   * Two longs for each row, in order of arrival: its partition and address, then its sort key. They
   * are kept in pages, because growing one array would copy it repeatedly.
   */
  private final List<long[]> entries = new ArrayList<>();

  private long[] page = new long[0];
  private int pageUsed;

  // The rows grouped by partition. These are filled when the buffer is drained.
  private int[] addresses = new int[0];
  private long[] sortKeys = new long[0];

  private int size;
  private long minTimestamp = Long.MAX_VALUE;

  /**
   * An empty buffer.
   *
   * @param ownTimestamps whether each row has its own timestamp. If not, the last row with a key
   *     wins
   */
  public RowBuffer(Inserts inserts, boolean ownTimestamps) {
    this.inserts = inserts;
    this.ownTimestamps = ownTimestamps;
    clustering = inserts.clustering().toArray(Column[]::new);
    arena = new RowArena(inserts.storedFields(), ownTimestamps);
    left = arena.newView();
    right = arena.newView();
  }

  /** Adds a row as {@link RowWriter#write} describes it. */
  public void add(Values row, long timestamp, int ttl) {
    boolean staticOnly = inserts.check(row, timestamp);
    long partition = partitionOf(row);
    long sortKey = staticOnly ? Long.MIN_VALUE : sortKeyOf(row);
    int address = arena.add(row, timestamp, inserts.ttlFor(ttl));
    if (pageUsed == page.length) {
      page = new long[PAGE_LONGS];
      entries.add(page);
      pageUsed = 0;
    }
    page[pageUsed++] = (partition << Integer.SIZE) | address;
    page[pageUsed++] = sortKey;
    minTimestamp = Math.min(minTimestamp, timestamp);
    size++;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** The memory that the rows use, including what sorting them will need. */
  public long bytesUsed() {
    return arena.bytesUsed() + keys.bytesUsed() + (long) size * OVERHEAD_BYTES;
  }

  /** The lowest timestamp of any row. */
  public long minTimestamp() {
    return minTimestamp;
  }

  /**
   * Writes the rows to a sink in token order.
   *
   * @param timestamp the timestamp of all rows, unless they have their own
   */
  public void drainTo(PlainRowSink sink, long timestamp) {
    int[] ringOrder = keys.inRingOrder();
    int[] ends = groupByPartition(ringOrder);
    IndexSort sort = new IndexSort(this::compareClustering);
    InsertCells cells =
        new InsertCells(inserts, arena, addresses, sink, ownTimestamps ? NO_TIMESTAMP : timestamp);
    Values all = keys.keys();
    byte[] key = new byte[KeyCodec.MAX_BYTES];
    int from = 0;
    for (int partition : ringOrder) {
      int to = ends[partition];
      sort.sort(sortKeys, addresses, from, to);
      System.arraycopy(all.bytes(), all.offset(partition), key, 0, all.length(partition));
      sink.startPartition(key, all.length(partition), NO_TIMESTAMP, NEVER);
      cells.writeStatics(from, to);
      while (from < to) {
        if (from % PREFETCH_ROWS == 0) {
          arena.prefetch(addresses, from, Math.min(size, from + PREFETCH_ROWS));
        }
        int end = from + 1;
        while (end < to && isSameRow(from, end)) {
          end++;
        }
        if (end > from + 1 || end == to || !cells.offerRow(from)) {
          cells.writeRow(from, end);
        }
        from = end;
      }
      sink.endPartition();
    }
  }

  /** Brings each partition's rows together, in order of arrival, and returns where each ends. */
  private int[] groupByPartition(int[] ringOrder) {
    int[] next = new int[ringOrder.length];
    for (long[] rows : entries) {
      for (int i = 0, end = rows == page ? pageUsed : rows.length; i < end; i += 2) {
        next[(int) (rows[i] >>> Integer.SIZE)]++;
      }
    }
    int start = 0;
    for (int partition : ringOrder) {
      int count = next[partition];
      next[partition] = start;
      start += count;
    }
    addresses = new int[size];
    sortKeys = new long[size];
    for (long[] rows : entries) {
      for (int i = 0, end = rows == page ? pageUsed : rows.length; i < end; i += 2) {
        int at = next[(int) (rows[i] >>> Integer.SIZE)]++;
        addresses[at] = (int) rows[i];
        sortKeys[at] = rows[i + 1];
      }
    }
    entries.clear();
    return next;
  }

  private boolean isSameRow(int a, int b) {
    return sortKeys[a] == sortKeys[b] && compareClustering(addresses[a], addresses[b]) == 0;
  }

  /** Rows that set only static values have null clustering, and come first. */
  private int compareClustering(int a, int b) {
    left.moveTo(a, clustering.length);
    right.moveTo(b, clustering.length);
    for (int i = 0; i < clustering.length; i++) {
      int order =
          ValueOrder.compare(
              clustering[i].type(),
              left.bytes,
              left.offsets[i],
              left.lengths[i],
              right.bytes,
              right.offsets[i],
              right.lengths[i]);
      if (order != 0) {
        boolean hasNull = left.lengths[i] < 0 || right.lengths[i] < 0;
        return clustering[i].descending() && !hasNull ? -order : order;
      }
    }
    return 0;
  }

  private long sortKeyOf(Values row) {
    if (clustering.length == 0) {
      return 0;
    }
    int field = inserts.firstClusteringField();
    long key =
        row.length(field) == 0
            ? Long.MIN_VALUE
            : ValueOrder.prefix(
                clustering[0].type(), row.bytes(), row.offset(field), row.length(field));
    return clustering[0].descending() ? ~key : key;
  }

  private int partitionOf(Values row) {
    int[] fields = inserts.keyFields();
    Values key = row;
    int field = fields[0];
    if (fields.length > 1) {
      keyParts.clear();
      for (int part : fields) {
        keyParts.add(row.bytes(), row.offset(part), row.length(part));
      }
      joinedKey.clear();
      inserts.keyCodec().join(keyParts, joinedKey);
      key = joinedKey;
      field = 0;
    }
    if (key.length(field) == 0 || key.length(field) > KeyCodec.MAX_BYTES) {
      throw inserts.refusal(
          row,
          "its partition key has %d bytes, and must have 1 to %d"
              .formatted(key.length(field), KeyCodec.MAX_BYTES));
    }
    return keys.numberOf(key.bytes(), key.offset(field), key.length(field));
  }
}
