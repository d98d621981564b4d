package io.colonnade.storage.exec.operator;

import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;

/** A reader that transforms the batches of another reader, and closes that reader. */
abstract class Operator implements BatchReader {
  final BatchReader input;

  Operator(BatchReader input) {
    this.input = input;
  }

  @Override
  public final void close() {
    input.close();
  }

  /** Copies one row of a batch, as a run of its own, to a batch with the same leading columns. */
  static void copyRow(Batch source, int run, int row, Batch target) {
    target.startRun();
    for (int column = 0; column < target.columns(); column++) {
      target.vector(column).appendFrom(source.vector(column), source.isPerRun(column) ? run : row);
    }
    target.addRows(1);
  }
}
