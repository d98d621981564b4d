package io.colonnade.storage.model.schema;

import java.util.StringJoiner;

/** Formats addresses. The JDK would turn an IPv4-mapped IPv6 address into an IPv4 one. */
final class InetText {
  private InetText() {}

  /** Gives four decimal or eight hexadecimal groups, as the Spark Cassandra Connector does. */
  static String format(byte[] bytes, int offset, int length) {
    if (length != 4 && length != 16) {
      throw new MalformedValueException(ScalarType.INET);
    }
    StringJoiner text = new StringJoiner(length == 4 ? "." : ":");
    for (int at = offset; at < offset + length; at += length == 4 ? 1 : 2) {
      text.add(
          length == 4
              ? Integer.toString(bytes[at] & 0xFF)
              : Integer.toHexString(BigEndian.getUnsignedShort(bytes, at)));
    }
    return text.toString();
  }
}
