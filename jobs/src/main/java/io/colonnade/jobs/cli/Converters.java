package io.colonnade.jobs.cli;

import io.colonnade.jobs.heartrate.Alerts;
import io.colonnade.jobs.heartrate.ValidRates;
import io.colonnade.jobs.heartrate.Width;
import io.colonnade.storage.ColonnadeException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The forms that option values take, each refused with an example of a good one. */
public final class Converters {
  private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,8}) ?(s|m|min|h|d)");
  private static final Pattern LIMIT = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)([xX]?)");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9}) ?- ?([1-9]\\d{0,8})");

  private Converters() {}

  /** A whole number above zero. */
  public static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[1-9]\\d{0,8}")) {
        throw refuse(text, "a whole number above zero");
      }
      return Integer.valueOf(text);
    }
  }

  /** Unlike other durations, it may be zero. */
  public static final class DurationOrZero implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return text.matches("0[smhd]?") ? Duration.ZERO : duration(text);
    }
  }

  public static CommandLine register(CommandLine line) {
    return line.registerConverter(Duration.class, Converters::duration)
        .registerConverter(Alerts.Limit.class, Converters::limit)
        .registerConverter(ValidRates.class, Converters::validRates)
        .registerConverter(Width.class, Converters::width)
        .registerConverter(LocalDate.class, Converters::date)
        .registerConverter(ZoneId.class, Converters::zone);
  }

  private static Duration duration(String text) {
    Matcher matcher = DURATION.matcher(text);
    if (!matcher.matches()) {
      throw refuse(text, "a duration such as 30s, 5m, 2h or 1d");
    }
    long number = Long.parseLong(matcher.group(1));
    return switch (matcher.group(2)) {
      case "s" -> Duration.ofSeconds(number);
      case "h" -> Duration.ofHours(number);
      case "d" -> Duration.ofDays(number);
      default -> Duration.ofMinutes(number);
    };
  }

  private static Alerts.Limit limit(String text) {
    Matcher matcher = LIMIT.matcher(text);
    if (!matcher.matches()) {
      throw refuse(text, "a rate such as 160 or a multiple such as 1.8x");
    }
    return new Alerts.Limit(Double.parseDouble(matcher.group(1)), !matcher.group(2).isEmpty());
  }

  private static ValidRates validRates(String text) {
    Matcher range = RANGE.matcher(text);
    if (!range.matches() || Integer.parseInt(range.group(1)) > Integer.parseInt(range.group(2))) {
      throw refuse(text, "a range such as 30-250");
    }
    return new ValidRates(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
  }

  private static Width width(String text) {
    try {
      return Width.parse(text);
    } catch (ColonnadeException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static LocalDate date(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeException e) {
      throw refuse(text, "a date such as 2019-03-04");
    }
  }

  /** Every spelling of UTC gives one zone, so that results in it count as the same. */
  private static ZoneId zone(String text) {
    try {
      ZoneId zone = ZoneId.of(text).normalized();
      return zone.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : zone;
    } catch (DateTimeException e) {
      throw refuse(text, "a zone such as Europe/Paris or +02:00");
    }
  }

  private static TypeConversionException refuse(String text, String expected) {
    return new TypeConversionException("'" + text + "' is not " + expected);
  }
}
