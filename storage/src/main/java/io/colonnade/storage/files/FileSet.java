package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's SSTables, which may overlap in any way. Immutable; a file is known by its index. */
public final class FileSet {
  private final List<DataFile> files;
  private @Nullable IntervalIndex index;

  public FileSet(List<DataFile> files) {
    this.files = List.copyOf(files);
  }

  public List<DataFile> files() {
    return files;
  }

  /** The files that may hold a token of a range, in logarithmic time for each that is found. */
  public BitSet overlapping(TokenRange range) {
    BitSet found = new BitSet();
    index().mark(range.start(), range.end(), found);
    return found;
  }

  /** The files that may hold one of the keys. */
  public BitSet holding(List<PartitionKey> keys) {
    IntervalIndex intervals = index();
    BitSet found = new BitSet();
    keys.forEach(key -> intervals.mark(key.token() - 1, key.token(), found));
    return found;
  }

  List<DataFile> list(BitSet chosen) {
    return chosen.stream().mapToObj(files::get).toList();
  }

  /** The part of the set that travels to executors, by index. */
  Map<Integer, DataFile> select(BitSet chosen) {
    return chosen.stream().boxed().collect(Collectors.toMap(Function.identity(), files::get));
  }

  private synchronized IntervalIndex index() {
    if (index == null) {
      Parallel.map(
          files.stream()
              .filter(file -> file.owned() == null && !file.hasRecordedOutline())
              .toList(),
          DataFile::outline);
      index = new IntervalIndex(files.stream().map(DataFile::ranges).toList());
    }
    return index;
  }
}
