package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Many blocks in one array, which costs a copy to keep or shuffle however small they are.
 *
 * @param position greater for a parcel from later in the input
 * @param words for each block: its pet's token, the halves of its UUID, its window, the number of
 *     its readings, and those
 */
@DefaultSerializer(JavaSerializer.class)
record Parcel(long position, long[] words) implements Serializable {
  private static final int TOKEN = 0;
  private static final int HIGH = 1;
  private static final int LOW = 2;
  private static final int WINDOW = 3;
  private static final int COUNT = 4;
  private static final int HEADER = 5;

  /** Takes the place and size of one block after another. */
  interface Visitor {
    void visit(Shares.Place place, int readings);
  }

  static int wordsFor(int blocks, int readings) {
    return blocks * HEADER + readings;
  }

  static void putBlock(LongBuffer words, UUID pet, long window, long[] readings, int count) {
    long high = pet.getMostSignificantBits();
    long low = pet.getLeastSignificantBits();
    byte[] key = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    long token = MurmurHash3.hash128x64(key)[0];
    words.put(token).put(high).put(low).put(window).put(count).put(readings, 0, count);
  }

  void forEach(Visitor visitor) {
    for (int at = 0; at < words.length; at = after(at)) {
      visitor.visit(place(at), (int) words[at + COUNT]);
    }
  }

  /** The blocks of each task that has some. */
  Map<Integer, Parcel> divide(Shares shares) {
    int[] sizes = new int[shares.tasks()];
    forEach((place, readings) -> sizes[shares.taskOf(place)] += wordsFor(1, readings));
    Map<Integer, Parcel> parts = new HashMap<>();
    for (int at = 0; at < words.length; at = after(at)) {
      int task = shares.taskOf(place(at));
      Parcel part = parts.computeIfAbsent(task, key -> new Parcel(position, new long[sizes[key]]));
      System.arraycopy(words, at, part.words, part.words.length - sizes[task], after(at) - at);
      sizes[task] -= after(at) - at;
    }
    return parts;
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (int at = 0; at < words.length; at = after(at)) {
      blocks.add(
          new Block(
              words[at + TOKEN],
              new UUID(words[at + HIGH], words[at + LOW]).toString(),
              words[at + WINDOW],
              position,
              Arrays.copyOfRange(words, at + HEADER, after(at))));
    }
    return blocks;
  }

  private Shares.Place place(int at) {
    return new Shares.Place(words[at + TOKEN], words[at + WINDOW]);
  }

  private int after(int at) {
    return at + HEADER + (int) words[at + COUNT];
  }
}
