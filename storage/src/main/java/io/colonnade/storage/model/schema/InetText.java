package io.colonnade.storage.model.schema;

import java.util.StringJoiner;

/** Addresses as text, without the JDK's name look-ups and its folding of mapped addresses. */
final class InetText {
  private InetText() {}

  /** Four decimal or eight hexadecimal groups, as the JDK and so the Spark Cassandra Connector. */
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
