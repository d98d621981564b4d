package io.colonnade.storage.table;

/** Reads the raw cells of one split, partition by partition in ring order. */
public interface CellReader extends AutoCloseable {
  /** Gives the sink a bounded amount more, always whole rows; false once nothing was left. */
  boolean advance(CellSink sink);

  /** Gives the sink all remaining cells, and runs {@code checkCancelled} every few rows. */
  default void drainTo(CellSink sink, Runnable checkCancelled) {
    while (advance(sink)) {
      checkCancelled.run();
    }
  }

  @Override
  void close();
}
