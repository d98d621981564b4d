package io.colonnade.jobs.ingest.shuffle;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.model.ring.Partitioner;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Many blocks in one array. Spark stores or shuffles it with one copy, however small the blocks.
 *
 * @param position greater for blocks from later in the input
 * @param words for each block: its pet's token, the halves of its UUID, its window, the number of
 *     its readings, and the readings
 * @param originalIds the ids, as the input has them, of those pets whose ids are no UUIDs
 */
@DefaultSerializer(JavaSerializer.class)
public record PackedBlocks(long position, long[] words, List<String> originalIds)
    implements Serializable {
  private static final int TOKEN = 0;
  private static final int HIGH = 1;
  private static final int LOW = 2;
  private static final int WINDOW = 3;
  private static final int COUNT = 4;
  private static final int HEADER = 5;

  static int wordsFor(int blocks, int readings) {
    return blocks * HEADER + readings;
  }

  static void putBlock(LongBuffer words, UUID pet, long window, long[] readings, int count) {
    long high = pet.getMostSignificantBits();
    long low = pet.getLeastSignificantBits();
    byte[] key = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    long token = Partitioner.MURMUR3.token(key, 0, key.length);
    words.put(token).put(high).put(low).put(window).put(count).put(readings, 0, count);
  }

  public void sample(RangeBounds.Sampler sampler) {
    for (int at = 0; at < words.length; at = after(at)) {
      sampler.add(key(at), (int) words[at + COUNT]);
    }
  }

  /** The blocks of each task that has some. */
  Map<Integer, PackedBlocks> divide(RangeBounds bounds) {
    int[] offsets = IntStream.iterate(0, at -> at < words.length, this::after).toArray();
    int[] tasks = Arrays.stream(offsets).map(at -> bounds.taskOf(key(at))).toArray();
    int[] sizes = new int[bounds.tasks()];
    for (int i = 0; i < offsets.length; i++) {
      sizes[tasks[i]] += after(offsets[i]) - offsets[i];
    }
    Map<Integer, PackedBlocks> parts = new HashMap<>();
    for (int i = 0; i < offsets.length; i++) {
      int task = tasks[i];
      int length = after(offsets[i]) - offsets[i];
      PackedBlocks part =
          parts.computeIfAbsent(
              task, key -> new PackedBlocks(position, new long[sizes[key]], List.of()));
      System.arraycopy(words, offsets[i], part.words, part.words.length - sizes[task], length);
      sizes[task] -= length;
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

  private RangeBounds.Key key(int at) {
    return new RangeBounds.Key(words[at + TOKEN], words[at + WINDOW]);
  }

  private int after(int at) {
    return at + HEADER + (int) words[at + COUNT];
  }
}
