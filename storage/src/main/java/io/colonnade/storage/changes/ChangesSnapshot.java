package io.colonnade.storage.changes;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.DifferingFiles;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.files.RangePlanner;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The changes from one pinned state to another. The earlier one is judged at {@code then}, and the
 * later one at a request's instant, which by default is {@code ttlInstant}.
 */
record ChangesSnapshot(
    ChangesTable table,
    TableSnapshot earlier,
    Instant then,
    TableSnapshot later,
    Instant ttlInstant)
    implements TableSnapshot {
  /** A cluster's sizes are rough, so each core gets several ranges. */
  private static final int CLUSTER_SPLITS_PER_CORE = 4;

  private static final int MAX_CLUSTER_SPLITS = 100_000;

  private static final SizeEstimate UNKNOWN_SIZE =
      new SizeEstimate(SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN);

  @Override
  public boolean isStale() {
    return later.isStale();
  }

  @Override
  public BooleanSupplier staleness() {
    return later.staleness();
  }

  @Override
  public SizeEstimate size() {
    return UNKNOWN_SIZE;
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    Partitioner partitioner = partitioner();
    requireFields(request.fields(), partitioner);
    TableSchema schema = table.stored().schema();
    List<Column> compared = ComparedColumns.of(schema);
    Splitting splitting = splitting(request.splitting());
    ScanRequest before = side(request, earlier.schema(), compared, then, splitting);
    ScanRequest after = side(request, later.schema(), compared, request.now(), splitting);

    List<TokenRange> ranges;
    DifferingFiles differing = null;
    if (earlier instanceof FileSnapshot a && later instanceof FileSnapshot b) {
      ranges =
          a.size().bytes() > b.size().bytes()
              ? RangePlanner.cut(a.files(), before)
              : RangePlanner.cut(b.files(), after);
      if (ComparedColumns.showFilesAlike(a.schema(), b.schema())) {
        differing = new DifferingFiles(a.files().files(), then, b.files().files(), request.now());
      }
    } else {
      ranges = buckets(splitting.buckets());
    }
    ScanPlan<BatchReader> first = plan(earlier, before, ranges);
    ScanPlan<BatchReader> second = plan(later, after, ranges);
    return new ScanPlan<>(
        pair(first.splits(), second.splits(), ranges.size(), differing),
        new ChangeReaders(
            schema,
            partitioner,
            new ChangeReaders.Side(first.readers(), before.fields()),
            new ChangeReaders.Side(second.readers(), after.fields()),
            differing,
            List.copyOf(request.fields()),
            table.showsOnlyWrites()),
        new Guarantees(true, 0, false),
        UNKNOWN_SIZE);
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    throw new UnsupportedOperationException("Raw cells are read from the stored table");
  }

  private void requireFields(List<Field> fields, Partitioner partitioner) {
    String name = table.schema().qualifiedName();
    for (Field field : fields) {
      if (field instanceof Field.Token) {
        partitioner.requireShownTokens(name);
      } else if (!(field instanceof Field.Value)) {
        throw new ColonnadeException(
            "The changes of %s have no %s; read it from the table".formatted(name, field.name()));
      }
    }
  }

  /** Files can be cut anywhere, but a cluster lines up with another table only in buckets. */
  private Splitting splitting(Splitting requested) {
    long buckets = 0;
    if (!(earlier instanceof FileSnapshot && later instanceof FileSnapshot)) {
      long bytes = Math.max(earlier.size().bytes(), later.size().bytes());
      long least = Math.max(1, (long) CLUSTER_SPLITS_PER_CORE * requested.parallelism());
      buckets =
          requested.exactSplits() > 0
              ? requested.exactSplits()
              : Math.min(MAX_CLUSTER_SPLITS, Math.max(least, bytes / requested.splitBytes()));
    }
    return new Splitting(
        requested.parallelism(),
        requested.splitBytes(),
        requested.exactSplits(),
        (int) buckets,
        false,
        true);
  }

  /** Every column is read whatever was selected, since any of them can make an update. */
  private static ScanRequest side(
      ScanRequest asked, TableSchema side, List<Column> compared, Instant now, Splitting cut) {
    return new ScanRequest(
        ComparedColumns.fields(side, compared), asked.keys(), asked.slices(), now, cut);
  }

  static List<TokenRange> buckets(int count) {
    return IntStream.range(0, count).mapToObj(i -> TokenRange.bucket(i, count)).toList();
  }

  /** A split for each range that may have rows. For a cluster the ranges must be buckets. */
  static ScanPlan<BatchReader> plan(
      TableSnapshot side, ScanRequest request, List<TokenRange> ranges) {
    if (side instanceof FileSnapshot files) {
      return RangePlanner.plan(files.files(), request, ranges);
    }
    ScanPlan<BatchReader> plan = side.plan(request);
    if (plan.guarantees().buckets() != ranges.size()) {
      throw new ColonnadeException(
          "Cannot compare %s: a live cluster must use Murmur3Partitioner for that. Compare a snapshot of it"
              .formatted(side.table().location()));
    }
    return plan;
  }

  private static List<Split> pair(
      List<Split> first, List<Split> second, int ranges, @Nullable DifferingFiles differing) {
    Map<Integer, Split> before = new HashMap<>();
    Map<Integer, Split> after = new HashMap<>();
    first.forEach(split -> before.put(split.bucket(), split));
    second.forEach(split -> after.put(split.bucket(), split));
    List<Split> pairs = new ArrayList<>();
    for (int range = 0; range < ranges; range++) {
      Split a = before.get(range);
      Split b = after.get(range);
      boolean mayDiffer =
          (a == null || b == null)
              ? (a != null || b != null)
              : (differing == null || differing.mayDiffer(a, b));
      if (mayDiffer) {
        pairs.add(new ChangeReaders.Pair(a, b));
      }
    }
    return pairs;
  }

  private Partitioner partitioner() {
    Partitioner a = partitionerOf(earlier);
    Partitioner b = partitionerOf(later);
    if (a != null && b != null && a != b) {
      throw new ColonnadeException(
          "Cannot compare %s with %s: their rows are in the orders of %s and of %s. Copy each into a store, and compare those"
              .formatted(
                  earlier.table().location(),
                  later.table().location(),
                  a.className(),
                  b.className()));
    }
    return b != null ? b : a != null ? a : Partitioner.MURMUR3;
  }

  /** A cluster with another partitioner is refused when it declines to give buckets. */
  private static @Nullable Partitioner partitionerOf(TableSnapshot side) {
    return side instanceof FileSnapshot files
        ? RangePlanner.partitioner(files.files())
        : Partitioner.MURMUR3;
  }
}
