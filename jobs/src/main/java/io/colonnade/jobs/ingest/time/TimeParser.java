package io.colonnade.jobs.ingest.time;

import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Digits;
import io.colonnade.jobs.ingest.formats.TextSpan;
import io.colonnade.storage.ColonnadeException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times as milliseconds since 1970, dropping anything finer. */
public final class TimeParser {
  public static final String DAY_FIRST = "dmy";
  public static final String MONTH_FIRST = "mdy";

  private static final String SECONDS = "epoch-seconds";
  private static final String MILLIS = "epoch-millis";
  private static final Set<String> NAMED_FORMATS = Set.of(DAY_FIRST, MONTH_FIRST, SECONDS, MILLIS);

  // The size of an epoch time between 1990 and 2100 shows its unit. Numbers that only look like one
  // fall outside that range: elapsed seconds, spreadsheet day numbers and yyyyMMddHHmmss.
  private static final long EARLIEST_GUESS = Instant.parse("1990-01-01T00:00:00Z").toEpochMilli();
  private static final long LATEST_GUESS = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();
  private static final long LATEST = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();
  private static final int LAST_YEAR = 9999;
  private static final long SECONDS_A_DAY = 86_400;
  private static final long LONGEST_ELAPSED = 1_000_000;
  private static final Set<ChronoField> CLOCK_FIELDS =
      Set.of(ChronoField.HOUR_OF_AMPM, ChronoField.AMPM_OF_DAY, ChronoField.MINUTE_OF_HOUR);
  private static final Pattern TIME_OF_DAY = Pattern.compile("(?i)\\d{1,3}:[\\d:.,]+\\h*([ap]m)?");

  private final @Nullable String format;
  private final @Nullable DateTimeFormatter pattern;
  private final ZoneId zone;
  private final DateTimeText fields = new DateTimeText();

  /** The last day seen that is far from any clock change, so that its offset can be reused. */
  private long steadyDay = Long.MIN_VALUE;

  private int steadyOffset;

  /** Whether the last time had a time of day, and no clock change was near. */
  private boolean steady;

  private @Nullable KnownHours knownHours;
  private String zoneCell = "";
  private String parsedZoneCell = "";
  private ZoneId parsedZone;
  private boolean zoneAssumed;
  private boolean dateOnly;
  private int repeatMillis;
  private long clockChange;
  private boolean truncated;
  private @Nullable String monthFirstExample;
  private @Nullable String dayFirstExample;
  private @Nullable String doubtfulExample;

  /**
   * Makes a parser for one thread.
   *
   * @param format one of the named formats, a {@link DateTimeFormatter} pattern, or null for any
   *     common form
   */
  public TimeParser(@Nullable String format, ZoneId zone) {
    this.format = format;
    this.zone = zone;
    this.parsedZone = zone;
    this.pattern = compile(format);
  }

  /** Refuses a format that no parser could be made for. */
  public static void check(@Nullable String format) {
    compile(format);
  }

