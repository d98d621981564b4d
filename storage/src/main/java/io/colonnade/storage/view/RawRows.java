package io.colonnade.storage.view;

import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.StoredItem;
import io.colonnade.storage.sstable.decoder.StoredItems;
import io.colonnade.storage.sstable.merge.UnmergedPartitions;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a {@link RawTable}, partition by partition and within each file by file. */
final class RawRows {
  private static final Map<StoredItem.Kind, byte[]> KINDS = new EnumMap<>(StoredItem.Kind.class);

  static {
    for (StoredItem.Kind kind : StoredItem.Kind.values()) {
      KINDS.put(kind, kind.name().toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8));
    }
  }

  private final List<Column> clustering;
  private final boolean readsValue;
  private final UnmergedPartitions partitions;
  private final Function<SSTable, DataFile> files;
  private final RowBatcher rows;
  private final CellText text = new CellText();
  private final Values row = new Values();

  /** The current file's path and node. */
  private final Values origin = new Values();

  private @Nullable StoredItems items;
  private int nextFile;

  RawRows(
      List<Column> clustering,
      boolean readsValue,
      UnmergedPartitions partitions,
      Function<SSTable, DataFile> files,
      RowBatcher rows) {
    this.clustering = clustering;
    this.readsValue = readsValue;
    this.partitions = partitions;
    this.files = files;
    this.rows = rows;
  }

  /** Adds the items of one stored row, or moves on to the next file; false at the end. */
  boolean advance() {
    if (items != null && items.advance()) {
      return true;
    }
    if (nextFile == partitions.fileCount()) {
      if (!partitions.next()) {
        return false;
      }
      rows.startPartition(partitions.key(), partitions.keyLength());
      nextFile = 0;
    }
    SSTable file = partitions.file(nextFile);
    origin.clear();
    SSTableView.addText(origin, file.name());
    SSTableView.addText(origin, files.apply(file).node());
    items = partitions.items(nextFile++, this::add);
    return true;
  }

  private void add(StoredItem item) {
    row.set(item.clustering());
    while (row.size() < clustering.size()) {
      row.addNull();
    }
    row.add(KINDS.get(item.kind()));
    addNameAndValue(item);
    Cell times = item.cell();
    row.addLong(times.timestamp);
    if (times.ttl == CellSink.NO_TTL) {
      row.addNull();
    } else {
      row.addInt(times.ttl);
    }
    addTime(times.ttl != CellSink.NO_TTL, times.expiry);
    addTime(item.kind().isTombstone(), times.expiry);
    row.addAll(origin);
    rows.add(row, null);
  }

  private void addNameAndValue(StoredItem item) {
    Column column = item.column();
    Slice range = item.range();
    if (column == null) {
      row.addNull();
      SSTableView.addText(row, range == null ? null : describe(range));
      return;
    }
    boolean isElement =
        column.type().isMultiCell() && item.kind() != StoredItem.Kind.COLLECTION_TOMBSTONE;
    SSTableView.addText(row, isElement ? CellText.elementName(column, item.cell()) : column.name());
    if (readsValue && item.kind() == StoredItem.Kind.CELL) {
      text.addValue(column, item.cell(), row);
    } else {
      row.addNull();
    }
  }

  private void addTime(boolean exists, long seconds) {
    if (exists) {
      row.addLong(TimeUnit.SECONDS.toMillis(seconds));
    } else {
      row.addNull();
    }
  }

  /** For example {@code from (30) inclusive to (90) exclusive}, in clustering order. */
  private String describe(Slice range) {
    return "from %s to %s"
        .formatted(
            describe(range.start(), !range.start().after(), "the start"),
            describe(range.end(), range.end().after(), "the end"));
  }

  private String describe(Position bound, boolean inclusive, String unbounded) {
    Values prefix = bound.prefix();
    StringJoiner values = new StringJoiner(", ", "(", inclusive ? ") inclusive" : ") exclusive");
    for (int i = 0; i < prefix.size(); i++) {
      values.add(
          ValueText.literal(
              clustering.get(i).type(), prefix.bytes(), prefix.offset(i), prefix.length(i)));
    }
    return values.setEmptyValue(unbounded).toString();
  }
}
