package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.operator.Aggregation.Aggregate;
import io.colonnade.storage.exec.operator.Aggregation.Function;
import io.colonnade.storage.exec.operator.Aggregation.Overflow;
import io.colonnade.storage.exec.predicate.Datum;
import io.colonnade.storage.exec.predicate.VectorOrder;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;

/**
 * The state of one aggregate for all groups, with Spark's arithmetic. Subclasses receive ranges of
 * values that belong to one group and hold no null, so they need only a plain loop over an array.
 */
abstract class Accumulator {
  private static final int NO_COLUMN = -1;

  private final int column;

  /** How many values each group has received. */
  long[] counts = new long[0];

  long[] states = new long[0];

  private Accumulator(int column) {
    this.column = column;
  }

  static Accumulator of(Aggregate aggregate, List<Field> fields, Overflow overflow) {
    Field field = aggregate.field();
    if (field == null || aggregate.function() == Function.COUNT) {
      return new Count(field == null ? NO_COLUMN : fields.indexOf(field));
    }
    int column = fields.indexOf(field);
    boolean max = aggregate.function() == Function.MAX;
    if (aggregate.isExtreme()) {
      return Vector.of(field.type(), field.shape()) instanceof NumberVector
          ? new NumberExtreme(column, max)
          : new DatumExtreme(column, max);
    }
    boolean average = aggregate.function() == Function.AVG;
    if (field.type() == ScalarType.FLOAT
        || field.type() == ScalarType.DOUBLE
        || (average && aggregate.addsLongs())) {
      return new DoubleSum(column, average);
    }
    return aggregate.addsLongs()
        ? new LongSum(column, aggregate, overflow)
        : new SmallSum(column, average);
  }

  /** Starts a group with no values. */
  final void open(int group) {
    if (group == counts.length) {
      grow(Math.max(16, 2 * group));
    }
    counts[group] = 0;
    states[group] = 0;
  }

  /** Adds some rows of one run to a group. */
  final void add(int group, Batch batch, int run, int from, int to) {
    if (column == NO_COLUMN) {
      counts[group] += to - from;
      return;
    }
    Vector vector = batch.vector(column);
    if (batch.isPerRun(column)) {
      for (int row = from; row < to && !vector.isNull(run); row++) {
        addRange(group, vector, run, run + 1);
      }
      return;
    }
    int start = from;
    if (vector.nullCount() > 0) {
      for (int row = from; row < to; row++) {
        if (vector.isNull(row)) {
          addRange(group, vector, start, row);
          start = row + 1;
        }
      }
    }
    addRange(group, vector, start, to);
  }

  /** Appends a group's result. */
  void emit(int group, Vector output) {
    if (counts[group] == 0) {
      output.appendNull();
    } else {
      emitValue(group, output);
    }
  }

  /** Whether the group's sum overflowed under {@link Overflow#DEFER}. */
  boolean defersOverflow(int group) {
    return false;
  }

  /** Starts a group with a given sum. */
  final void setSum(int group, long sum) {
    counts[group] = 1;
    states[group] = sum;
  }

