package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells which partitions can differ between two sets of one table's files. A partition that lies
 * only in files that both sets have, with no cell expiring between their instants, reads the same
 * in both. This takes the splits and readers of {@link RangePlanner}.
 */
public final class DifferingFiles implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A task holds the keys in memory, and more lookups than this take longer than a scan. */
  private static final long MAX_KEYS_PER_SPLIT = 100_000;

  /** A server's snapshots are hard links to the files of the table's folder. */
  private static final Pattern SNAPSHOT_FOLDER = Pattern.compile("/snapshots/[^/]+(?=/[^/]+$)");

  private final BitSet onlyEarlier = new BitSet();
  private final BitSet onlyLater = new BitSet();

  /** Shared files that may hold expiring cells, by their indexes in the later set. */
  private final BitSet expiring = new BitSet();

  private final long fromSecond;
  private final long toSecond;

  /** The two sets must be read under definitions that show a shared file alike. */
  public DifferingFiles(FileSet earlier, Instant then, FileSet later, Instant now) {
    fromSecond = Math.min(then.getEpochSecond(), now.getEpochSecond());
    toSecond = Math.max(then.getEpochSecond(), now.getEpochSecond());
    Map<String, Integer> known = new HashMap<>();
    for (int i = 0; i < earlier.files().size(); i++) {
      known.put(identity(earlier.files().get(i)), i);
      onlyEarlier.set(i);
    }
    for (int i = 0; i < later.files().size(); i++) {
      DataFile file = later.files().get(i);
      Integer twin = known.remove(identity(file));
      if (twin == null || !ownsAlike(earlier.files().get(twin).owned(), file.owned())) {
        onlyLater.set(i);
        continue;
      }
      onlyEarlier.clear(twin);
      boolean permanent = file.hasRecordedOutline() && file.outline().statistics().onlyLiveCells();
      expiring.set(i, fromSecond < toSecond && !permanent);
    }
  }

  /** Whether two splits of one range can give different rows. */
  public boolean mayDiffer(Split earlier, Split later) {
    BitSet files = ((FileSplit) later).files();
    return ((FileSplit) earlier).files().intersects(onlyEarlier)
        || files.intersects(onlyLater)
        || files.intersects(expiring);
  }

  /**
   * In a task, lists the partitions of a range that can differ, in ring order and from the indexes
   * alone. Null if the splits are better read as they are.
   */
  public @Nullable List<PartitionKey> touched(
      ScanPlan.Readers<?> earlierReaders,
      Split earlierSplit,
      ScanPlan.Readers<?> laterReaders,
      Split laterSplit,
      Counters counters) {
    FileSplit earlier = (FileSplit) earlierSplit;
    FileSplit later = (FileSplit) laterSplit;
    if (later.keys() != null) {
      return null;
    }
    List<SSTable> suspects = new ArrayList<>(open(laterReaders, later, onlyLater));
    open(laterReaders, later, expiring).stream()
        .filter(file -> file.mayExpire(fromSecond, toSecond))
        .forEach(suspects::add);
    if (suspects.size() == later.files().cardinality()) {
      return null;
    }
    suspects.addAll(open(earlierReaders, earlier, onlyEarlier));
    suspects.removeIf(file -> !file.tokens().overlaps(later.range()));
    if (suspects.stream().mapToDouble(file -> partitions(file, later.range())).sum()
        > MAX_KEYS_PER_SPLIT) {
      return null;
    }
    return KeyOrder.list(suspects, later, counters).stream()
        .sorted(((SplitReaders<?>) laterReaders).partitioner())
        .toList();
  }

  /** A split that reads only some of its partitions. */
  public static Split narrow(Split whole, List<PartitionKey> keys) {
    FileSplit split = (FileSplit) whole;
    return new FileSplit(split.files(), split.range(), keys, split.slices(), split.bucket());
  }

  private static List<SSTable> open(ScanPlan.Readers<?> readers, FileSplit split, BitSet chosen) {
    ShippedFiles files = ((SplitReaders<?>) readers).files();
    return Parallel.map(
        split.files().stream().filter(chosen::get).mapToObj(files::get).toList(),
        file -> SSTable.open(file.components()));
  }

  /** About how many of a file's partitions lie in a range. Only hashes spread them evenly. */
  private static double partitions(SSTable file, TokenRange range) {
    double share =
        file.partitioner() == Partitioner.BYTE_ORDERED
                || range.fraction() >= file.tokens().fraction()
            ? 1
            : range.fraction() / file.tokens().fraction();
    return share * file.partitionEstimate();
  }

  /** It includes the size and the time of change of each component, which links share. */
  private static String identity(DataFile file) {
    String name = file.components().name();
    return file.components().identity().replace(name, SNAPSHOT_FOLDER.matcher(name).replaceAll(""));
  }

  /** Only Murmur3's tokens are whole, so equal ranges of other tokens prove nothing. */
  private static boolean ownsAlike(@Nullable OwnedRanges a, @Nullable OwnedRanges b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.partitioner() == Partitioner.MURMUR3 && a.tokens().equals(b.tokens());
  }
}
