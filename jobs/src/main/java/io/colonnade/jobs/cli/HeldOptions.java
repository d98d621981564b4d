package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.HeldRates;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of the figures over time. */
public final class HeldOptions {
  private static final Duration LONGEST_GAP = Duration.ofHours(12);

  @Option(
      names = "--gap",
      paramLabel = "DURATION",
      description = "The longest that a rate holds in the figures over time. Default: 15m.")
  Duration gap = HeldRates.DEFAULT.gap();

  @Option(
      names = "--rate-zones",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "RATE",
      description = "Add the minutes in zones that begin at these rates, such as 60,100,140.")
  List<Integer> rateZones = List.of();

  public HeldRates heldRates() {
    if (gap.compareTo(LONGEST_GAP) > 0) {
      throw new ColonnadeException("--gap may be at most " + LONGEST_GAP.toHours() + "h");
    }
    List<Integer> bounds = rateZones.stream().distinct().sorted().toList();
    if (!bounds.isEmpty() && bounds.get(0) <= 0) {
      throw new ColonnadeException("--rate-zones must be above zero; found " + bounds.get(0));
    }
    return new HeldRates(gap, bounds);
  }
}
