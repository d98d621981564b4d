package io.colonnade.storage.backend.cluster.read;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import io.colonnade.storage.backend.cluster.metadata.Ring;
import io.colonnade.storage.backend.cluster.statement.RowRange;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Divides the ring, or a list of keys, into splits whose data lies on few nodes. */
public final class RingSplitter {
  private static final int PREFERRED_HOSTS = 3;

  private final Ring ring;

  RingSplitter(Ring ring) {
    this.ring = ring;
  }

  /** One split for each bucket. */
  List<Split> buckets(int buckets) {
    return IntStream.range(0, buckets)
        .mapToObj(bucket -> ofRanges(ring.cut(TokenRange.bucket(bucket, buckets)), bucket))
        .toList();
  }

  /**
   * Divides the ring into equal shares. Segments are sorted by their replicas first, so that a
   * share has few replicas.
   */
  List<Split> ranges(int count) {
    List<TokenRange> segments = new ArrayList<>(ring.cut(TokenRange.RING));
    segments.sort(comparing(segment -> ring.hostsOf(segment.end()).toString()));
    List<Split> splits = new ArrayList<>();
    List<TokenRange> ranges = new ArrayList<>();
    // Widths are unsigned.
    long room = width(TokenRange.bucket(0, count));
    for (TokenRange segment : segments) {
      for (long start = segment.start(); start != segment.end(); ) {
        long left = segment.end() - start;
        long taken = Long.compareUnsigned(left, room) < 0 ? left : room;
        ranges.add(new TokenRange(start, start + taken));
        start += taken;
        room -= taken;
        if (room == 0) {
          ranges.sort(comparingLong(TokenRange::start));
          splits.add(ofRanges(List.copyOf(ranges), 0));
          ranges.clear();
          room = width(TokenRange.bucket(Math.min(splits.size(), count - 1), count));
        }
      }
    }
    return splits;
  }

  /**
   * Makes one split for each bucket that has keys or, without buckets, up to {@code count} equal
   * splits.
   */
  List<Split> keys(TableSchema schema, List<Values> keys, int buckets, int count) {
    KeyCodec codec = new KeyCodec(schema);
    List<Column> columns = schema.partitionKey();
    List<Key> sorted =
        keys.stream()
            .filter(key -> isKey(columns, key))
            .map(key -> new Key(key, ring.partitioner().key(codec.join(key))))
            .sorted(comparing(key -> buckets > 0 ? "" : ring.hostsOf(key.token()).toString()))
            .toList();
    Map<Integer, List<Key>> groups = new TreeMap<>();
    for (int i = 0; i < sorted.size(); i++) {
      Key key = sorted.get(i);
      int group =
          buckets > 0
              ? TokenRange.bucketOf(key.token(), buckets)
              : (int) ((long) i * count / sorted.size());
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(key);
    }
    List<Split> splits = new ArrayList<>();
    groups.forEach((group, members) -> splits.add(ofKeys(members, buckets > 0 ? group : 0)));
    return splits;
  }

  private record Key(Values values, PartitionKey joined) {
    long token() {
      return joined.token();
    }
  }

  /**
   * Whether a partition can have this key. The server answers an impossible key with an error, not
   * with no rows.
   */
  public static boolean isKey(List<Column> columns, Values key) {
    return KeyCodec.canExist(key)
        && IntStream.range(0, columns.size())
            .allMatch(i -> RowRange.isValue(columns.get(i).type(), key.length(i)));
  }

  private Split ofRanges(List<TokenRange> ranges, int bucket) {
    Map<String, Double> shares = new HashMap<>();
    ranges.forEach(range -> credit(shares, range.end(), range.fraction()));
    return new ClusterSplit(ranges, List.of(), bucket, closest(shares));
  }

  private Split ofKeys(List<Key> keys, int bucket) {
    Map<String, Double> shares = new HashMap<>();
    keys.forEach(key -> credit(shares, key.token(), 1));
    List<Values> values =
        keys.stream().sorted(comparing(Key::joined, ring.partitioner())).map(Key::values).toList();
    return new ClusterSplit(List.of(), values, bucket, closest(shares));
  }

  private void credit(Map<String, Double> shares, long token, double share) {
    ring.hostsOf(token).forEach(host -> shares.merge(host, share, Double::sum));
  }

  private static List<String> closest(Map<String, Double> shares) {
    return shares.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .limit(PREFERRED_HOSTS)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static long width(TokenRange range) {
    return range.end() - range.start();
  }
}
