package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.FileLayout;
import io.colonnade.storage.sstable.decoder.OpenFile;
import io.colonnade.storage.sstable.decoder.Projection;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The merged partitions of a source, one after another, with the files that they need open. */
final class MergedPartitions implements AutoCloseable {
  private static final long READ_AHEAD_BYTES = 128 << 20;

  private final TableSchema schema;
  private final ColumnSlots slots;
  private final ClusteringOrder order;
  private final Projection projection;
  private final Counters counters;
  private final List<OpenFile> opened = new ArrayList<>();
  private final PartitionMerger merger;
  private final PartitionWalk walk;

  MergedPartitions(
      MergeSource source, List<Field> fields, long now, boolean seeks, Counters counters) {
    schema = source.schema();
    slots = new ColumnSlots(schema);
    order = new ClusteringOrder(schema.clustering());
    projection = new Projection(schema, slots, fields, now);
    this.counters = counters;
    // To a reader of raw cells nothing has expired yet.
    merger =
        new PartitionMerger(slots, order, source.files().size(), now == Projection.RAW ? 0 : now);
    List<PartitionKey> keys = source.keys();
    boolean readsEveryRow = !seeks && source.slices().equals(Slice.ALL);
    walk =
        keys == null
            ? new RangeWalk(source, readsEveryRow, this::cursor)
            : new KeyWalk(source, keys, this::cursor);
  }

  ColumnSlots slots() {
    return slots;
  }

  ClusteringOrder order() {
    return order;
  }

  Projection projection() {
    return projection;
  }

  /** The current partition. */
  PartitionMerger merger() {
    return merger;
  }

  boolean next() {
    if (!walk.next(merger)) {
      return false;
    }
    counters.add(Counters.Kind.PARTITIONS_READ, 1);
    merger.start();
    return true;
  }

  String describeKey() {
    FileCursor file = merger.file(0);
    return new KeyCodec(schema).describe(file.key(), 0, file.keyLength());
  }

  /** Names the files that a bad value in the current partition may have come from. */
  ColonnadeException damaged(MalformedValueException cause) {
    StringJoiner names = new StringJoiner(" or ");
    for (int i = 0; i < merger.fileCount(); i++) {
      names.add(merger.file(i).sstable().name());
    }
    return new ColonnadeException(
        "Cannot read the partition %s of %s: %s"
            .formatted(describeKey(), names, cause.getMessage()),
        cause);
  }

  @Override
  public void close() {
    opened.forEach(OpenFile::close);
  }

  /** Files that are open at the same time share the memory for reading ahead. */
  private FileCursor cursor(SSTable sstable, int mostOpen) {
    FileLayout layout = new FileLayout(schema, slots, sstable.header(schema));
    OpenFile file = new OpenFile(sstable, READ_AHEAD_BYTES / mostOpen, counters);
    opened.add(file);
    return new FileCursor(file, layout, projection, order);
  }
}
