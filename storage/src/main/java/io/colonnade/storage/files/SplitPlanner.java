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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Cuts one request into splits. */
final class SplitPlanner {
  /** Less data than this is not worth a task of its own. */
  private static final long MIN_SPLIT_BYTES = 2 << 20;

  /** What a lookup costs, in bytes of a scan. */
  private static final long SEEK_BYTES = 32 << 10;

  private static final int WEIGHTS_PER_SPLIT = 16;

  /** Lookups in a large ring are spread over tasks until each has about this many files. */
  private static final int FILES_PER_LOOKUP_SPLIT = 512;

  private final TableSchema schema;
  private final Partitioner partitioner;
  private final ScanRequest request;
  private final Splitting splitting;
  private final ClusteringOrder order;
  private final SliceFilter sliceFilter;
  private final FileSet all;
  private final boolean sampled;
  private final BitSet relevant;
  private final BitSet reached = new BitSet();
  private final List<DataFile> files;
  private final @Nullable List<PartitionKey> keys;
  private final long minSplitBytes;
  private final long splitBytes;
  private final List<Split> splits = new ArrayList<>();
  private final SizeEstimate size;
  private final Guarantees guarantees;
  private boolean sharesPartitions;
  private BitSet lastFiles = new BitSet();

  SplitPlanner(FileScan scan, ScanRequest request) {
    schema = scan.schema();
    all = scan.files();
    partitioner = scan.partitioner();
    this.request = request;
    splitting = request.splitting();
    order = new ClusteringOrder(schema.clustering());
    sliceFilter = new SliceFilter(order, request.slices());
    keys = request.keys() == null ? null : new KeyCodec(schema).onRing(request.keys(), partitioner);
    relevant = keys == null ? all.overlapping(TokenRange.RING) : all.holding(keys);
    Survey survey = scan.survey(relevant);
    sampled = survey.isSampled();
    keepOpened(relevant, sliceFilter::mayMatter);
    files = all.list(relevant);
    minSplitBytes = Math.min(MIN_SPLIT_BYTES, splitting.splitBytes());
    splitBytes = grownSplitBytes();

    SizeEstimate whole = survey.sizeOf(files);
    List<Weight> weights = weigh(whole);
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
    } else if (sampled && keys == null) {
      new RingDensity(all).cut(splitCount(bytes)).forEach(range -> add(range, request.slices(), 0));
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

  <R> ScanPlan<R> plan(FileScan.SourceReaders<R> readers) {
    ShippedFiles shipped = new ShippedFiles(all, reached);
    return new ScanPlan<>(
        List.copyOf(splits),
        new SplitReaders<>(schema, partitioner, shipped, sampled, guarantees.keyOrder(), readers),
        guarantees,
        size);
  }

  /** Drops the files whose outlines fail a test. Those of a sampled plan are left to the tasks. */
  private void keepOpened(BitSet chosen, Predicate<Outline> test) {
    for (int i = chosen.nextSetBit(0); i >= 0 && !sampled; i = chosen.nextSetBit(i + 1)) {
      chosen.set(i, test.test(all.files().get(i).outline()));
    }
  }

  /**
   * A split pays for a seek in each of its files, so it grows until each file's part takes about as
   * long to read. A size that the user has lowered stays.
   */
  private long grownSplitBytes() {
    if (keys != null || files.isEmpty() || splitting.splitBytes() < Splitting.DEFAULT_SPLIT_BYTES) {
      return splitting.splitBytes();
    }
    double overlap = all.meanOverlap() * files.size() / all.files().size();
    long seek = files.get(0).components().seekBytes();
    return Math.max(splitting.splitBytes(), (long) (overlap * seek));
  }

  private List<Weight> weigh(SizeEstimate whole) {
    long tableBytes = whole.bytes();
    if (sampled) {
      // Any replica's files may each hold a partition of the mean size.
      long each =
          (long) Math.ceil(all.meanOverlap() * tableBytes / Math.max(1, whole.partitions()));
      return keys == null ? List.of() : Weights.even(keys, Math.max(1, each));
    }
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
    long needed = Math.max(1, (bytes + splitBytes - 1) / splitBytes);
    if (sampled && keys != null) {
      needed = Math.max(needed, Math.min(keys.size(), files.size() / FILES_PER_LOOKUP_SPLIT));
    }
    return TaskCount.of(needed, (work + minSplitBytes / 2) / minSplitBytes, tasks);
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
      add(new TokenRange(token - 1, token), sliceFilter.within(new Slice(from, to)), 0);
      from = to;
    }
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
    keepOpened(found, outline -> outline.tokens().overlaps(range));
    if (!found.isEmpty()) {
      reached.or(found);
      // Most splits have the same files as the one before, and share one set of them.
      lastFiles = found.equals(lastFiles) ? lastFiles : found;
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
