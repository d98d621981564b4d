package io.colonnade.jobs.ingest.formats;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells heart rates from other measures, by the type or the unit beside a generic value. */
public final class RateTypes {
  private static final int TYPES_REMEMBERED = 1000;

  /** Apple's resting and walking rates are averages, and count/min is also its unit of breaths. */
  private static final Pattern HEART_RATE =
      Pattern.compile(
          "(hkquantitytypeidentifier)?(heartrate|hr|pulse|pulserate)(bpm)?|bpm|beats(per)?min(ute)?");

  private final List<String> named;
  private final Map<String, Boolean> known = new HashMap<>();

  public RateTypes(List<String> named) {
    this.named = named;
  }

  public boolean includes(String type) {
    if (known.size() > TYPES_REMEMBERED) {
      known.clear();
    }
    return known.computeIfAbsent(
        type,
        key ->
            HEART_RATE.matcher(Columns.plain(key)).matches()
                || named.stream().anyMatch(key::equalsIgnoreCase));
  }
}
