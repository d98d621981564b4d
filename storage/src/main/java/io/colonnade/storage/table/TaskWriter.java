package io.colonnade.storage.table;

/** The writer of one attempt of one task. */
public interface TaskWriter extends AutoCloseable {
  /** Returns once everything written is durable. */
  TableWrite.Receipt finish();

  /**
   * Frees resources. Unless {@link #finish} has returned, it also discards the output if it can.
   */
  @Override
  void close();
}
