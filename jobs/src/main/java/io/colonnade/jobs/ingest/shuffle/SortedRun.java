package io.colonnade.jobs.ingest.shuffle;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import scala.Tuple2;

/**
 * The readings of a stretch of the input, each pet's in time order and without duplicates. Spark
 * stores or shuffles them as one array, however many pets there are.
 *
 * @param position greater for a run from later in the input
 * @param bytes little-endian longs, which Java would serialize one at a time. For each pet: its
 *     token, the halves of its UUID, the number of its readings, and the readings as a {@link
 *     Series} packs them
 * @param duplicates how many readings were dropped
 * @param originalIds the ids, as the input has them, of those pets whose ids are no UUIDs
 */
@DefaultSerializer(JavaSerializer.class)
public record SortedRun(long position, byte[] bytes, int duplicates, List<String> originalIds)
    implements Serializable {
  private static final int TOKEN = 0;
  private static final int HIGH = 1;
  private static final int LOW = 2;
  private static final int COUNT = 3;
  private static final int HEADER = 4;

  /** Some readings of the pet whose header is at {@code pet}. */
  private record Piece(int pet, int from, int to) {}

  static SortedRun of(long position, Collection<Series> pets, List<String> originalIds) {
    int duplicates = 0;
    int size = 0;
    for (Series series : pets) {
      duplicates += series.sort();
      size += HEADER + series.size;
    }
    byte[] bytes = new byte[size * Long.BYTES];
    LongBuffer words = view(bytes);
    for (Series series : pets) {
      words
          .put(series.token)
          .put(series.pet.getMostSignificantBits())
          .put(series.pet.getLeastSignificantBits());
      words.put(series.size).put(series.readings, 0, series.size);
    }
    return new SortedRun(position, bytes, duplicates, originalIds);
  }

  public void sample(RangeBounds.Sampler sampler) {
    long[] words = words();
    for (int at = 0; at < words.length; at = after(words, at)) {
      sampler.add(words[at + TOKEN], words, at + HEADER, after(words, at));
    }
  }

  /** The part of each task that has one. The first also carries the count of duplicates. */
  List<Tuple2<Integer, SortedRun>> divide(RangeBounds bounds) {
    Map<Integer, List<Piece>> pieces = new HashMap<>();
    long[] words = words();
    for (int at = 0; at < words.length; at = after(words, at)) {
      long token = words[at + TOKEN];
      int end = after(words, at);
      for (int from = at + HEADER, to; from < end; from = to) {
        int task = bounds.taskOf(new RangeBounds.Key(token, Series.millisOf(words[from])));
        RangeBounds.Key limit = bounds.limitOf(task);
        to =
            limit != null && limit.token() == token
                ? Series.indexOf(limit.millis(), words, from, end)
                : end;
        pieces.computeIfAbsent(task, key -> new ArrayList<>()).add(new Piece(at, from, to));
      }
    }
    List<Tuple2<Integer, SortedRun>> parts = new ArrayList<>();
    pieces.forEach(
        (task, own) ->
            parts.add(new Tuple2<>(task, join(words, own, parts.isEmpty() ? duplicates : 0))));
    return parts;
  }

  private SortedRun join(long[] words, List<Piece> pieces, int dropped) {
    byte[] joined =
        new byte
            [Long.BYTES * pieces.stream().mapToInt(piece -> HEADER + piece.to - piece.from).sum()];
    LongBuffer part = view(joined);
    for (Piece piece : pieces) {
      int count = piece.to - piece.from;
      part.put(words, piece.pet, COUNT).put(count).put(words, piece.from, count);
    }
    return new SortedRun(position, joined, dropped, List.of());
  }

  /** Appends each pet's readings to its series. */
  void addTo(Map<UUID, Series> pets) {
    long[] words = words();
    for (int at = 0; at < words.length; at = after(words, at)) {
      pets.computeIfAbsent(new UUID(words[at + HIGH], words[at + LOW]), Series::new)
          .add(words, at + HEADER, (int) words[at + COUNT]);
    }
  }

  private long[] words() {
    long[] words = new long[bytes.length / Long.BYTES];
    view(bytes).get(words);
    return words;
  }

  private static LongBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }

  private static int after(long[] words, int at) {
    return at + HEADER + (int) words[at + COUNT];
  }
}
