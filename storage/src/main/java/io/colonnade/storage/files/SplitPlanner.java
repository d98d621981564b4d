package io.colonnade.storage.files;

import io.colonnade.storage.TaskCount;
import io.colonnade.storage.files.Weights.Weight;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.merge.PartitionCutter;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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
  private final FileSet all;
  private final BitSet relevant = new BitSet();
  private final BitSet reached = new BitSet();
  private final List<DataFile> files;
  private final @Nullable List<PartitionKey> keys;
  private final long minSplitBytes;
  private final List<Split> splits = new ArrayList<>();
  private final SizeEstimate size;
  private final Guarantees guarantees;
  private boolean sharesPartitions;
  private List<Integer> lastFiles = List.of();

  SplitPlanner(FileScan scan, ScanRequest request) {
    schema = scan.schema();
    all = scan.files();
    Partitioner partitioner = scan.partitioner();
    this.request = request;
    splitting = request.splitting();
    order = new ClusteringOrder(schema.clustering());
    keys = request.keys() == null ? null : new KeyCodec(schema).onRing(request.keys(), partitioner);
    BitSet candidates = keys == null ? all.overlapping(TokenRange.RING) : all.holding(keys);
    scan.check(candidates);
    candidates.stream().filter(i -> mayMatter(all.files().get(i).outline())).forEach(relevant::set);
    files = all.list(relevant);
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

  static SizeEstimate sizeOf(List<DataFile> files, TableSchema schema) {
    List<Outline> outlines = files.stream().map(DataFile::outline).toList();
    long partitions = outlines.stream().mapToLong(Outline::partitionEstimate).sum();
    long rows = outlines.stream().mapToLong(file -> file.statistics().rows()).sum();
    return new SizeEstimate(
        outlines.stream().mapToLong(Outline::dataLength).sum(),
        schema.clustering().isEmpty() ? partitions : Math.max(rows, partitions),
        partitions);
  }

  /** The files that some split needs, by index. */
  Map<Integer, DataFile> reachedFiles() {
    return all.select(reached);
  }

  boolean ordersKeys() {
    return guarantees.keyOrder();
  }

  <R> ScanPlan<R> plan(ScanPlan.Readers<R> readers) {
    return new ScanPlan<>(List.copyOf(splits), readers, guarantees, size);
  }

  /** A file outside the slices still matters if it has static values or deletes a partition. */
  private boolean mayMatter(Outline file) {
    Slice bounds = file.statistics().clusteringBounds();
    return bounds == null
        || request.slices().equals(Slice.ALL)
        || file.statistics().mayHavePartitionDeletions()
        || file.hasStatics()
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
    return TaskCount.of(bySize, (work + minSplitBytes / 2) / minSplitBytes, tasks);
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
    long spacing = piece / PartitionCutter.PLACES_PER_PIECE;
    List<PartitionCutter.Candidate> candidates =
        files.stream()
            .filter(file -> file.mayHold(key.token()))
            .flatMap(file -> file.sizes().cuts(schema, key, span, spacing).stream())
            .toList();
    return PartitionCutter.cut(order, candidates, piece);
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
    BitSet found = own == null ? all.overlapping(range) : all.holding(own);
    found.and(relevant);
    // Ranges that a source declared may reach beyond the file's keys.
    List<Integer> overlapping =
        found.stream()
            .filter(i -> overlaps(all.files().get(i).outline().tokens(), range))
            .boxed()
            .toList();
    overlapping.forEach(reached::set);
    if (!overlapping.isEmpty()) {
      // Most splits have the same files, and share one list of them.
      lastFiles = overlapping.equals(lastFiles) ? lastFiles : overlapping;
      splits.add(new FileSplit(lastFiles, range, own, slices, bucket));
    }
  }

  private static boolean overlaps(TokenRange a, TokenRange b) {
    return a.start() < b.end() && a.end() > b.start();
  }

  /** The index of the first key whose token is above this one. */
  private static int after(List<PartitionKey> keys, long token) {
    int found =
        Collections.binarySearch(
            keys, PartitionKey.before(token), (key, probe) -> key.token() > probe.token() ? 1 : -1);
    return -found - 1;
  }
}
