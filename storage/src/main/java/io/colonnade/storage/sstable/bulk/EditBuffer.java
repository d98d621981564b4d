package io.colonnade.storage.sstable.bulk;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.RowEditor.NewValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Buffers either deletions or updates, as {@link RowEditor} describes them, and writes them out
 * sorted.
 */
public final class EditBuffer {
  /** The approximate memory of an edit's objects, and of a value's, in bytes. */
  private static final int EDIT_BYTES = 280;

  private static final int VALUE_BYTES = 56;
  private static final Values NO_CLUSTERING = new Values();

  /** A deletion has no values. */
  private record Edit(PartitionKey key, Values clustering, List<NewValue> values, long marker) {}

  private final KeyCodec keys;
  private final int keySize;
  private final int clusteringSize;
  private final ClusteringOrder order;
  private final long nowSeconds;
  private final List<Edit> edits = new ArrayList<>();
  private final Map<Column, CollectionCells> collections = new HashMap<>();
  private final Values keyParts = new Values();
  private final Cell cell = new Cell();
  private long bytesUsed;

  /** An empty buffer, whose tombstones are made at {@code nowSeconds}. */
  public EditBuffer(TableSchema schema, long nowSeconds) {
    this.nowSeconds = nowSeconds;
    keys = new KeyCodec(schema);
    keySize = schema.partitionKey().size();
    clusteringSize = schema.clustering().size();
    order = new ClusteringOrder(schema.clustering());
  }

  /** Adds an update, or a deletion if there are no values. */
  public void add(Values key, List<NewValue> values, long markerExpiry) {
    keyParts.clear();
    Values clustering = key.size() == keySize ? NO_CLUSTERING : new Values();
    for (int i = 0; i < key.size(); i++) {
      (i < keySize ? keyParts : clustering).add(key.bytes(), key.offset(i), key.length(i));
    }
    PartitionKey partition = Partitioner.MURMUR3.key(keys.join(keyParts));
    edits.add(new Edit(partition, clustering, List.copyOf(values), markerExpiry));
    bytesUsed += EDIT_BYTES + key.byteSize();
    for (NewValue value : values) {
      bytesUsed += VALUE_BYTES + (value.bytes() == null ? 0 : value.bytes().length);
    }
  }

  public long bytesUsed() {
    return bytesUsed;
  }

  /** Writes the edits in token order, and empties the buffer. It also uses the timestamp before. */
  public void drainTo(CellSink sink, long timestamp) {
    edits.sort(
        Comparator.comparing(Edit::key, Partitioner.MURMUR3)
            .thenComparing(Edit::clustering, this::compare));
    for (int from = 0, to = 0; from < edits.size(); from = to) {
      while (to < edits.size() && edits.get(to).key().equals(edits.get(from).key())) {
        to++;
      }
      writePartition(edits.subList(from, to), sink, timestamp);
    }
    edits.clear();
    bytesUsed = 0;
  }

  private int compare(Values a, Values b) {
    return order.compare(a, ClusteringOrder.BEFORE, b, ClusteringOrder.BEFORE);
  }

  private void writePartition(List<Edit> partition, CellSink sink, long timestamp) {
    Edit first = partition.get(0);
    byte[] key = first.key().bytes();
    boolean deleted = first.values().isEmpty() && first.clustering().size() == 0;
    sink.startPartition(
        key, key.length, deleted ? timestamp : NO_TIMESTAMP, deleted ? nowSeconds : NEVER);
    for (int from = 0, to = 0; !deleted && from < partition.size(); from = to) {
      Values clustering = partition.get(from).clustering();
      while (to < partition.size() && compare(clustering, partition.get(to).clustering()) == 0) {
        to++;
      }
      if (first.values().isEmpty()) {
        writeDeletion(clustering, sink, timestamp);
      } else {
        writeUpdates(partition.subList(from, to), sink, timestamp);
      }
    }
    sink.endPartition();
  }

  private void writeDeletion(Values prefix, CellSink sink, long timestamp) {
    if (prefix.size() == clusteringSize) {
      sink.startRow(prefix, NO_TIMESTAMP, NO_TTL, NEVER, timestamp, nowSeconds);
      sink.endRow();
    } else {
      sink.rangeDeletion(prefix, false, timestamp, nowSeconds);
      sink.rangeDeletion(prefix, true, NO_TIMESTAMP, NEVER);
    }
  }

  /** Only the static row can have several updates. The last to set a column wins. */
  private void writeUpdates(List<Edit> updates, CellSink sink, long timestamp) {
    Edit first = updates.get(0);
    if (first.clustering().size() < clusteringSize) {
      sink.startStaticRow();
    } else if (first.marker() == RowEditor.NO_MARKER) {
      sink.startRow(first.clustering(), NO_TIMESTAMP, NO_TTL, NEVER, NO_TIMESTAMP, NEVER);
    } else {
      long expiry = first.marker();
      sink.startRow(first.clustering(), timestamp, ttl(expiry), expiry, NO_TIMESTAMP, NEVER);
    }
    Iterable<NewValue> values = first.values();
    if (updates.size() > 1) {
      Map<Column, NewValue> last = new TreeMap<>(Column.CELL_ORDER);
      updates.forEach(edit -> edit.values().forEach(value -> last.put(value.column(), value)));
      values = last.values();
    }
    for (NewValue value : values) {
      writeValue(value, sink, timestamp);
    }
    sink.endRow();
  }

  private void writeValue(NewValue value, CellSink sink, long timestamp) {
    Column column = value.column();
    byte[] bytes = value.bytes();
    cell.timestamp = timestamp;
    cell.ttl = bytes == null ? NO_TTL : ttl(value.expiry());
    cell.expiry = bytes == null ? nowSeconds : value.expiry();
    if (column.type().isMultiCell()) {
      sink.columnDeletion(column, timestamp - 1, nowSeconds);
      if (bytes != null) {
        writeElements(column, bytes, sink);
      }
      return;
    }
    cell.bytes = bytes == null ? cell.bytes : bytes;
    cell.pathLength = -1;
    cell.valueOffset = 0;
    cell.valueLength = bytes == null ? 0 : bytes.length;
    sink.cell(column, cell);
  }

  private void writeElements(Column column, byte[] frozen, CellSink sink) {
    CollectionCells elements = collections.computeIfAbsent(column, CollectionCells::new);
    elements.clear();
    elements.add(frozen, 0, frozen.length, cell.ttl);
    elements.sort();
    Values parts = elements.pathsAndValues();
    cell.bytes = parts.bytes();
    for (int i = 0; i < elements.size(); i++) {
      int path = 2 * elements.get(i);
      cell.pathOffset = parts.offset(path);
      cell.pathLength = parts.length(path);
      cell.valueOffset = parts.offset(path + 1);
      cell.valueLength = parts.length(path + 1);
      sink.cell(column, cell);
    }
  }

  /** A cell that has expired since it was read still needs a TTL, or it would be a tombstone. */
  private int ttl(long expiry) {
    return expiry == NEVER ? NO_TTL : (int) Math.max(1, expiry - nowSeconds);
  }
}
