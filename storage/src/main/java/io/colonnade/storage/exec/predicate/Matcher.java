package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.exec.predicate.ValueSet.Cut;
import io.colonnade.storage.model.schema.ScalarBytes;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TimeUuids;
import io.colonnade.storage.model.schema.UuidText;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Tests the rows of batches against a condition, a column at a time. */
public abstract class Matcher {
  public static Matcher of(Condition condition, List<Field> fields) {
    if (condition instanceof Condition.In in) {
      return in.field() instanceof Field.UuidTime time
          ? new InSet(fields.indexOf(time.uuid()), timesIn(), in.values())
          : new InSet(fields.indexOf(in.field()), UnaryOperator.identity(), in.values());
    }
    Condition.Junction junction = (Condition.Junction) condition;
    return new Junction(
        junction.all(),
        junction.parts().stream().map(part -> of(part, fields)).toArray(Matcher[]::new));
  }

  /**
   * Marks the rows that pass. If it can tell at once that all do, it returns true and leaves the
   * marks undefined.
   */
  public abstract boolean match(Batch batch, boolean[] passed);

  /** Turns vectors of timeuuids, which hold their text, into one reused vector of their times. */
  private static UnaryOperator<Vector> timesIn() {
    NumberVector times = new NumberVector(ScalarType.TIMESTAMP);
    byte[] uuid = new byte[UuidText.BYTES];
    return vector -> {
      BytesVector text = (BytesVector) vector;
      times.clear();
      for (int i = 0; i < text.size(); i++) {
        if (!text.isNull(i)
            && UuidText.parse(text.bytes(), text.offset(i), text.length(i), uuid, 0)
            && ScalarBytes.isTimeBased(uuid, 0)) {
          times.appendLong(TimeUuids.micros(uuid));
        } else {
          times.appendNull();
        }
      }
      return times;
    };
  }

  private static final class Junction extends Matcher {
    private final boolean all;
    private final Matcher[] parts;
    private boolean[] part = new boolean[0];

    Junction(boolean all, Matcher[] parts) {
      this.all = all;
      this.parts = parts;
    }

    @Override
    public boolean match(Batch batch, boolean[] passed) {
      int rows = batch.rows();
      if (part.length < rows) {
        part = new boolean[passed.length];
      }
      boolean[] marks = part;
      Arrays.fill(passed, 0, rows, all);
      boolean plain = all;
      for (Matcher matcher : parts) {
        if (matcher.match(batch, marks)) {
          if (!all) {
            return true;
          }
        } else if (all) {
          plain = false;
          for (int row = 0; row < rows; row++) {
            passed[row] &= marks[row];
          }
        } else {
          for (int row = 0; row < rows; row++) {
            passed[row] |= marks[row];
          }
        }
      }
      return plain;
    }
  }

  private static final class InSet extends Matcher {
    private final int column;
    private final UnaryOperator<Vector> tested;
    private final ValueSet values;
    private final Cut[] cuts;

    /**
     * For a numeric column, the lowest rank after each cut. A cut after the highest rank has none.
     */
    private final long[] steps;

    InSet(int column, UnaryOperator<Vector> tested, ValueSet values) {
      this.tested = tested;
      this.column = column;
      this.values = values;
      cuts = values.cuts().toArray(Cut[]::new);
      long[] ranks = new long[cuts.length];
      int count = 0;
      for (Cut cut : cuts) {
        if (cut.value() instanceof Datum.Rank rank
            && !(cut.after() && rank.value() == Long.MAX_VALUE)) {
          ranks[count++] = rank.value() + (cut.after() ? 1 : 0);
        }
      }
      steps = Arrays.copyOf(ranks, count);
    }

    @Override
    public boolean match(Batch batch, boolean[] passed) {
      Vector vector = tested.apply(batch.vector(column));
      if (cuts.length == 0 && values.hasLowest() && vector.nullCount() == 0) {
        return true;
      }
      if (batch.isPerRun(column)) {
        for (int run = 0; run < batch.runs(); run++) {
          Arrays.fill(passed, batch.runStart(run), batch.runEnd(run), contains(vector, run));
        }
      } else if (vector instanceof NumberVector numbers
          && (steps.length == 1 || steps.length == 2)) {
        matchRange(numbers, batch.rows(), passed);
      } else {
        for (int row = 0; row < batch.rows(); row++) {
          passed[row] = contains(vector, row);
        }
      }
      return false;
    }

    private void matchRange(NumberVector vector, int rows, boolean[] passed) {
      long low = steps[0];
      long high = steps.length == 2 ? steps[1] - 1 : Long.MAX_VALUE;
      boolean outside = values.hasLowest();
      boolean floating = vector.isFloating();
      long[] numbers = vector.values();
      for (int row = 0; row < rows; row++) {
        long rank =
            floating ? VectorOrder.rank(Double.longBitsToDouble(numbers[row])) : numbers[row];
        passed[row] = outside ^ (rank < low) ^ (rank <= high);
      }
      if (vector.nullCount() > 0) {
        for (int row = 0; row < rows; row++) {
          passed[row] = vector.isNull(row) ? values.hasNull() : passed[row];
        }
      }
    }

    private boolean contains(Vector vector, int index) {
      if (vector.isNull(index)) {
        return values.hasNull();
      }
      int low = 0;
      int high = cuts.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        int order = VectorOrder.compare(vector, index, cuts[middle].value());
        if (order > 0 || (order == 0 && !cuts[middle].after())) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return values.hasLowest() ^ (low % 2 == 1);
    }
  }
}
