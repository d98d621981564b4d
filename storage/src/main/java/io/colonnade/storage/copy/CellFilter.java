package io.colonnade.storage.copy;

import io.colonnade.storage.table.CellReader;
import java.io.Serializable;

/** One step that a copy's cells pass through in a task. */
@FunctionalInterface
public interface CellFilter extends Serializable {
  /** Closing the result closes {@code cells}. */
  CellReader apply(CellReader cells);
}
