package io.colonnade.storage.table;

import io.colonnade.storage.model.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Reads one split. */
public interface BatchReader extends AutoCloseable {
  /** Returns the next batch, or null at the end. It has rows and is valid until the next call. */
  @Nullable Batch next();

  @Override
  void close();
}
