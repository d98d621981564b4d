package io.colonnade.storage.copy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Plans a copy after which each copied collection or unfrozen user type equals the source's. */
public final class CollectionCopy {
  private CollectionCopy() {}

  /**
   * Plans the cells to write into {@code target}.
   *
   * @param completeAt an instant up to which the source has all writes, if one is known. A target
   *     element that is older, and that the source lacks, must have been deleted from the source
   */
  public static ScanPlan<CellReader> plan(
      TableSnapshot source,
      ScanRequest request,
      TableSnapshot target,
      @Nullable Instant completeAt) {
    ScanPlan<CellReader> cells = source.planCells(request);
    TableSchema schema = source.schema();
    List<Column> columns = schema.columns().stream().filter(c -> c.type().isMultiCell()).toList();
    if (columns.isEmpty() || cells.splits().isEmpty()) {
      return cells;
    }
    ScanPlan<CellReader> present;
    try {
      requireRingOrder(source);
      requireRingOrder(target);
      requireUnmasked(target, columns);
      present = inBuckets(target, request.splitting().parallelism(), cells.splits().size());
    } catch (ColonnadeException unreadable) {
      // A source of files has its tombstones, which is enough for every collection but a list.
      boolean merges =
          source.table().liveId() == null
              && columns.stream().noneMatch(column -> column.type() instanceof CqlType.ListOf);
      if (merges || isEmpty(target)) {
        return cells;
      }
      throw new ColonnadeException(
          ("Cannot copy into %s: it has rows, whose collections would be mixed with the source's."
                  + " Truncate it, or copy into a new table. They cannot be compared: %s")
              .formatted(target.table().location(), unreadable.getMessage()),
          unreadable);
    }
    if (present.splits().isEmpty()) {
      return cells;
    }
    int buckets = Math.max(1, present.guarantees().buckets());
    if (present.guarantees().buckets() == 0) {
      // Without buckets each task reads the target from its start, so there should be few tasks.
      Splitting few = Splitting.into(request.splitting().parallelism()).withWholePartitions();
      cells = source.planCells(ScanRequest.allRows(request.now(), few));
    }
    ScanPlan.Readers<CellReader> sourceReaders = cells.readers();
    ScanPlan.Readers<CellReader> targetReaders = present.readers();
    List<Split> targetSplits = List.copyOf(present.splits());
    long horizon =
        completeAt == null
            ? CellSink.NO_TIMESTAMP
            : TimeUnit.MILLISECONDS.toMicros(completeAt.toEpochMilli() + 1);
    return new ScanPlan<>(
        cells.splits(),
        (split, counters) ->
            new CollectionReplacer(
                schema,
                sourceReaders.open(split, counters),
                new TargetCollections(schema, targetReaders, targetSplits, buckets),
                horizon),
        cells.guarantees(),
        cells.size());
  }

  /**
   * Plans the read of the target. Files decline buckets if a few partitions hold most of the data,
   * and are then read as one split.
   */
  private static ScanPlan<CellReader> inBuckets(TableSnapshot table, int parallelism, int count) {
    Splitting buckets =
        new Splitting(parallelism, Splitting.DEFAULT_SPLIT_BYTES, 1, count, false, true);
    return table.planLiveCells(ScanRequest.allRows(Instant.now(), buckets));
  }

  /**
   * Throws unless the partitioner is Murmur3, since only then will a back end plan the token field.
   */
  private static void requireRingOrder(TableSnapshot table) {
    table.plan(
        new ScanRequest(
            List.of(new Field.Token()), List.of(), Slice.ALL, Instant.now(), Splitting.into(1)));
  }

  private static void requireUnmasked(TableSnapshot table, List<Column> columns) {
    for (Column column : columns) {
      if (table.maskedColumns().contains(column.name())) {
        throw new ColonnadeException("this role sees column %s masked".formatted(column.name()));
      }
    }
  }

  private static boolean isEmpty(TableSnapshot table) {
    ScanPlan<BatchReader> plan = table.plan(ScanRequest.allRows(Instant.now(), Splitting.into(1)));
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        if (reader.next() != null) {
          return false;
        }
      }
    }
    return true;
  }
}
