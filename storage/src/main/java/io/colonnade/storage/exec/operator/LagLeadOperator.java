package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.predicate.VectorOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds lag and lead columns. It puts the last rows of each batch in front of the next batch, so
 * that a row and its neighbours are in one run. A row is held back until the rows that it leads to
 * have arrived.
 */
public final class LagLeadOperator extends Operator {
  private final int outputFields;
  private final int[] keyColumns;
  private final int[] sources;
  private final int[] offsets;
  private final int behind;
  private final int ahead;
  private final Batch output;

  private Batch window;
  private Batch spare;

  /** The first row of the window that has not been emitted yet. */
  private int pending;

  private boolean exhausted;

  /**
   * The output starts with the first {@code outputFields} fields, which include the partition key.
   */
  public LagLeadOperator(
      BatchReader input, List<Field> fields, int outputFields, List<LagLead> lagLeads) {
    super(input);
    this.outputFields = outputFields;
    keyColumns = IntStream.range(0, fields.size()).filter(i -> isKey(fields.get(i))).toArray();
    sources = lagLeads.stream().mapToInt(lagLead -> fields.indexOf(lagLead.field())).toArray();
    offsets = lagLeads.stream().mapToInt(LagLead::offset).toArray();
    behind = IntStream.of(offsets).reduce(0, (most, offset) -> Math.max(most, -offset));
    ahead = IntStream.of(offsets).reduce(0, Math::max);
    List<Field> columns = new ArrayList<>(fields.subList(0, outputFields));
    lagLeads.forEach(lagLead -> columns.add(lagLead.field()));
    output = Field.newBatch(columns);
    window = Field.newBatch(fields);
    spare = Field.newBatch(fields);
  }

  @Override
  public @Nullable Batch next() {
    output.clear();
    while (output.rows() == 0 && !exhausted) {
      Batch batch = input.next();
      exhausted = batch == null;
      dropUnneededRows();
      if (batch != null) {
        append(batch);
      }
      int ready = exhausted ? window.rows() : Math.max(lastRunStart(), window.rows() - ahead);
      emit(pending, ready);
      pending = Math.max(pending, ready);
    }
    return output.rows() == 0 ? null : output;
  }

  private void dropUnneededRows() {
    int from = Math.max(lastRunStart(), Math.min(pending - behind, window.rows() - 1));
    Batch kept = spare;
    kept.clear();
    if (window.rows() > 0) {
      startRun(window, window.runs() - 1, kept, kept.columns());
      copyRows(window, from, window.rows(), kept, kept.columns());
      kept.addRows(window.rows() - from);
    }
    pending -= from;
    spare = window;
    window = kept;
  }

  private void append(Batch batch) {
    copyRows(batch, 0, batch.rows(), window, window.columns());
    for (int run = 0; run < batch.runs(); run++) {
      if (run > 0 || !continuesWindow(batch)) {
        startRun(batch, run, window, window.columns());
      }
      window.addRows(batch.runEnd(run) - batch.runStart(run));
    }
  }

  private boolean continuesWindow(Batch batch) {
    boolean same = window.runs() > 0;
    for (int i = 0; same && i < keyColumns.length; i++) {
      Vector earlier = window.vector(keyColumns[i]);
      Vector later = batch.vector(keyColumns[i]);
      same =
          (earlier.isNull(0) || later.isNull(0))
              ? earlier.isNull(0) == later.isNull(0)
              : VectorOrder.compare(earlier, 0, later, 0) == 0;
    }
    return same;
  }

  private void emit(int from, int to) {
    if (from >= to) {
      return;
    }
    copyRows(window, from, to, output, outputFields);
    for (int run = 0; run < window.runs(); run++) {
      int start = Math.max(from, window.runStart(run));
      int end = Math.min(to, window.runEnd(run));
      if (start < end) {
        startRun(window, run, output, outputFields);
        output.addRows(end - start);
        for (int i = 0; i < sources.length; i++) {
          appendOffsetRows(i, run, start + offsets[i], end + offsets[i]);
        }
      }
    }
  }

  /** Appends the values of some rows, and a null for each that lies outside the run. */
  private void appendOffsetRows(int index, int run, int from, int to) {
    Vector target = output.vector(outputFields + index);
    int start = Math.min(to, Math.max(from, window.runStart(run)));
    int end = Math.max(start, Math.min(to, window.runEnd(run)));
    for (int row = from; row < start; row++) {
      target.appendNull();
    }
    target.appendRange(window.vector(sources[index]), start, end);
    for (int row = end; row < to; row++) {
      target.appendNull();
    }
  }

  private int lastRunStart() {
    return window.runs() == 0 ? 0 : window.runStart(window.runs() - 1);
  }

  private static void startRun(Batch source, int run, Batch target, int columns) {
    target.startRun();
    for (int column = 0; column < columns; column++) {
      if (source.isPerRun(column)) {
        target.vector(column).appendFrom(source.vector(column), run);
      }
    }
  }

  private static void copyRows(Batch source, int from, int to, Batch target, int columns) {
    for (int column = 0; column < columns; column++) {
      if (!source.isPerRun(column)) {
        target.vector(column).appendRange(source.vector(column), from, to);
      }
    }
  }

  private static boolean isKey(Field field) {
    return field instanceof Field.Value value && value.column().kind() == Column.Kind.PARTITION_KEY;
  }
}