  private static @Nullable DateTimeFormatter compile(@Nullable String pattern) {
    if (pattern == null || NAMED_FORMATS.contains(pattern)) {
      return null;
    }
    try {
      if (pattern.contains("%")) {
        throw new IllegalArgumentException("the letters are Java's, not strftime's");
      }
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.US)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw new ColonnadeException(
          ("--time-format '%s' is not mdy, dmy, epoch-seconds, epoch-millis or a pattern such as"
                  + " 'M/d/yyyy h:mm:ss a' (%s)")
              .formatted(pattern, e.getMessage()),
          e);
    }
  }

  /** Whether the format is a pattern, and the text has its shape. */
  public boolean fitsPattern(String text) {
    ParsePosition end = new ParsePosition(0);
    return pattern != null
        && pattern.parseUnresolved(text, end) != null
        && end.getIndex() == text.length();
  }

  /** Sets the zone of the times that follow, as their file spells it. Empty means the default. */
  public void useZone(String cell) {
    zoneCell = cell;
  }

  /** As {@link #parse(String)}, and much faster for times that share an hour. */
  public long parse(TextSpan text) {
    if (pattern != null || !zoneCell.isEmpty()) {
      return parse(text.toString());
    }
    if (knownHours == null) {
      knownHours = new KnownHours();
    }
    long millis = knownHours.find(text);
    if (millis != KnownHours.UNKNOWN) {
      repeatMillis = 0;
      dateOnly = false;
      truncated = knownHours.truncated();
      return millis;
    }
    millis = parse(text.toString());
    if (steady) {
      knownHours.remember(millis);
    }
    return millis;
  }

  /** The time; the earlier one if the clock showed it twice. */
  public long parse(String text) {
    steady = false;
    repeatMillis = 0;
    dateOnly = false;
    if (text.isEmpty()) {
      throw new BadLineException("it has no time");
    }
    if (pattern != null) {
      return parsePattern(text, pattern);
    }
    if (!fields.scan(text)) {
      return parseCount(text);
    }
    boolean orderGiven = DAY_FIRST.equals(format) || MONTH_FIRST.equals(format);
    LocalDate date =
        fields.needsOrder() && !orderGiven
            ? guessDate(text)
            : fields.date(DAY_FIRST.equals(format));
    if (date == null) {
      throw new BadLineException("time", text, "has no such date");
    }
    if (fields.dateOnly()) {
      return startOf(date, localZone());
    }
    int offset = fields.offsetSeconds();
    ZoneId in = offset == DateTimeText.NO_OFFSET ? localZone() : zone;
    return resolve(text, date.toEpochDay(), fields.nanoOfDay(), offset, in);
  }

  private long startOf(LocalDate date, ZoneId in) {
    dateOnly = true;
    truncated = false;
    return date.atStartOfDay(in).toInstant().toEpochMilli();
  }

  /** The zone of a time that has none of its own. */
  private ZoneId localZone() {
    if (!zoneCell.equals(parsedZoneCell)) {
      parsedZone = zoneCell.isEmpty() ? zone : Zones.parse(zoneCell);
      parsedZoneCell = zoneCell;
      steadyDay = Long.MIN_VALUE;
    }
    zoneAssumed |= zoneCell.isEmpty();
    return parsedZone;
  }

  /** Whether any time so far was read in the default zone. */
  public boolean zoneAssumed() {
    return zoneAssumed;
  }

  /** Whether the last time was a date alone, and so the start of its day. */
  public boolean dateOnly() {
    return dateOnly;
  }

  /** How much later the clock showed the last time again, or 0 if it showed it once. */
  public int repeatMillis() {
    return repeatMillis;
  }

  /** The epoch second at which the clock went back, if it showed the last time twice. */
  public long clockChange() {
    return clockChange;
  }

  /** Whether the last time was finer than a millisecond. */
  public boolean truncated() {
    return truncated;
  }

  /** What the dates so far show of their order. An ambiguous one is read month first meanwhile. */
  public DateOrder dateOrder() {
    return new DateOrder(monthFirstExample, dayFirstExample, doubtfulExample);
  }

  private @Nullable LocalDate guessDate(String text) {
    LocalDate monthFirst = fields.date(false);
    LocalDate dayFirst = fields.date(true);
    if (monthFirst != null && dayFirst != null) {
      doubtfulExample = doubtfulExample == null ? text : doubtfulExample;
    } else if (monthFirst != null) {
      monthFirstExample = text;
    } else if (dayFirst != null) {
      dayFirstExample = text;
    }
    return monthFirst == null ? dayFirst : monthFirst;
  }

  private long parsePattern(String text, DateTimeFormatter formatter) {
    try {
      TemporalAccessor parsed = formatter.parse(text);

      ZoneOffset offset = parsed.query(TemporalQueries.offset());
      ZoneId ownZone = parsed.query(TemporalQueries.zoneId());
      ZoneId in = ownZone != null ? ownZone : offset != null ? offset : localZone();
      if (Math.abs(parsed.get(ChronoField.YEAR)) > LAST_YEAR) {
        throw new BadLineException("time", text, "lies after the year " + LAST_YEAR);
      }
      if (CLOCK_FIELDS.stream().noneMatch(parsed::isSupported)) {
        return startOf(LocalDate.from(parsed), in);
      }
      LocalDateTime local = LocalDateTime.from(parsed);
      steadyDay = Long.MIN_VALUE; // lines may differ in their zone
      return resolve(
          text,
          local.toLocalDate().toEpochDay(),
          local.toLocalTime().toNanoOfDay(),
          offset == null ? DateTimeText.NO_OFFSET : offset.getTotalSeconds(),
          in);
    } catch (DateTimeException e) {
      throw new BadLineException("time", text, "does not fit --time-format '" + format + "'");
    }
  }

  private long resolve(String text, long day, long nanoOfDay, int offset, ZoneId in) {
    truncated = nanoOfDay % 1_000_000 != 0;
    long localMillis = day * SECONDS_A_DAY * 1000 + nanoOfDay / 1_000_000;
    int seconds = offset;
    if (offset == DateTimeText.NO_OFFSET) {
      seconds = day == steadyDay ? steadyOffset : offsetAt(text, day, localMillis, in);
    }
    steady = offset != DateTimeText.NO_OFFSET || day == steadyDay;
    return localMillis - seconds * 1000L;
  }

  private int offsetAt(String text, long day, long localMillis, ZoneId in) {
    LocalDateTime local =
        LocalDateTime.ofEpochSecond(Math.floorDiv(localMillis, 1000), 0, ZoneOffset.UTC);
    ZoneOffsetTransition change = in.getRules().getTransition(local);
    if (change != null && change.isGap()) {
      throw new BadLineException(
          "time",
          text,
          "does not exist in "
              + in
              + ", whose clocks skipped it. Check "
              + (zoneCell.isEmpty() ? "--zone" : "its zone"));
    }
    if (change != null) {
      repeatMillis = (int) change.getDuration().negated().toMillis();
      clockChange = change.toEpochSecond();
      return change.getOffsetBefore().getTotalSeconds();
    }
    steadyOffset = in.getRules().getOffset(local).getTotalSeconds();
    ZoneOffsetTransition next =
        in.getRules().nextTransition(Instant.ofEpochSecond((day - 1) * SECONDS_A_DAY));
    boolean far = next == null || next.toEpochSecond() > (day + 2) * SECONDS_A_DAY;
    steadyDay = far ? day : Long.MIN_VALUE;
    return steadyOffset;
  }

  /** A format that is set was named by the user, or is fixed by the file's maker. */
  private String formatAdvice() {
    return format == null ? ". Describe it with --time-format" : "";
  }

  private String whyUnknown(String text) {
    if (TIME_OF_DAY.matcher(text).matches()) {
      return "has no date. Add a column named date";
    }
    return text.chars().anyMatch(Character::isDigit)
        ? "is not a date and time in a known form" + formatAdvice()
        : "is not a date and time";
  }

  /** Reads a count of seconds, or of a finer unit, since 1970. */
  private long parseCount(String text) {
    int end = Digits.point(text);
    long count = Digits.value(text, 0, end);
    if (count < 0 || !Digits.all(text, end + 1, text.length())) {
      throw new BadLineException("time", text, whyUnknown(text));
    }
    boolean guessed = !SECONDS.equals(format) && !MILLIS.equals(format);
    if (guessed && count < LONGEST_ELAPSED) {
      throw new BadLineException(
          "time",
          text,
          "is an elapsed time or a spreadsheet's day number. Save it as a date and time");
    }
    int fraction = end + 1;
    long millis = count;
    truncated = false;
    if (guessed ? count < LATEST_GUESS / 1000 : SECONDS.equals(format)) {
      millis = Math.min(count, LATEST);
      for (int i = 0; i < 3; i++, fraction++) {
        millis = millis * 10 + (fraction < text.length() ? text.charAt(fraction) - '0' : 0);
      }
    }
    while (guessed && millis >= LATEST_GUESS) {
      truncated |= millis % 1000 != 0;
      millis /= 1000;
    }
    for (; fraction < text.length(); fraction++) {
      truncated |= text.charAt(fraction) != '0';
    }
    if (millis > LATEST || (guessed && millis < EARLIEST_GUESS)) {
      throw new BadLineException(
          "time",
          text,
          guessed
              ? "is not an epoch time between 1990 and 2100" + formatAdvice()
              : "lies after the year " + LAST_YEAR);
    }
    return millis;
  }
}
