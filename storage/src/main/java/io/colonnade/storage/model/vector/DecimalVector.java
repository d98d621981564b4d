package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.Decimals;
import io.colonnade.storage.model.schema.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * Holds CQL decimals as decimal(38,18) and varints as decimal(38,0). A value that would need
 * rounding is refused.
 */
public final class DecimalVector extends Vector {
  public static final int PRECISION = 38;
  public static final int DECIMAL_SCALE = 18;

  /** The bytes that a varint of 38 digits needs. */
  public static final int MAX_VARINT_BYTES = 16;

  private final ScalarType type;
  private final int scale;
  private final int maxBytes;
  private BigDecimal[] values = new BigDecimal[INITIAL_CAPACITY];

  public DecimalVector(ScalarType type) {
    this(type, Integer.MAX_VALUE);
  }

  private DecimalVector(ScalarType type, int maxBytes) {
    this.type = type;
    this.maxBytes = maxBytes;
    this.scale = type == ScalarType.DECIMAL ? DECIMAL_SCALE : 0;
  }

  /**
   * A vector for a varint partition key. The same number padded with sign bytes is a different
   * partition. A lookup tries every padding up to {@link #MAX_VARINT_BYTES}, so a scan must refuse
   * a longer key, which a lookup would miss.
   */
  public static DecimalVector ofVarintKeys() {
    return new DecimalVector(ScalarType.VARINT, MAX_VARINT_BYTES);
  }

  public BigDecimal get(int index) {
    return values[index];
  }

  /** Adds a value that is already in this vector's form. */
  public void appendDecimal(BigDecimal value) {
    reserve(1);
    values[size++] = value;
  }

  @Override
  public void append(byte[] source, int offset, int length) {
    if (length <= 0) {
      appendNull();
      return;
    }
    if (length > maxBytes) {
      throw new UnrepresentableValueException("key of " + length + " bytes", sparkType());
    }
    BigDecimal value =
        type == ScalarType.DECIMAL
            ? Decimals.decode(source, offset, length)
            : new BigDecimal(new BigInteger(source, offset, length));
    appendDecimal(value.signum() == 0 ? BigDecimal.ZERO.setScale(scale) : rescale(value));
  }

  private BigDecimal rescale(BigDecimal value) {
    // Checked first, since rescaling 1E+2000000000 would take minutes and gigabytes.
    long integerDigits = (long) value.precision() - value.scale();
    if (integerDigits <= PRECISION - scale && integerDigits > -scale) {
      BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
      if (scaled.compareTo(value) == 0) {
        return scaled;
      }
    }
    String shown = value.precision() > 100 ? "of " + value.precision() + " digits" : "" + value;
    throw new UnrepresentableValueException(type.cql() + " " + shown, sparkType());
  }

  private String sparkType() {
    return "decimal(" + PRECISION + "," + scale + ")";
  }

  @Override
  void appendValueFrom(Vector source, int index) {
    appendDecimal(((DecimalVector) source).values[index]);
  }

  @Override
  void grow(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}
