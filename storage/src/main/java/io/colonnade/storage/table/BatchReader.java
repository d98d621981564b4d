package io.colonnade.storage.table;

import io.colonnade.storage.model.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Reads one split. */
public interface BatchReader extends AutoCloseable {
  /** The next batch, which has rows and is valid until the next call, or null at the end. */
  @Nullable Batch next();

  @Override
  void close();
}
