package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A non-null scalar that compares as it does in Spark. Only values of one column are ever compared.
 */
public sealed interface Datum extends Comparable<Datum>, Serializable {
  /** A float or a double. As in Spark, the two zeros are equal, and NaN is the largest. */
  static Datum of(double value) {
    return new Rank(VectorOrder.rank(value));
  }

  /** A copy of an entry of a scalar vector. */
  static Datum of(Vector vector, int index) {
    if (vector instanceof NumberVector numbers) {
      return new Rank(VectorOrder.rank(numbers, index));
    }
    if (vector instanceof BytesVector bytes) {
      int from = bytes.offset(index);
      return new Bytes(Arrays.copyOfRange(bytes.bytes(), from, from + bytes.length(index)));
    }
    return new Decimal(((DecimalVector) vector).get(index));
  }

  /**
   * An integer as a {@link NumberVector} holds it, or the {@link VectorOrder#rank} of a
   * floating-point number.
   */
  record Rank(long value) implements Datum {
    @Override
    public int compareTo(Datum other) {
      return Long.compare(value, ((Rank) other).value);
    }
  }

  /** A blob, or text in UTF-8. */
  @SuppressWarnings("ArrayRecordComponent") // Compared by content, and never changed.
  record Bytes(byte[] value) implements Datum {
    @Override
    public int compareTo(Datum other) {
      return Arrays.compareUnsigned(value, ((Bytes) other).value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Bytes that && Arrays.equals(value, that.value);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(value);
    }

    @Override
    public String toString() {
      return "0x" + HexFormat.of().formatHex(value);
    }
  }

  /** A decimal or a varint. */
  record Decimal(BigDecimal value) implements Datum {
    @Override
    public int compareTo(Datum other) {
      return value.compareTo(((Decimal) other).value);
    }
  }
}
