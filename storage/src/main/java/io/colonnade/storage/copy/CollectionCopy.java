package io.colonnade.storage.copy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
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
   * Plans the cells to write into a target with the source's primary key.
   *
   * @param completeAt an instant up to which the source has all writes, if one is known. A target
   *     element that is older, and that the source lacks, must have been deleted from the source
   */
  public static ScanPlan<CellReader> plan(
      TableSnapshot source, ScanRequest request, CopyTarget target, @Nullable Instant completeAt) {
    ScanPlan<CellReader> cells = source.planCells(request);
    TableSchema schema = source.schema();
    if (collections(schema).isEmpty() || cells.splits().isEmpty()) {
      return cells;
    }
    ScanPlan<CellReader> present;
    try {
      CopyTarget.requireRingOrder(source);
      present = read(target, schema, cells.splits().size());
    } catch (ColonnadeException unreadable) {
      // A source of files has its tombstones, which is enough for every collection but a list.
      if (source.table().liveId() != null || hasLists(schema)) {
        requireEmpty(target, unreadable);
      }
      return cells;
    }
    if (present.splits().isEmpty()) {
      return cells;
    }
    if (present.guarantees().buckets() == 0) {
      // Without buckets each task reads the target from its start, so there should be few tasks.
      Splitting few = Splitting.into(target.parallelism()).withWholePartitions();
      cells = source.planCells(target.copied().request(request.now(), few));
    }
    ScanPlan.Readers<CellReader> readers = cells.readers();
    CellFilter replacer = replacer(schema, present, completeAt);
    return new ScanPlan<>(
        cells.splits(),
        (split, counters) -> replacer.apply(readers.open(split, counters)),
        cells.guarantees(),
        cells.size());
  }

  /** As {@link #plan}, for rows without tombstones that come in so many buckets. */
  public static CellFilter forRekeyed(
      TableSchema written, int buckets, CopyTarget target, @Nullable Instant completeAt) {
    if (!collections(written).isEmpty()) {
      try {
        return replacer(written, read(target, written, buckets), completeAt);
      } catch (ColonnadeException unreadable) {
        requireEmpty(target, unreadable);
      }
    }
    return cells -> cells;
  }

  public static boolean hasLists(TableSchema schema) {
    return collections(schema).stream().anyMatch(column -> column.type() instanceof CqlType.ListOf);
  }

  private static List<Column> collections(TableSchema schema) {
    return schema.columns().stream().filter(column -> column.type().isMultiCell()).toList();
  }

  /** Files decline buckets if a few partitions hold most of the data, and are then one split. */
  private static ScanPlan<CellReader> read(CopyTarget target, TableSchema written, int buckets) {
    CopyTarget.requireRingOrder(target.table());
    target.requireUnmasked(collections(written));
    return target.table().planLiveCells(target.inBuckets(buckets));
  }

  private static CellFilter replacer(
      TableSchema schema, ScanPlan<CellReader> present, @Nullable Instant completeAt) {
    ScanPlan.Readers<CellReader> readers = present.readers();
    List<Split> splits = List.copyOf(present.splits());
    int buckets = Math.max(1, present.guarantees().buckets());
    long horizon =
        completeAt == null
            ? CellSink.NO_TIMESTAMP
            : TimeUnit.MILLISECONDS.toMicros(completeAt.toEpochMilli() + 1);
    return cells ->
        new CollectionReplacer(
            schema, cells, new TargetCollections(schema, readers, splits, buckets), horizon);
  }

  private static void requireEmpty(CopyTarget target, ColonnadeException unreadable) {
    if (!target.isEmpty()) {
      throw new ColonnadeException(
          ("Cannot copy into %s: it has rows, whose collections would be mixed with the source's."
                  + " Truncate it, or copy into a new table. They cannot be compared: %s")
              .formatted(target.table().table().location(), unreadable.getMessage()),
          unreadable);
    }
  }
}
