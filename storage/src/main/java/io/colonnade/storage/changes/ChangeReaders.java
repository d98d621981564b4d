package io.colonnade.storage.changes;

import io.colonnade.storage.files.DifferingFiles;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens both sides of a range in its task.
 *
 * @param schema the later side's definition
 * @param files what narrows two sets of one table's files to the partitions that can differ
 * @param onlyWrites see {@link ChangesTable#ofWrittenRows}
 */
record ChangeReaders(
    TableSchema schema,
    Partitioner partitioner,
    Side earlier,
    Side later,
    @Nullable DifferingFiles files,
    List<Field> fields,
    boolean onlyWrites)
    implements ScanPlan.Readers<BatchReader> {
  /** How one side is read, and the fields that its batches have. */
  record Side(ScanPlan.Readers<BatchReader> readers, List<Field> fields) implements Serializable {}

  /** One range of both sides. A side that has nothing there has no split. */
  record Pair(@Nullable Split earlier, @Nullable Split later) implements Split {
    @Override
    public int bucket() {
      return 0;
    }

    @Override
    public List<String> hosts() {
      return Stream.of(later, earlier)
          .filter(Objects::nonNull)
          .flatMap(split -> split.hosts().stream())
          .distinct()
          .toList();
    }
  }

  @Override
  public BatchReader open(Split split, Counters counters) {
    Split before = ((Pair) split).earlier();
    Split after = ((Pair) split).later();
    if (files != null && before != null && after != null) {
      List<PartitionKey> keys =
          files.touched(earlier.readers(), before, later.readers(), after, counters);
      if (keys != null) {
        before = keys.isEmpty() ? null : DifferingFiles.narrow(before, keys);
        after = keys.isEmpty() ? null : DifferingFiles.narrow(after, keys);
      }
    }
    SideCursor first = open(earlier, before, counters);
    try {
      SideCursor second = open(later, after, counters);
      return new ChangeReader(schema, partitioner, first, second, fields, onlyWrites);
    } catch (RuntimeException e) {
      first.close();
      throw e;
    }
  }

  private SideCursor open(Side side, @Nullable Split split, Counters counters) {
    BatchReader reader = split == null ? null : side.readers().open(split, counters);
    return new SideCursor(reader, side.fields(), schema, partitioner);
  }
}
