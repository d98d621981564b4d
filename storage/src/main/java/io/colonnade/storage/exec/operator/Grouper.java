package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.operator.Aggregation.Group;
import io.colonnade.storage.exec.predicate.VectorOrder;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.Field;
import java.util.List;

/** Reads one grouping value from batches, and finds how many consecutive rows share it. */
class Grouper {
  final int column;

  private Grouper(int column) {
    this.column = column;
  }

  static Grouper of(Group group, List<Field> fields) {
    int column = fields.indexOf(group.field());
    TimeBucket bucket = group.bucket();
    return bucket == null ? new Grouper(column) : new Bucketed(column, bucket);
  }

  /**
   * Adds the entry at {@code from} to the key. Returns the index of the first different entry, or
   * {@code to}.
   */
  int addKey(Batch batch, int from, int to, GroupTable table) {
    Vector vector = batch.vector(column);
    table.add(vector, from);
    boolean isNull = vector.isNull(from);
    int end = from + 1;
    while (end < to
        && vector.isNull(end) == isNull
        && (isNull || VectorOrder.compare(vector, end, vector, from) == 0)) {
      end++;
    }
    return end;
  }

  /** Appends to the output the value that was last added to the key. */
  void emit(Batch batch, int index, Vector output) {
    output.appendFrom(batch.vector(column), index);
  }

  /** Whether an earlier value cannot occur again, given that the rows are sorted by this field. */
  boolean isMonotonic() {
    return true;
  }

  private static final class Bucketed extends Grouper {
    private final BucketCursor cursor;

    Bucketed(int column, TimeBucket bucket) {
      super(column);
      cursor = new BucketCursor(bucket);
    }

    @Override
    int addKey(Batch batch, int from, int to, GroupTable table) {
      NumberVector times = (NumberVector) batch.vector(column);
      if (times.isNull(from)) {
        return super.addKey(batch, from, to, table);
      }
      table.addLong(cursor.of(times.getLong(from)));
      int end = cursor.endOfBucket(times.values(), from + 1, to);
      if (times.nullCount() > 0) {
        for (int row = from + 1; row < end; row++) {
          if (times.isNull(row)) {
            return row;
          }
        }
      }
      return end;
    }

    @Override
    void emit(Batch batch, int index, Vector output) {
      NumberVector times = (NumberVector) batch.vector(column);
      if (times.isNull(index)) {
        output.appendNull();
      } else {
        ((NumberVector) output).appendLong(cursor.of(times.getLong(index)));
      }
    }

    @Override
    boolean isMonotonic() {
      return cursor.isMonotonic();
    }
  }
}
