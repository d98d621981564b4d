package io.colonnade.connector.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Turns batches into Spark's rows. Spark's own conversion copies a partition's key into every row.
 * This one builds the first row of a run, and then overwrites only the numbers that change.
 */
final class RunRows extends AbstractIterator<InternalRow> {
  /** How a column is overwritten. A vector holds a double as its bits, and a boolean as 0 or 1. */
  private enum Slot {
    LONG,
    INT,
    FLOAT,
    SHORT,
    BYTE;

    static @Nullable Slot of(DataType type) {
      return switch (type.typeName()) {
        case "long", "timestamp", "double" -> LONG;
        case "integer", "date" -> INT;
        case "float" -> FLOAT;
        case "short" -> SHORT;
        case "byte", "boolean" -> BYTE;
        default -> null;
      };
    }
  }

  private record Change(int ordinal, Slot slot, VectorColumn column) {}

  private final Iterator<ColumnarBatch> batches;
  private final UnsafeProjection projection;
  private final @Nullable Slot[] slots;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private UnsafeRow current = new UnsafeRow();
  private Change[] changes = {};

  /** Each row's run, or null if every row of this batch must be built whole. */
  private int @Nullable [] runs;

  private int rows;
  private int row;

  RunRows(Iterator<ColumnarBatch> batches, StructType schema) {
    this.batches = batches;
    projection = UnsafeProjection$.MODULE$.create(schema);
    slots =
        Arrays.stream(schema.fields()).map(field -> Slot.of(field.dataType())).toArray(Slot[]::new);
  }

  @Override
  public boolean hasNext() {
    return row < rows || nextBatch();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int at = row++;
    int[] runOfRow = runs;
    if (runOfRow == null || at == 0 || runOfRow[at] != runOfRow[at - 1]) {
      current = projection.apply(batch.getRow(at));
    } else {
      for (Change change : changes) {
        overwrite(change.ordinal(), change.slot(), change.column(), at);
      }
    }
    return current;
  }

  private void overwrite(int ordinal, Slot slot, VectorColumn column, int at) {
    if (column.isNullAt(at)) {
      current.setNullAt(ordinal);
    } else if (slot == Slot.LONG) {
      current.setLong(ordinal, column.getLong(at));
    } else if (slot == Slot.INT) {
      current.setInt(ordinal, column.getInt(at));
    } else if (slot == Slot.FLOAT) {
      current.setFloat(ordinal, column.getFloat(at));
    } else if (slot == Slot.SHORT) {
      current.setShort(ordinal, column.getShort(at));
    } else {
      current.setByte(ordinal, column.getByte(at));
    }
  }

  private boolean nextBatch() {
    row = 0;
    rows = 0;
    while (rows == 0 && batches.hasNext()) {
      batch = batches.next();
      rows = batch.numRows();
    }
    List<Change> changing = new ArrayList<>();
    runs = null;
    for (int i = 0; i < slots.length && rows > 0; i++) {
      VectorColumn column = (VectorColumn) batch.column(i);
      Slot slot = slots[i];
      if (column.runs() != null) {
        runs = column.runs();
      } else if (slot != null) {
        changing.add(new Change(i, slot, column));
      } else {
        runs = null;
        break;
      }
    }
    changes = changing.toArray(Change[]::new);
    return rows > 0;
  }
}
