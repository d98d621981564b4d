package io.colonnade.storage.copy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.List;

/** The part of an existing table that a copy can change. */
public record CopyTarget(TableSnapshot table, CopiedKeys copied, int parallelism) {

  /** Whether it is known to show no row. It may still hold tombstones. */
  public boolean isEmpty() {
    ScanRequest request =
        new ScanRequest(
            List.of(),
            copied.keys(),
            slices(),
            Instant.now(),
            Splitting.into(1),
            ScanRequest.Ends.ALL_ROWS,
            1,
            List.of());
    try {
      ScanPlan<BatchReader> plan = table.plan(request);
      for (Split split : plan.splits()) {
        try (BatchReader reader = plan.readers().open(split, new Counters())) {
          if (reader.next() != null) {
            return false;
          }
        }
      }
      return true;
    } catch (ColonnadeException unreadable) {
      // A role may write a table that it cannot read.
      return false;
    }
  }

  /** Whether it has no files, and so nothing that could hide what is copied. */
  public boolean holdsNothing() {
    return table instanceof FileSnapshot files && files.dataFiles().isEmpty();
  }

  /** A read in so many equal ranges of the ring. */
  ScanRequest inBuckets(int buckets) {
    Splitting splitting = CopiedKeys.inBuckets(parallelism, buckets);
    return new ScanRequest(List.of(), copied.keys(), slices(), Instant.now(), splitting);
  }

  /**
   * Throws unless a table's partitioner is Murmur3, since only then will a back end plan the token
   * field.
   */
  static void requireRingOrder(TableSnapshot table) {
    table.plan(
        new ScanRequest(
            List.of(new Field.Token()), List.of(), Slice.ALL, Instant.now(), Splitting.into(1)));
  }

  void requireUnmasked(List<Column> columns) {
    for (Column column : columns) {
      if (table.maskedColumns().contains(column.name())) {
        throw new ColonnadeException("this role sees column %s masked".formatted(column.name()));
      }
    }
  }

  /** A slice that has no row does not show its partition's static values. */
  private List<Slice> slices() {
    return table.schema().hasStatics() ? Slice.ALL : copied.slices();
  }
}
