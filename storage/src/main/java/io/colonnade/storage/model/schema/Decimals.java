package io.colonnade.storage.model.schema;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A CQL decimal: int32 scale, then the unscaled value in two's complement. */
public final class Decimals {
  private Decimals() {}

  public static BigDecimal decode(byte[] bytes, int offset, int length) {
    if (length <= Integer.BYTES) {
      throw new MalformedValueException(ScalarType.DECIMAL);
    }
    return new BigDecimal(
        new BigInteger(bytes, offset + Integer.BYTES, length - Integer.BYTES),
        BigEndian.getInt(bytes, offset));
  }

  public static byte[] encode(BigDecimal value) {
    byte[] unscaled = value.unscaledValue().toByteArray();
    return ByteBuffer.allocate(Integer.BYTES + unscaled.length)
        .putInt(value.scale())
        .put(unscaled)
        .array();
  }
}
