package io.colonnade.jobs.ingest.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.jobs.ingest.formats.TextSpan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SortedRunTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 500})
  void dividedRunsKeepTheLastOfEachPetAndTime(int petCount) {
    SplittableRandom random = new SplittableRandom(petCount);
    Map<String, Integer> expected = new HashMap<>();
    List<RangeBounds.Key> starts = new ArrayList<>();
    List<SortedRun> runs = new ArrayList<>();
    RunBuilder builder = new RunBuilder(0);
    int readings = 4000;
    for (int i = 1; i <= readings; i++) {
      Pet pet = builder.pet(TextSpan.of(random.nextInt(petCount) + (i % 2 == 0 ? ".0" : "")));
      long millis = random.nextLong(-1000, 1000) / (1 + petCount / 2);
      int rate = random.nextInt(10_000);
      builder.add(pet, millis, rate);
      expected.put(pet.uuid() + " " + millis, rate);
      if (i % 500 == 0) {
        starts.add(new RangeBounds.Key(new Series(pet.uuid).token, millis));
        runs.add(builder.drain());
      }
    }
    RangeBounds bounds = new RangeBounds(starts.stream().distinct().sorted().toList());

    Map<Integer, Map<UUID, Series>> tasks = new HashMap<>();
    int duplicates = 0;
    for (SortedRun run : runs) {
      for (var part : run.divide(bounds)) {
        part._2().addTo(tasks.computeIfAbsent(part._1(), task -> new HashMap<>()));
        duplicates += part._2().duplicates();
      }
    }
    Map<String, Integer> found = new HashMap<>();
    for (Series series : tasks.values().stream().flatMap(pets -> pets.values().stream()).toList()) {
      duplicates += series.sort();
      assertThat(Arrays.copyOf(series.readings, series.size)).isSorted();
      for (int i = 0; i < series.size; i++) {
        found.put(
            series.pet + " " + Series.millisOf(series.readings[i]),
            Series.rateOf(series.readings[i]));
      }
    }
    assertThat(found).isEqualTo(expected);
    assertThat(duplicates).isEqualTo(readings - expected.size());
  }
}
