package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's SSTables, which may overlap in any way. Immutable; a file is known by its index. */
public final class FileSet {
  /** Files with the same ranges, such as those of one node, which the index holds once. */
  record Group(List<TokenRange> ranges, List<Integer> files) {
    /** The share of the ring that the ranges cover. */
    double fraction() {
      return ranges.stream().mapToDouble(TokenRange::fraction).sum();
    }
  }

  private record Index(List<Group> groups, IntervalIndex intervals) {}

  private final List<DataFile> files;
  private @Nullable Index index;

  public FileSet(List<DataFile> files) {
    this.files = List.copyOf(files);
  }

  public List<DataFile> files() {
    return files;
  }

  /** The files that may hold a token of a range, in logarithmic time for each that is found. */
  public BitSet overlapping(TokenRange range) {
    BitSet groups = new BitSet();
    index().intervals().mark(range.start(), range.end(), groups);
    return filesOf(groups);
  }

  /** The files that may hold one of the keys. */
  public BitSet holding(List<PartitionKey> keys) {
    IntervalIndex intervals = index().intervals();
    BitSet groups = new BitSet();
    keys.forEach(key -> intervals.mark(key.token() - 1, key.token(), groups));
    return filesOf(groups);
  }

  List<Group> groups() {
    return index().groups();
  }

  /** How many files may hold a token, on average over the ring. */
  double meanOverlap() {
    return groups().stream().mapToDouble(group -> group.fraction() * group.files().size()).sum();
  }

  List<DataFile> list(BitSet chosen) {
    return chosen.stream().mapToObj(files::get).toList();
  }

  private BitSet filesOf(BitSet chosenGroups) {
    List<Group> groups = groups();
    BitSet found = new BitSet();
    chosenGroups.stream().forEach(group -> groups.get(group).files().forEach(found::set));
    return found;
  }

  @SuppressWarnings("IdentityHashMapUsage") // Hashing a node's ranges for each file would be slow.
  private synchronized Index index() {
    if (index == null) {
      Parallel.map(files.stream().filter(file -> !file.isPlaced()).toList(), DataFile::outline);
      IdentityHashMap<List<TokenRange>, Group> byRanges = new IdentityHashMap<>();
      List<Group> groups = new ArrayList<>();
      for (int file = 0; file < files.size(); file++) {
        List<TokenRange> ranges = files.get(file).ranges();
        Group group = byRanges.computeIfAbsent(ranges, key -> new Group(key, new ArrayList<>()));
        if (group.files().isEmpty()) {
          groups.add(group);
        }
        group.files().add(file);
      }
      index = new Index(groups, new IntervalIndex(groups.stream().map(Group::ranges).toList()));
    }
    return index;
  }
}
