package io.colonnade.storage.table;

/** Reads the raw cells of one split, partition by partition in ring order. */
public interface CellReader extends AutoCloseable {
  /** Gives the sink the next few rows, always whole ones. Returns false when nothing was left. */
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
