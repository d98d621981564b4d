package io.colonnade.jobs.ingest.shuffle;

import io.colonnade.jobs.ingest.formats.TextSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gathers readings into {@link SortedRun}s, however the pets and times are interleaved. */
public final class RunBuilder {
  private static final int MAX_READINGS = 1 << 20;
  private static final int MAX_PETS = 1 << 16;

  private final Map<TextSpan, Pet> pets = new HashMap<>();
  private final Map<UUID, Series> series = new LinkedHashMap<>();
  private final List<String> originalIds = new ArrayList<>();
  private @Nullable Pet lastPet;
  private long position;
  private int readings;

  /** The split's index leads each position, so that a later split wins a duplicate. */
  public RunBuilder(int split) {
    position = (long) split << Integer.SIZE;
  }

  /** Throws {@link BadLineException} if the id cannot be trusted. */
  public Pet pet(TextSpan id) {
    if (lastPet != null && lastPet.id.equals(id)) {
      return lastPet;
    }
    Pet pet = pets.get(id);
    if (pet == null) {
      pet = new Pet(id);
      pets.put(pet.id, pet);
    }
    lastPet = pet;
    return pet;
  }

  public void add(Pet pet, long millis, int rate) {
    if (pet.series == null) {
      pet.series = series.computeIfAbsent(pet.uuid, Series::new);
      if (!pet.isOwnUuid) {
        originalIds.add(pet.id());
      }
    }
    pet.series.add(Series.pack(millis, rate));
    readings++;
  }

  public boolean isFull() {
    return readings >= MAX_READINGS || pets.size() >= MAX_PETS;
  }

  /** Packs the readings gathered so far, and starts afresh. */
  public SortedRun drain() {
    SortedRun run = SortedRun.of(position++, series.values(), List.copyOf(originalIds));
    pets.clear();
    series.clear();
    originalIds.clear();
    lastPet = null;
    readings = 0;
    return run;
  }
}
