package io.colonnade.jobs.ingest.formats;

import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
 * @param zone the column of each time's zone or offset, or {@link #ABSENT}
 * @param type the column that tells which measure a line holds, or {@link #ABSENT}
 * @param utc whether times without an offset are known to be in UTC
 * @param measures for each of {@link ColumnChoice#measures}, its column or {@link #ABSENT}
 */
public record Columns(
    List<String> names,
    int pet,
    int date,
    int time,
    int rate,
    int zone,
    int type,
    boolean utc,
    List<Integer> measures)
    implements Serializable {
  public static final int ABSENT = -1;
  private static final int NAMES_SHOWN = 20;
  private static final String ANY_ID = "id|uuid|deviceid";
  private static final String ANY_ZONE = "zone|offset";
  private static final Pattern DECORATION =
      Pattern.compile("^com\\.samsung\\..*\\.|[(\\[].*|[^\\p{L}\\p{N}]");
  private static final Pattern UTC =
      Pattern.compile("(?i)^utc|(utc|gmt)[)\\]]?$|^com\\.samsung\\.");

  /** A part of a reading, with patterns for its column's name. An earlier pattern wins. */
  private enum Role {
    PET(
        "petchipid|chipid",
        "pet(id)?|(animal|subject|participant|patient|user|dog|cat)(id)?",
        ANY_ID),
    DATE("date", "day"),
    TIME(
        "(phone|local|utc|unix|epoch)?(time|timestamp|datetime)(utc|local|ms|s|sec|seconds)?",
        "ts|epoch|(recorded|measured)at|startdate|starttime",
        "date"),
    RATE("(heartrate|hr|pulse|pulserate)(bpm)?|bpm|beatsperminute", "rate|value"),
    ZONE(
        "(start)?(timezone|tz)(id|name)?",
        "(start)?(time|utc|gmt|tz|zone|timezone)offset((in)?(ms|seconds|minutes|hours))?",
        ANY_ZONE),
    TYPE(
        "(data|record|sample|measure|measurement|metric)type|(measure|measurement|metric|variable|parameter)(name)?",
        "type|kind",
        "units?");

    @SuppressWarnings("ImmutableEnumChecker") // Stream.toList gives an unmodifiable list
    private final List<Pattern> names;

    Role(String... names) {
      this.names = Arrays.stream(names).map(Pattern::compile).toList();
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The more of pet, time and rate a row names, the likelier it is the header. */
  public static int likeness(List<String> names, ColumnChoice choice) {
    return (matches(names, Role.PET, choice.petColumn()).length > 0 ? 2 : 0)
        + (matches(names, Role.TIME, choice.timeColumn()).length > 0 ? 2 : 0)
        + (matches(names, Role.RATE, choice.rateColumn()).length > 0 ? 2 : 0)
        + (names.size() > 1 ? 1 : 0);
  }

  /** Whether a row names both a time and a rate. */
  public static boolean namesReadings(List<String> names, ColumnChoice choice) {
    return matches(names, Role.TIME, choice.timeColumn()).length > 0
        && matches(names, Role.RATE, choice.rateColumn()).length > 0;
  }

  public static Columns find(String file, List<String> names, ColumnChoice choice) {
    int time = require(file, names, Role.TIME, choice.timeColumn());
    int rate = require(file, names, Role.RATE, choice.rateColumn());
    int pet = findPet(file, names, choice);
    int[] dates = matches(names, Role.DATE, null);
    int date = dates.length == 1 && dates[0] != time ? dates[0] : ABSENT;
    boolean utc = choice.zoneColumn() == null && UTC.matcher(names.get(time)).find();
    boolean zoned =
        choice.zoneColumn() == null
            ? !utc && matches(names, Role.ZONE, null).length > 0
            : !choice.zoneColumn().isEmpty();
    int zone = zoned ? require(file, names, Role.ZONE, choice.zoneColumn()) : ABSENT;
    int[] types = matches(names, Role.TYPE, null);
    int type = types.length > 0 && plain(names.get(rate)).equals("value") ? types[0] : ABSENT;
    List<Integer> measures =
        choice.measures().stream().map(measure -> findMeasure(file, names, measure)).toList();
    return new Columns(List.copyOf(names), pet, date, time, rate, zone, type, utc, measures);
  }

  /** The columns of one pet's export: its time, its rate and, if there is a third, the type. */
  public static Columns ofOnePet(String file, List<String> names, ColumnChoice choice) {
    if (choice.pet() == null) {
      throw new ColonnadeException(file + " names no pet. Say whose it is with --pet");
    }
    List<Integer> measures = Collections.nCopies(choice.measures().size(), ABSENT);
    return new Columns(
        names, ABSENT, ABSENT, 0, 1, ABSENT, names.size() > 2 ? 2 : ABSENT, false, measures);
  }

  /** For a maker that writes UTC, whatever offset it notes beside it. */
  public Columns inUtc() {
    return new Columns(names, pet, date, time, rate, ABSENT, type, true, measures);
  }

  private static int findPet(String file, List<String> names, ColumnChoice choice) {
    if (choice.pet() == null) {
      return require(file, names, Role.PET, choice.petColumn());
    }
    int[] found = matches(names, Role.PET, choice.petColumn());
    return found.length == 0 ? ABSENT : found[0];
  }

  private static int findMeasure(String file, List<String> names, Measure measure) {
    int[] found = matches(names, Role.TYPE, measure.name());
    if (found.length == 0) {
      String name = plain(measure.name());
      found =
          IntStream.range(0, names.size()).filter(i -> plain(names.get(i)).equals(name)).toArray();
    }
    if (found.length > 1) {
      throw new ColonnadeException(
          "%s has more than one column for %s. Rename the others".formatted(file, measure.name()));
    }
    return found.length == 0 ? ABSENT : found[0];
  }

  /** Whether the pet's column has a name that a row number could have too. */
  public boolean isPetVague() {
    return pet != ABSENT && plain(names.get(pet)).matches(ANY_ID);
  }

  /** Whether the zone's column has a name that a training zone or a duration could have too. */
  public boolean isZoneVague() {
    return zone != ABSENT && plain(names.get(zone)).matches(ANY_ZONE);
  }

  private static int require(String file, List<String> names, Role role, @Nullable String given) {
    int[] found = matches(names, role, given);
    if (found.length == 1) {
      return found[0];
    }
    if (names.stream().allMatch(name -> name.isEmpty() || Character.isDigit(name.charAt(0)))
        || names.stream().anyMatch(name -> name.matches("\\d.*\\d:\\d\\d.*"))) {
      throw new ColonnadeException(
          file
              + " has no header. Add a first line that names its columns, such as pet,time,heart_rate");
    }
    if (names.size() == 1) {
      throw new ColonnadeException(
          "%s has only the column \"%s\", and a reading needs a time and a rate"
              .formatted(file, BadLineException.shown(names.get(0))));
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
  static String plain(String name) {
    return DECORATION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  boolean isUsed(int column) {
    return column == pet
        || column == date
        || column == time
        || column == rate
        || column == zone
        || column == type
        || measures.contains(column);
  }

  /** The names of the columns that nothing is taken from. */
  public List<String> leftOut() {
    return IntStream.range(0, names.size())
        .filter(column -> !isUsed(column) && !names.get(column).isEmpty())
        .mapToObj(names::get)
        .toList();
  }

  /** The fewest cells that hold a whole reading. */
  int minimumWidth() {
    return 1 + Math.max(Math.max(Math.max(pet, date), Math.max(time, rate)), type);
  }

  public String describe() {
    List<String> parts = new ArrayList<>();
    if (pet != ABSENT) {
      parts.add("pet from " + quoted(pet));
    }
    parts.add("time from " + quoted(time) + (utc ? " in UTC" : ""));
    if (zone != ABSENT) {
      parts.add("zone from " + quoted(zone));
    }
    parts.add("rate from " + quoted(rate) + (type == ABSENT ? "" : " by " + quoted(type)));
    measures.stream().filter(column -> column != ABSENT).map(this::quoted).forEach(parts::add);
    return String.join(", ", parts);
  }

  public String quoted(int column) {
    return '"' + BadLineException.shown(names.get(column)) + '"';
  }
}
