package io.colonnade.storage.scan;

import io.colonnade.storage.merge.PartitionCutter;
import io.colonnade.storage.ring.KeyCodec;
import io.colonnade.storage.ring.PartitionKey;
import io.colonnade.storage.ring.Partitioner;
import io.colonnade.storage.ring.TokenRange;
import io.colonnade.storage.scan.Weights.Weight;
import io.colonnade.storage.schema.ClusteringOrder;
import io.colonnade.storage.schema.Position;
import io.colonnade.storage.schema.Slice;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts one request into splits. */
final class SplitPlanner {
  /** Less data than this is not worth a task of its own. */
  private static final long MIN_SPLIT_BYTES = 2 << 20;

  /** What a lookup costs, in bytes of a scan. */
  private static final long SEEK_BYTES = 32 << 10;

  private static final int WEIGHTS_PER_SPLIT = 16;

  private final TableSchema schema;
  private final ScanRequest request;
  private final Splitting splitting;
  private final ClusteringOrder order;
  private final List<SSTable> files;
  private final @Nullable List<PartitionKey> keys;
  private final long minSplitBytes;
  private final List<Split> splits = new ArrayList<>();
  private final SizeEstimate size;
  private final Guarantees guarantees;
  private boolean sharesPartitions;
  private List<Components> lastFiles = List.of();

  SplitPlanner(
      TableSchema schema, Partitioner partitioner, List<SSTable> all, ScanRequest request) {
    this.schema = schema;
    this.request = request;
    splitting = request.splitting();
    order = new ClusteringOrder(schema.clustering());
    files = all.stream().filter(this::mayMatter).toList();
    keys = request.keys() == null ? null : new KeyCodec(schema).onRing(request.keys(), partitioner);
    minSplitBytes = Math.min(MIN_SPLIT_BYTES, splitting.splitBytes());

    SizeEstimate whole = sizeOf(files, schema);
    List<Weight> weights = weigh(whole.bytes());
    long bytes = keys == null ? whole.bytes() : weights.stream().mapToLong(Weight::bytes).sum();
    double share = Math.min(1, (double) bytes / Math.max(1, whole.bytes()));
    size =
        keys == null
            ? whole
            : new SizeEstimate(bytes, (long) Math.ceil(whole.rows() * share), keys.size());

    long heavy = heavyBytes(bytes);
    boolean skewed = weights.stream().anyMatch(w -> w.key() != null && w.bytes() > heavy);
    int buckets = skewed || partitioner != Partitioner.MURMUR3 ? 0 : splitting.buckets();
    if (buckets > 0) {
      for (int bucket = 0; bucket < buckets; bucket++) {
        add(TokenRange.bucket(bucket, buckets), request.slices(), bucket);
      }
    } else {
      cutByWeight(weights, bytes, heavy);
    }
    boolean keyOrder =
        splitting.keyOrder()
            && !sharesPartitions
            && KeyOrder.isPossible(schema)
            && (keys != null
                || KeyOrder.isCheap(files, whole.partitions(), bytes, Math.max(1, splits.size())));
    guarantees = new Guarantees(!sharesPartitions, buckets, keyOrder);
  }

  static SizeEstimate sizeOf(List<SSTable> files, TableSchema schema) {
    long partitions = files.stream().mapToLong(SSTable::partitionEstimate).sum();
    long rows = files.stream().mapToLong(file -> file.statistics().rows()).sum();
    return new SizeEstimate(
        files.stream().mapToLong(SSTable::dataLength).sum(),
        schema.clustering().isEmpty() ? partitions : Math.max(rows, partitions),
        partitions);
  }

  boolean ordersKeys() {
    return guarantees.keyOrder();
  }

  <R> ScanPlan<R> plan(ScanPlan.Readers<R> readers) {
    return new ScanPlan<>(List.copyOf(splits), readers, guarantees, size);
  }

  /** A file outside the slices still matters if it has static values or deletes a partition. */
  private boolean mayMatter(SSTable file) {
    Slice bounds = file.statistics().clusteringBounds();
    return bounds == null
        || request.slices().equals(Slice.ALL)
        || file.statistics().mayHavePartitionDeletions()
        || !file.header().statics().isEmpty()
        || !within(bounds).isEmpty();
  }

  private List<Weight> weigh(long tableBytes) {
    boolean small = tableBytes <= minSplitBytes && splitting.exactSplits() <= 1;
    if (keys != null) {
      return Weights.ofKeys(files, keys, !small);
    }
    long grain = tableBytes / splitCount(tableBytes) / WEIGHTS_PER_SPLIT;
    return small ? List.of() : Weights.ofFiles(files, grain);
  }

  private int splitCount(long bytes) {
    if (splitting.exactSplits() > 0) {
      return splitting.exactSplits();
    }
    long work = bytes + (keys == null ? 0 : keys.size() * SEEK_BYTES);
    long tasks = Math.max(1, splitting.parallelism());
    long bySize = Math.max(1, (bytes + splitting.splitBytes() - 1) / splitting.splitBytes());
    // Whole waves of tasks leave no core idle at the end.
    long waves = (bySize + tasks - 1) / tasks * tasks;
    long worthwhile = Math.max(bySize, (work + minSplitBytes / 2) / minSplitBytes);
    return (int) Math.min(Integer.MAX_VALUE, Math.min(waves, worthwhile));
  }

