package io.colonnade.storage.model.schema;

import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Serializes plain Java values as CQL scalars. */
public final class ScalarBytes {
  private ScalarBytes() {}

  /**
   * An integer, a boolean as 0 or 1, a timestamp in milliseconds, a date in days since 1970 or a
   * time in nanoseconds. The value must fit the type.
   */
  public static byte[] ofLong(ScalarType type, long value) {
    byte[] bytes = new byte[Long.BYTES];
    BigEndian.putLong(bytes, 0, type == ScalarType.DATE ? value ^ Integer.MIN_VALUE : value);
    return Arrays.copyOfRange(bytes, Long.BYTES - type.width(), Long.BYTES);
  }

  /** A float or a double. */
  public static byte[] ofDouble(ScalarType type, double value) {
    boolean narrow = type == ScalarType.FLOAT;
    return ofLong(
        type, narrow ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
  }

  /** A decimal with the value's own scale, or a varint without the value's fraction. */
  public static byte[] ofDecimal(ScalarType type, BigDecimal value) {
    return type == ScalarType.VARINT ? value.toBigInteger().toByteArray() : Decimals.encode(value);
  }

  /**
   * An inet, or null if the text is not an IPv4 or IPv6 address. Netty's parser, unlike the JDK's,
   * never looks up a host name. It would silently drop a zone such as {@code %eth0}.
   */
  public static byte @Nullable [] ofAddress(String text) {
    return text.contains("%") ? null : NetUtil.createByteArrayFromIpAddressString(text);
  }

  /** Whether a serialized UUID has version 1, which a timeuuid requires. */
  public static boolean isTimeBased(byte[] uuid, int at) {
    return (uuid[at + 6] & 0xF0) == 0x10;
  }
}
