package io.colonnade.storage.model.schema;

import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Converts between a duration's CQL literal and its bytes: signed vints of months, days and
 * nanoseconds.
 */
public final class DurationText {
  /** The units of each of the three numbers, largest first, and their sizes. */
  private static final String[][] UNITS = {{"y", "mo"}, {"d"}, {"h", "m", "s", "ms", "us", "ns"}};

  private static final long[][] SIZES = {
    {12, 1}, {1}, {3_600_000_000_000L, 60_000_000_000L, 1_000_000_000, 1_000_000, 1_000, 1}
  };

  private static final Pattern LITERAL =
      Pattern.compile(
          "-?(?=\\d)(?:(\\d+)y)?(?:(\\d+)mo)?(?:(\\d+)w)?(?:(\\d+)d)?(?:(\\d+)h)?(?:(\\d+)m)?"
              + "(?:(\\d+)s)?(?:(\\d+)ms)?(?:(\\d+)[uµ]s)?(?:(\\d+)ns)?",
          Pattern.CASE_INSENSITIVE);

  private DurationText() {}

  /** Serializes a literal such as {@code 1y2mo3w4d5h6m7s8ms9us10ns}. */
  public static byte[] parse(String text) {
    Matcher units = LITERAL.matcher(text);
    if (!units.matches()) {
      throw new ColonnadeException("it is not a duration such as 1h30m or -2mo3d");
    }
    int sign = text.startsWith("-") ? -1 : 1;
    try {
      return encode(
          Math.toIntExact(sum(units, 1, sign, SIZES[0])),
          Math.toIntExact(sum(units, 3, sign, 7, 1)),
          sum(units, 5, sign, SIZES[2]));
    } catch (ArithmeticException | NumberFormatException e) {
      throw new ColonnadeException("it is too long for a duration", e);
    }
  }

  /** Serializes months, days and nanoseconds, which must not differ in sign. */
  public static byte[] encode(int months, int days, long nanos) {
    if ((months < 0 || days < 0 || nanos < 0) && (months > 0 || days > 0 || nanos > 0)) {
      throw new ColonnadeException("the months, days and time of a duration must have one sign");
    }
    byte[] bytes = new byte[3 * VarInt.MAX_SIZE];
    int at = VarInt.put(bytes, 0, VarInt.zigzag(months));
    at = VarInt.put(bytes, at, VarInt.zigzag(days));
    return Arrays.copyOf(bytes, VarInt.put(bytes, at, VarInt.zigzag(nanos)));
  }

  private static long sum(Matcher units, int firstGroup, int sign, long... sizes) {
    long sum = 0;
    for (int i = 0; i < sizes.length; i++) {
      String count = units.group(firstGroup + i);
      if (count != null) {
        sum = Math.addExact(sum, Math.multiplyExact(Long.parseLong(count), sign * sizes[i]));
      }
    }
    return sum;
  }

  static String format(byte[] bytes, int offset, int length) {
    StringBuilder text = new StringBuilder();
    boolean negative = false;
    int at = offset;
    for (int part = 0; part < UNITS.length; part++) {
      if (at >= offset + length || at + VarInt.sizeAt(bytes[at]) > offset + length) {
        throw new MalformedValueException(ScalarType.DURATION);
      }
      long rest = VarInt.unzigzag(VarInt.get(bytes, at));
      at += VarInt.sizeAt(bytes[at]);
      negative |= rest < 0;
      for (int unit = 0; unit < UNITS[part].length; unit++) {
        long count = rest / SIZES[part][unit];
        rest %= SIZES[part][unit];
        if (count != 0) {
          text.append(Math.abs(count)).append(UNITS[part][unit]);
        }
      }
    }
    return text.isEmpty() ? "0s" : (negative ? "-" : "") + text;
  }
}
