package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import java.util.Arrays;

/** Spark's order of the entries of scalar vectors. The entries must not be null. */
public final class VectorOrder {
  private VectorOrder() {}

  /** A long that sorts as Spark sorts the double. Adding zero turns -0.0 into 0.0. */
  public static long rank(double value) {
    return flipNegative(Double.doubleToLongBits(value + 0.0));
  }

  static double unrank(long rank) {
    return Double.longBitsToDouble(flipNegative(rank));
  }

  static long rank(NumberVector vector, int index) {
    return vector.isFloating() ? rank(vector.getDouble(index)) : vector.getLong(index);
  }

  public static int compare(Vector a, int aIndex, Vector b, int bIndex) {
    if (a instanceof NumberVector numbers) {
      return Long.compare(rank(numbers, aIndex), rank((NumberVector) b, bIndex));
    }
    if (a instanceof BytesVector left) {
      BytesVector right = (BytesVector) b;
      return compare(left, aIndex, right.bytes(), right.offset(bIndex), right.length(bIndex));
    }
    return ((DecimalVector) a).get(aIndex).compareTo(((DecimalVector) b).get(bIndex));
  }

  public static int compare(Vector vector, int index, Datum datum) {
    if (datum instanceof Datum.Rank rank) {
      return Long.compare(rank((NumberVector) vector, index), rank.value());
    }
    if (datum instanceof Datum.Bytes bytes) {
      return compare((BytesVector) vector, index, bytes.value(), 0, bytes.value().length);
    }
    return ((DecimalVector) vector).get(index).compareTo(((Datum.Decimal) datum).value());
  }

  private static int compare(BytesVector vector, int index, byte[] other, int at, int length) {
    int from = vector.offset(index);
    return Arrays.compareUnsigned(
        vector.bytes(), from, from + vector.length(index), other, at, at + length);
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
