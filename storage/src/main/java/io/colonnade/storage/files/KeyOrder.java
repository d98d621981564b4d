package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ShownOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.PartitionIndex;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.table.Counters;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Puts a split's partitions in the order of their keys as users see them, which spares a sort. */
final class KeyOrder {
  /**
   * Each partition costs a seek. Together the seeks may take as long as reading the table, or as
   * reading this many bytes if the table is smaller.
   */
  private static final long NEGLIGIBLE_BYTES = 64 << 20;

  /** This is limited since a task holds all its keys in memory. */
  private static final long MAX_KEYS_PER_SPLIT = 100_000;

  private record Sortable(PartitionKey key, Values values) {}

  private KeyOrder() {}

  static boolean isPossible(TableSchema schema) {
    return schema.partitionKey().stream().allMatch(column -> ShownOrder.isKnown(column.type()));
  }

  static boolean isCheap(List<DataFile> files, long partitions, long bytes, int splits) {
    long seekBytes = files.stream().mapToInt(file -> file.components().seekBytes()).max().orElse(0);
    return partitions * seekBytes <= Math.max(NEGLIGIBLE_BYTES, bytes)
        && partitions / splits <= MAX_KEYS_PER_SPLIT;
  }

  /** Reads every key in a split's range from the indexes. */
  static List<PartitionKey> list(List<SSTable> files, FileSplit split, Counters counters) {
    Set<PartitionKey> keys = new HashSet<>();
    for (SSTable file : files) {
      try (PartitionIndex index = file.openIndex(counters)) {
        index.seek(PartitionKey.before(split.range().start() + 1));
        while (index.next() && index.token() <= split.range().end()) {
          keys.add(new PartitionKey(index.token(), Arrays.copyOf(index.key(), index.keyLength())));
        }
      }
    }
    return List.copyOf(keys);
  }

  static List<PartitionKey> sort(TableSchema schema, List<PartitionKey> keys) {
    KeyCodec codec = new KeyCodec(schema);
    List<Column> columns = schema.partitionKey();
    return keys.stream()
        .map(
            key -> {
              Values values = new Values();
              codec.split(key.bytes(), 0, key.bytes().length, values);
              return new Sortable(key, values);
            })
        .sorted((a, b) -> compare(columns, a.values(), b.values()))
        .map(Sortable::key)
        .toList();
  }

  private static int compare(List<Column> columns, Values a, Values b) {
    for (int i = 0; i < columns.size(); i++) {
      int order =
          ShownOrder.compare(
              columns.get(i).type(),
              Objects.requireNonNull(a.get(i)),
              Objects.requireNonNull(b.get(i)));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
