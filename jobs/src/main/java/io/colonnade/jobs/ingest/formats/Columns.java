package io.colonnade.jobs.ingest.formats;

import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a file's columns hold the parts of a reading, as positions in {@code names}.
 *
 * @param pet {@link #ABSENT} if the whole file is one pet's
 * @param date the column that completes a time of day, or {@link #ABSENT}
 */
public record Columns(List<String> names, int pet, int date, int time, int rate)
    implements Serializable {
  public static final int ABSENT = -1;
  private static final int NAMES_SHOWN = 20;

  /** A part of a reading, with patterns for its column's name. An earlier pattern wins. */
  private enum Role {
    PET(
        "petchipid|chipid",
        "pet(id)?|(animal|subject|participant|patient|user|dog|cat)(id)?",
        "id|uuid|deviceid"),
    DATE("date", "day"),
    TIME(
        "(phone|local|utc|unix|epoch)?(time|timestamp|datetime)(utc|local|ms|s|sec|seconds)?",
        "ts|epoch|(recorded|measured)at|startdate|starttime",
        "date"),
    RATE("(heartrate|hr|pulse|pulserate)(bpm)?|bpm|beatsperminute", "rate|value");

    @SuppressWarnings("ImmutableEnumChecker") // Stream.toList gives an unmodifiable list
    private final List<Pattern> names;

    Role(String... names) {
      this.names = Arrays.stream(names).map(Pattern::compile).toList();
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** How many of pet, time and rate a row names: the more, the likelier it is the header. */
  static int likeness(List<String> names, ColumnChoice choice) {
    return (matches(names, Role.PET, choice.petColumn()).length > 0 ? 1 : 0)
        + (matches(names, Role.TIME, choice.timeColumn()).length > 0 ? 1 : 0)
        + (matches(names, Role.RATE, choice.rateColumn()).length > 0 ? 1 : 0);
  }

  static Columns find(String file, List<String> names, ColumnChoice choice) {
    int time = require(file, names, Role.TIME, choice.timeColumn());
    int rate = require(file, names, Role.RATE, choice.rateColumn());
    int[] dates = matches(names, Role.DATE, null);
    int date = dates.length == 1 && dates[0] != time ? dates[0] : ABSENT;
    return new Columns(List.copyOf(names), findPet(file, names, choice), date, time, rate);
  }

  private static int findPet(String file, List<String> names, ColumnChoice choice) {
    if (choice.pet() == null) {
      return require(file, names, Role.PET, choice.petColumn());
    }
    int[] found = matches(names, Role.PET, choice.petColumn());
    if (found.length > 0) {
      throw new ColonnadeException(
          ("%s names its pets in column \"%s\". Leave out --pet, or add --pet-column '' if all its"
                  + " lines are that one pet's")
              .formatted(file, names.get(found[0])));
    }
    return ABSENT;
  }

  private static int require(String file, List<String> names, Role role, @Nullable String given) {
    int[] found = matches(names, role, given);
    if (found.length == 1) {
      return found[0];
    }
    String problem =
        found.length > 1
            ? "more than one %s column".formatted(role.word())
            : given == null ? "no %s column".formatted(role.word()) : "no column \"" + given + '"';
    throw new ColonnadeException(
        "%s has %s among %s. Name it with --%s-column%s"
            .formatted(
                file,
                problem,
                names.stream().limit(NAMES_SHOWN).map(BadLineException::shown).toList(),
                role.word(),
                role == Role.PET ? ", or give the whole file to one pet with --pet" : ""));
  }

  private static int[] matches(List<String> names, Role role, @Nullable String given) {
    if (given != null) {
      return IntStream.range(0, names.size())
          .filter(i -> !given.isEmpty() && names.get(i).equalsIgnoreCase(given.strip()))
          .toArray();
    }
    List<String> plain = names.stream().map(Columns::plain).toList();
    for (Pattern name : role.names) {
      int[] found =
          IntStream.range(0, names.size())
              .filter(i -> name.matcher(plain.get(i)).matches())
              .toArray();
      if (found.length > 0) {
        return found;
      }
    }
    return new int[0];
  }

  /** A name without its unit, punctuation or capitals: "HR [bpm]" is "hr". */
  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[(\\[].*|[^\\p{L}\\p{N}]", "");
  }

  boolean isUsed(int column) {
    return column == pet || column == date || column == time || column == rate;
  }

  /** The fewest cells that hold a whole reading. */
  int minimumWidth() {
    return 1 + Math.max(Math.max(pet, date), Math.max(time, rate));
  }

  public String describe() {
    return (pet == ABSENT ? "" : "pet from \"%s\", ".formatted(names.get(pet)))
        + "time from \"%s\", rate from \"%s\"".formatted(names.get(time), names.get(rate));
  }
}
