package io.colonnade.storage.view;

import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.Statistics;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** A table's SSTables, one a row. The tasks open them, since a backup may have very many. */
public final class FilesTable extends SSTableView {
  public static final String NAME = "files";

  private static final int FILES_PER_SPLIT = 64;

  private static final List<Column> COLUMNS =
      List.of(
          new Column("file", ScalarType.TEXT, Column.Kind.PARTITION_KEY),
          column("node", ScalarType.TEXT),
          column("version", ScalarType.TEXT),
          column("bytes", ScalarType.BIGINT),
          column("uncompressed_bytes", ScalarType.BIGINT),
          column("partitions", ScalarType.BIGINT),
          column("rows", ScalarType.BIGINT),
          column("min_timestamp", ScalarType.BIGINT),
          column("max_timestamp", ScalarType.BIGINT),
          column("first_token", ScalarType.BIGINT),
          column("last_token", ScalarType.BIGINT));

  /** Some consecutive files of the plan. */
  private record FileRange(int from, int to) implements Split {
    @Override
    public int bucket() {
      return 0;
    }
  }

  public FilesTable(Table stored) {
    super(stored, NAME, COLUMNS);
  }

  @Override
  SizeEstimate resize(SizeEstimate size) {
    return new SizeEstimate(SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN);
  }

  @Override
  ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request) {
    Set<Values> keys = request.keys() == null ? null : Set.copyOf(request.keys());
    List<DataFile> files =
        files(pinned).dataFiles().stream()
            .filter(file -> keys == null || keys.contains(Values.of(key(file))))
            .toList();
    List<Split> splits = new ArrayList<>();
    for (int from = 0; from < files.size(); from += FILES_PER_SPLIT) {
      splits.add(new FileRange(from, Math.min(files.size(), from + FILES_PER_SPLIT)));
    }
    TableSchema shown = schema();
    List<Field> fields = List.copyOf(request.fields());
    return new ScanPlan<>(
        splits,
        (split, counters) -> {
          FileRange range = (FileRange) split;
          Iterator<DataFile> remaining = files.subList(range.from(), range.to()).iterator();
          RowBatcher rows = new RowBatcher(shown, fields, 0);
          return rows.reader(
              () -> {
                addRow(remaining.next(), rows);
                return remaining.hasNext();
              },
              () -> {});
        },
        new Guarantees(true, 0, false),
        new SizeEstimate(SizeEstimate.UNKNOWN, files.size(), files.size()));
  }

  private static void addRow(DataFile file, RowBatcher rows) {
    Components components = file.components();
    Outline outline = Outline.of(SSTable.open(components));
    Statistics statistics = outline.statistics();
    Values row = new Values();
    addText(row, file.node());
    addText(row, components.version().toString());
    row.addLong(
        Arrays.stream(Component.values())
            .filter(components::has)
            .mapToLong(components::length)
            .sum());
    row.addLong(outline.dataLength());
    row.addLong(statistics.partitions());
    row.addLong(statistics.rows());
    row.addLong(statistics.minTimestamp());
    row.addLong(statistics.maxTimestamp());
    // The tokens of other partitioners do not fit in a long.
    if (outline.partitioner() == Partitioner.MURMUR3) {
      row.addLong(outline.tokens().start() + 1);
      row.addLong(outline.tokens().end());
    } else {
      row.addNull();
      row.addNull();
    }
    byte[] key = key(file);
    rows.startPartition(key, key.length);
    rows.add(row, null);
  }

  private static byte[] key(DataFile file) {
    return file.components().name().getBytes(StandardCharsets.UTF_8);
  }

  private static Column column(String name, ScalarType type) {
    return new Column(name, type, Column.Kind.REGULAR);
  }
}
