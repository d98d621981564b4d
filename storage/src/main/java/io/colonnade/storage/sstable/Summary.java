package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sample of the keys of Index.db, with their positions in it. Summary.db is used if its first and
 * last keys match the index. Otherwise the whole index is read, and its first and last entries are
 * checked against Data.db.
 */
final class Summary {
  private static final int INTERVAL = 128;

  private final Partitioner partitioner;
  private final Values keys = new Values();
  private final Samples positions = new Samples();
  private @Nullable KeyRange range;

  private Summary(Partitioner partitioner) {
    this.partitioner = partitioner;
  }

  static Summary of(SSTable sstable) {
    Summary stored = sstable.files().has(Component.SUMMARY) ? readIfSound(sstable) : null;
    return stored != null ? stored : rebuild(sstable);
  }

  KeyRange range() {
    return Objects.requireNonNull(range);
  }

  int size() {
    return positions.size();
  }

  long token(int sample) {
    return positions.token(sample);
  }

  long position(int sample) {
    return positions.position(sample);
  }

  /** The last sample at or before a key, or -1. */
  int floor(PartitionKey key) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(middle, key) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  private int compare(int sample, PartitionKey key) {
    return token(sample) != key.token()
        ? Long.compare(token(sample), key.token())
        : partitioner.compare(
            new PartitionKey(key.token(), Objects.requireNonNull(keys.get(sample))), key);
  }

  private void add(PartitionKey key, long position) {
    keys.add(key.bytes());
    positions.add(key.token(), position);
  }

  private static @Nullable Summary readIfSound(SSTable sstable) {
    Summary summary = new Summary(sstable.partitioner());
    try (FileInput in = new FileInput(sstable.files(), Component.SUMMARY);
        BigIndex index = new BigIndex(sstable, summary, new Counters())) {
      summary.read(in, sstable.files().length(Component.INDEX));
      if (!index.next() || !keyOf(index).equals(summary.range().first())) {
        return null;
      }
      index.seek(summary.range().last());
      return index.next() && keyOf(index).equals(summary.range().last()) && !index.next()
          ? summary
          : null;
    } catch (ColonnadeException e) {
      // If the fault is the index's, the rebuild meets it again and reports it.
      return null;
    }
  }

  /**
   * An int32 interval and count, an int64 size, two int32 of sampling, then little-endian offsets
   * and entries (a key and a little-endian position), then the first and last key with int32
   * lengths.
   */
  private void read(FileInput in, long indexLength) {
    in.skip(Integer.BYTES);
    int count = in.readInt();
    long size = in.readLong();
    in.skip(2L * Integer.BYTES);
    in.require(size);
    in.require((long) count * (Integer.BYTES + Long.BYTES));
    long[] offsets = new long[count + 1];
    for (int i = 0; i < count; i++) {
      offsets[i] = Integer.reverseBytes(in.readInt());
    }
    offsets[count] = size;
    for (int i = 0; i < count; i++) {
      PartitionKey key = readKey(in, offsets[i + 1] - offsets[i] - Long.BYTES);
      long position = Long.reverseBytes(in.readLong());
      boolean ascends =
          i == 0 ? position >= 0 : position > position(i - 1) && compare(i - 1, key) < 0;
      if (!ascends || position >= indexLength) {
        throw in.damaged("its entries are out of order");
      }
      add(key, position);
    }
    range = new KeyRange(readKey(in, in.readInt()), readKey(in, in.readInt()));
  }

  private PartitionKey readKey(ByteInput in, long length) {
    if (length <= 0 || length > KeyCodec.MAX_BYTES) {
      throw in.damaged("a key has " + length + " bytes");
    }
    return partitioner.key(in.readBytes((int) length));
  }

  private static Summary rebuild(SSTable sstable) {
    Summary summary = new Summary(sstable.partitioner());
    try (BigIndex index = new BigIndex(sstable, summary, new Counters())) {
      index.seek(PartitionKey.before(Long.MIN_VALUE));
      PartitionKey first = keyOf(index);
      Values last = new Values();
      long lastPosition = 0;
      for (long entry = 0; index.next(); entry++) {
        if (entry % INTERVAL == 0) {
          summary.add(keyOf(index), index.entryStart());
        }
        last.clear();
        last.add(index.key(), 0, index.keyLength());
        lastPosition = index.position();
      }
      if (!index.data.hasKeyAt(lastPosition, last.bytes(), last.length(0))
          || index.data.endOfPartition(lastPosition) != sstable.dataLength()) {
        throw index.data.damaged("they end with different partitions");
      }
      summary.range =
          new KeyRange(first, summary.partitioner.key(Objects.requireNonNull(last.get(0))));
    }
    return summary;
  }

  private static PartitionKey keyOf(PartitionIndex index) {
    return new PartitionKey(index.token(), Arrays.copyOf(index.key(), index.keyLength()));
  }
}