  /** A partition above this size is shared among tasks, since it would hold the stage up. */
  private long heavyBytes(long bytes) {
    boolean mayShare =
        !splitting.wholePartitions()
            && !schema.clustering().isEmpty()
            && request.ends().first() == ScanRequest.UNLIMITED
            && request.rowsPerSplit() == ScanRequest.UNLIMITED
            // Only a reader of the whole partition can tell that its statics stand alone.
            && !(schema.hasStatics() && request.slices().equals(Slice.ALL));
    int tasks = splitting.exactSplits() > 0 ? splitting.exactSplits() : splitting.parallelism();
    long floor = splitting.exactSplits() > 0 ? 0 : 2 * minSplitBytes;
    long fairShare = bytes / Math.max(1, tasks);
    return mayShare ? Math.max(floor, fairShare + fairShare / 8) : Long.MAX_VALUE;
  }

  private void cutByWeight(List<Weight> weights, long bytes, long heavy) {
    int count = splitCount(bytes);
    long pieceBytes = Math.max(1, bytes / count);
    long seek = keys == null ? 0 : SEEK_BYTES;
    double target = weights.stream().mapToDouble(w -> w.bytes() + seek).sum() / count;
    long start = Long.MIN_VALUE;
    double load = 0;
    for (Weight weight : weights) {
      PartitionKey key = weight.key();
      long token = weight.token();
      List<Position> cuts =
          key == null || weight.bytes() <= heavy ? List.of() : cut(key, pieceBytes);
      if (!cuts.isEmpty()) {
        add(start, token - 1);
        share(token, cuts);
        start = token;
        load = 0;
        continue;
      }
      // A cut falls on whichever side of a weight is nearer to the target.
      double cost = (double) weight.bytes() + seek;
      if (load + cost / 2 > target && token - 1 > start) {
        add(start, token - 1);
        start = token - 1;
        load = Math.max(-target / 2, Math.min(load - target, target / 2));
      }
      load += cost;
    }
    add(start, Long.MAX_VALUE);
  }

  private List<Position> cut(PartitionKey key, long pieceBytes) {
    List<Slice> slices = request.slices();
    Slice span = new Slice(slices.get(0).start(), slices.get(slices.size() - 1).end());
    long piece = splitting.exactSplits() > 0 ? pieceBytes : Math.max(minSplitBytes, pieceBytes / 2);
    return PartitionCutter.cut(schema, files, key, span, piece);
  }

  private void share(long token, List<Position> cuts) {
    sharesPartitions = true;
    Position from = Position.FIRST;
    for (int i = 0; i <= cuts.size(); i++) {
      Position to = i < cuts.size() ? cuts.get(i) : Position.LAST;
      add(new TokenRange(token - 1, token), within(new Slice(from, to)), 0);
      from = to;
    }
  }

  /** The requested slices, clipped to another. */
  private List<Slice> within(Slice limits) {
    List<Slice> clipped = new ArrayList<>();
    for (Slice slice : request.slices()) {
      boolean startsInside = order.compare(slice.start(), limits.start()) > 0;
      boolean endsInside = order.compare(slice.end(), limits.end()) < 0;
      Position start = startsInside ? slice.start() : limits.start();
      Position end = endsInside ? slice.end() : limits.end();
      if (order.compare(start, end) < 0) {
        clipped.add(new Slice(start, end));
      }
    }
    return clipped;
  }

  private void add(long start, long end) {
    if (start < end) {
      add(new TokenRange(start, end), request.slices(), 0);
    }
  }

  /** Adds a split, unless it cannot have rows. */
  private void add(TokenRange range, List<Slice> slices, int bucket) {
    List<PartitionKey> own =
        keys == null
            ? null
            : List.copyOf(keys.subList(after(keys, range.start()), after(keys, range.end())));
    if (slices.isEmpty() || (own != null && own.isEmpty())) {
      return;
    }
    long start = own == null ? range.start() : own.get(0).token() - 1;
    long end = own == null ? range.end() : own.get(own.size() - 1).token();
    List<Components> overlapping =
        files.stream()
            .filter(file -> file.tokens().start() < end && file.tokens().end() > start)
            .map(SSTable::files)
            .toList();
    if (!overlapping.isEmpty()) {
      // Most splits have the same files, and share one list of them.
      lastFiles = overlapping.equals(lastFiles) ? lastFiles : overlapping;
      splits.add(new FileSplit(lastFiles, range, own, slices, bucket));
    }
  }

  /** The index of the first key whose token is above this one. */
  private static int after(List<PartitionKey> keys, long token) {
    int found =
        Collections.binarySearch(
            keys, PartitionKey.before(token), (key, probe) -> key.token() > probe.token() ? 1 : -1);
    return -found - 1;
  }
}
