package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.jobs.ingest.formats.TextSpan;
import io.colonnade.jobs.ingest.shuffle.RunBuilder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reading at a local time that the clock showed twice. Only its place among the pet's other
 * readings of that hour, which other tasks may hold, tells which of the two is meant.
 *
 * @param millis the earlier of the two instants
 * @param repeatMillis the distance to the later one
 * @param values those of a {@link WideReading}, or none
 * @param asBadLine what to report if it cannot be told
 */
@DefaultSerializer(JavaSerializer.class)
record RepeatedTime(
    Hour hour,
    String id,
    long millis,
    int repeatMillis,
    int rate,
    List<@Nullable String> values,
    BadLine asBadLine)
    implements Serializable {

  /** One pet's repeated hour in one file, known by the instant at which the clock went back. */
  @DefaultSerializer(JavaSerializer.class)
  record Hour(int file, String pet, long change) implements Serializable {}

  /** The readings of one hour as a run, or as bad lines if their order does not settle them. */
  static List<Serializable> settle(Iterable<RepeatedTime> hour) {
    List<RepeatedTime> readings = new ArrayList<>();
    hour.forEach(readings::add);
    readings.sort(Comparator.comparing(RepeatedTime::asBadLine, BadLine.INPUT_ORDER));
    List<Serializable> settled = new ArrayList<>();
    int oldestFirst = secondPassStart(readings, 1);
    int newestFirst = secondPassStart(readings, -1);
    if (oldestFirst == 0 && newestFirst == 0) {
      readings.forEach(reading -> settled.add(reading.asBadLine));
      return settled;
    }
    RunBuilder runs = new RunBuilder(readings.get(0).asBadLine.split());
    for (int i = 0; i < readings.size(); i++) {
      RepeatedTime reading = readings.get(i);
      boolean later = oldestFirst > 0 ? i >= oldestFirst : i < newestFirst;
      long millis = reading.millis + (later ? reading.repeatMillis : 0);
      runs.add(runs.pet(TextSpan.of(reading.id)), millis, reading.rate);
      if (!reading.values.isEmpty()) {
        BadLine place = reading.asBadLine;
        settled.add(
            WideReading.at(place.split(), place.line(), reading.hour.pet, millis, reading.values));
      }
    }
    settled.add(runs.drain());
    return settled;
  }

  /**
   * The index at which the hour starts again, or 0 if the order does not show it. Times must run in
   * the given direction except for one jump back, as in 02:40, 02:55, 02:05, 02:20. A jump of less
   * than half the repeated period could be a clock's jitter, and does not count.
   */
  private static int secondPassStart(List<RepeatedTime> readings, int direction) {
    int turn = 0;
    int steps = 0;
    for (int i = 1; i < readings.size(); i++) {
      long step = direction * (readings.get(i).millis - readings.get(i - 1).millis);
      if (step > 0) {
        steps++;
      } else if (step < 0) {
        if (turn > 0 || -2 * step < readings.get(i).repeatMillis) {
          return 0;
        }
        turn = i;
      }
    }
    return steps >= 2 ? turn : 0;
  }
}
