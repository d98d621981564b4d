package io.colonnade.jobs.ingest.shuffle;

import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.ingest.formats.BadLineException;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers readings into blocks, however the pets and times are interleaved. */
public final class BlockPacker {
  private static final int MAX_READINGS = 1 << 20;
  private static final int MAX_BLOCKS = 1 << 16;
  private static final int MAX_ID_LENGTH = 1000;
  private static final Pattern ROUNDED_NUMBER = Pattern.compile("\\d([.,]\\d+)?[eE]\\+\\d+");

  private static final Set<String> NO_ID =
      Set.of("", "NULL", "null", "NaN", "nan", "None", "NA", "<NA>", "N/A", "n/a", "#N/A");

  private final Map<String, Pet> pets = new HashMap<>();
  private final Map<Key, OpenBlock> blocks = new HashMap<>();
  private @Nullable Pet lastPet;
  private long position;
  private int readings;

  /** A pet as the input names it. */
  public static final class Pet {
    private final String id;
    private final UUID uuid;
    private final boolean isOwnUuid;
    private @Nullable OpenBlock last;
    private boolean used;

    private Pet(String id) {
      if (NO_ID.contains(id)) {
        throw new BadLineException("it has no pet id");
      }
      if (id.length() > MAX_ID_LENGTH) {
        throw new BadLineException("pet id", id, "is over " + MAX_ID_LENGTH + " characters long");
      }
      // In both cases different pets may have ended up with the same text.
      if (id.indexOf('\uFFFD') >= 0) {
        throw new BadLineException("pet id", id, BadLineException.NOT_UTF_8);
      }
      if (ROUNDED_NUMBER.matcher(id).matches()) {
        throw new BadLineException("pet id", id, "was rounded by a spreadsheet. Save ids as text");
      }
      this.id = id;
      String text = PetIds.uuid(id);
      this.uuid = UUID.fromString(text);
      this.isOwnUuid = text.equalsIgnoreCase(id);
    }

    public String uuid() {
      return uuid.toString();
    }

    /** Notes a reading of this pet, and tells whether it is the first since the last drain. */
    public boolean markUsed() {
      boolean first = !used;
      used = true;
      return first;
    }

    /** Enough of the UUID to count pets by. */
    public long fingerprint() {
      return 31 * uuid.getMostSignificantBits() + uuid.getLeastSignificantBits();
    }
  }

  private record Key(UUID uuid, long window) {}

  private static final class OpenBlock {
    private final Pet pet;
    private final long window;
    private final boolean isFirstOfPet;
    private long[] readings = new long[4];
    private int size;

    OpenBlock(Pet pet, long window) {
      this.pet = pet;
      this.window = window;
      this.isFirstOfPet = pet.last == null;
    }

    boolean carriesId() {
      return isFirstOfPet && !pet.isOwnUuid;
    }
  }

  /** The split's index leads each position, so that a later split wins a duplicate. */
  public BlockPacker(int split) {
    position = (long) split << Integer.SIZE;
  }

  /** Throws {@link BadLineException} if the id cannot be trusted. */
  public Pet pet(String id) {
    if (lastPet == null || !lastPet.id.equals(id)) {
      lastPet = pets.computeIfAbsent(id, Pet::new);
    }
    return lastPet;
  }

  public void add(Pet pet, long millis, int rate) {
    long window = Block.windowOf(millis);
    OpenBlock block = pet.last;
    if (block == null || block.window != window) {
      block = blocks.computeIfAbsent(new Key(pet.uuid, window), key -> new OpenBlock(pet, window));
      pet.last = block;
    }
    if (block.size == block.readings.length) {
      block.readings = Arrays.copyOf(block.readings, 2 * block.size);
    }
    block.readings[block.size++] = Block.pack(millis, rate);
    readings++;
  }

  public boolean isFull() {
    return readings >= MAX_READINGS || Math.max(blocks.size(), pets.size()) >= MAX_BLOCKS;
  }

  /** Packs the blocks gathered so far, and starts afresh. */
  public PackedBlocks drain() {
    LongBuffer words = LongBuffer.allocate(PackedBlocks.wordsFor(blocks.size(), readings));
    List<String> ids = new ArrayList<>();
    for (OpenBlock block : blocks.values()) {
      PackedBlocks.putBlock(words, block.pet.uuid, block.window, block.readings, block.size);
      if (block.carriesId()) {
        ids.add(block.pet.id);
      }
    }
    blocks.clear();
    pets.clear();
    lastPet = null;
    readings = 0;
    return new PackedBlocks(position++, words.array(), ids);
  }
}