  void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    states = Arrays.copyOf(states, capacity);
  }

  void emitValue(int group, Vector output) {
    ((NumberVector) output).appendLong(states[group]);
  }

  /** Adds one or more values. The group's count does not include them yet. */
  abstract void addValues(int group, Vector vector, int from, int to);

  private void addRange(int group, Vector vector, int from, int to) {
    if (from < to) {
      addValues(group, vector, from, to);
      counts[group] += to - from;
    }
  }

  private static void appendDouble(Vector output, double value) {
    ((NumberVector) output).appendLong(Double.doubleToRawLongBits(value));
  }

  private static final class Count extends Accumulator {
    Count(int column) {
      super(column);
    }

    @Override
    void addValues(int group, Vector vector, int from, int to) {}

    @Override
    void emit(int group, Vector output) {
      ((NumberVector) output).appendLong(counts[group]);
    }
  }

  /** Sums integers of up to 32 bits. A long can hold the sum of more than four billion of them. */
  private static final class SmallSum extends Accumulator {
    private final boolean average;

    SmallSum(int column, boolean average) {
      super(column);
      this.average = average;
    }

    @Override
    void addValues(int group, Vector vector, int from, int to) {
      long[] values = ((NumberVector) vector).values();
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += values[i];
      }
      states[group] = Math.addExact(states[group], sum);
    }

    @Override
    void emitValue(int group, Vector output) {
      if (average) {
        appendDouble(output, (double) states[group] / counts[group]);
      } else {
        super.emitValue(group, output);
      }
    }
  }

  /** Sums longs, and tracks how often the sum overflowed upwards minus how often downwards. */
  private static final class LongSum extends Accumulator {
    private final Aggregate aggregate;
    private final Overflow overflow;
    private long[] wraps = new long[0];

    LongSum(int column, Aggregate aggregate, Overflow overflow) {
      super(column);
      this.aggregate = aggregate;
      this.overflow = overflow;
    }

    @Override
    void addValues(int group, Vector vector, int from, int to) {
      long[] values = ((NumberVector) vector).values();
      long sum = states[group];
      long wrapped = counts[group] == 0 ? 0 : wraps[group];
      for (int i = from; i < to; i++) {
        long next = sum + values[i];
        if (((sum ^ next) & (values[i] ^ next)) < 0) {
          if (overflow == Overflow.FAIL) {
            throw new ArithmeticException("[ARITHMETIC_OVERFLOW] long overflow in " + aggregate);
          }
          wrapped += Long.signum(values[i]);
        }
        sum = next;
      }
      states[group] = sum;
      wraps[group] = wrapped;
    }

    @Override
    boolean defersOverflow(int group) {
      return overflow == Overflow.DEFER && counts[group] > 0 && wraps[group] != 0;
    }

    @Override
    void grow(int capacity) {
      super.grow(capacity);
      wraps = Arrays.copyOf(wraps, capacity);
    }
  }

  /** Sums in row order, because the rounding depends on the order. */
  private static final class DoubleSum extends Accumulator {
    private final boolean average;

    DoubleSum(int column, boolean average) {
      super(column);
      this.average = average;
    }

    @Override
    void addValues(int group, Vector vector, int from, int to) {
      NumberVector numbers = (NumberVector) vector;
      long[] values = numbers.values();
      boolean floating = numbers.isFloating();
      double sum = Double.longBitsToDouble(states[group]);
      for (int i = from; i < to; i++) {
        sum += floating ? Double.longBitsToDouble(values[i]) : (double) values[i];
      }
      states[group] = Double.doubleToRawLongBits(sum);
    }

    @Override
    void emitValue(int group, Vector output) {
      double sum = Double.longBitsToDouble(states[group]);
      appendDouble(output, average ? sum / counts[group] : sum);
    }
  }

  private static final class NumberExtreme extends Accumulator {
    /** Inverting all bits reverses the order of longs, which turns a minimum into a maximum. */
    private final long flip;

    NumberExtreme(int column, boolean max) {
      super(column);
      flip = max ? 0 : -1;
    }

    @Override
    void addValues(int group, Vector vector, int from, int to) {
      NumberVector numbers = (NumberVector) vector;
      long[] values = numbers.values();
      long best = counts[group] == 0 ? values[from] : states[group];
      if (numbers.isFloating()) {
        long bestRank = VectorOrder.rank(Double.longBitsToDouble(best)) ^ flip;
        for (int i = from; i < to; i++) {
          long rank = VectorOrder.rank(Double.longBitsToDouble(values[i])) ^ flip;
          if (rank > bestRank) {
            bestRank = rank;
            best = values[i];
          }
        }
      } else {
        best ^= flip;
        for (int i = from; i < to; i++) {
          best = Math.max(best, values[i] ^ flip);
        }
        best ^= flip;
      }
      states[group] = best;
    }
  }

  private static final class DatumExtreme extends Accumulator {
    private final int sign;
    private Datum[] bests = new Datum[0];

    DatumExtreme(int column, boolean max) {
      super(column);
      sign = max ? 1 : -1;
    }

    @Override
    void addValues(int group, Vector vector, int from, int to) {
      int best = from;
      for (int i = from + 1; i < to; i++) {
        if (sign * VectorOrder.compare(vector, i, vector, best) > 0) {
          best = i;
        }
      }
      if (counts[group] == 0 || sign * VectorOrder.compare(vector, best, bests[group]) > 0) {
        bests[group] = Datum.of(vector, best);
      }
    }

    @Override
    void emitValue(int group, Vector output) {
      if (bests[group] instanceof Datum.Bytes bytes) {
        ((BytesVector) output).appendBytes(bytes.value(), 0, bytes.value().length);
      } else {
        ((DecimalVector) output).appendDecimal(((Datum.Decimal) bests[group]).value());
      }
    }

    @Override
    void grow(int capacity) {
      super.grow(capacity);
      bests = Arrays.copyOf(bests, capacity);
    }
  }
}
