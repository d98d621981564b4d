package io.colonnade.jobs.series;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One task's result. It reads on only when Spark has taken all the rows that the fold gave. */
final class FoldedRows implements Iterator<InternalRow> {
  /** What an executor needs to know. With {@code newestFirst}, each series arrives backwards. */
  record Task(SeriesFunction function, ZoneId zone, boolean newestFirst, StructType result)
      implements Serializable {
    Iterator<InternalRow> run(SeriesReader input) {
      return new FoldedRows(this, input);
    }
  }

  private final SeriesReader input;
  private final FoldOutput output = new FoldOutput();
  private final Fold fold;
  private final UnsafeProjection projection;

  /** The row that is given to Spark. It starts with the key of the series being folded. */
  private final @Nullable Object[] cells;

  private final InternalRow row;
  private boolean inSeries;
  private boolean hasPiece;

  private FoldedRows(Task task, SeriesReader input) {
    this.input = input;
    Fold forwards = task.function.start(task.zone, output);
    fold = task.newestFirst ? SeriesBuffer.reversing(forwards) : forwards;
    projection = UnsafeProjection.create(task.result);
    cells = new Object[task.result.fields().length];
    row = new GenericInternalRow(cells);
  }

  @Override
  public boolean hasNext() {
    while (!output.hasNext()) {
      hasPiece = hasPiece || input.next();
      if (inSeries && (!hasPiece || input.startsSeries)) {
        fold.finish();
        inSeries = false;
      } else if (hasPiece) {
        cells[0] = input.key;
        fold.add(input.times, input.values, input.count);
        inSeries = true;
        hasPiece = false;
      } else {
        return false;
      }
    }
    return true;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    System.arraycopy(output.next(), 0, cells, 1, cells.length - 1);
    return projection.apply(row);
  }
}
