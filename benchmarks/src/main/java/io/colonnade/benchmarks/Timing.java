package io.colonnade.benchmarks;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The seconds that a run took, and the processor seconds of this JVM and of the server, if any. */
record Timing(double seconds, double clientCpu, double serverCpu) {
  static Timing median(List<Timing> runs) {
    return runs.stream()
        .sorted(Comparator.comparingDouble(Timing::seconds))
        .toList()
        .get(runs.size() / 2);
  }

  /** The median of a child JVM's runs, without the first, which is its warm-up. */
  static Timing ofChild(List<Double> seconds) {
    return median(seconds.stream().skip(1).map(Timing::ofSeconds).toList());
  }

  static Timing ofSeconds(double seconds) {
    return new Timing(seconds, 0, 0);
  }

  @Override
  public String toString() {
    String wall = String.format(Locale.ROOT, seconds < 1 ? "%.3f s" : "%.2f s", seconds);
    return serverCpu == 0
        ? wall
        : String.format(Locale.ROOT, "%s (CPU %.1f + %.1f)", wall, clientCpu, serverCpu);
  }
}
