package io.colonnade.storage.backend.store.write;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * A task's share of the memory for sorting. The writers that are open in this JVM share it equally,
 * because the number of processors says little about how many tasks an executor runs at once.
 */
final class SortMemory implements AutoCloseable {
  private static final long MIN_BYTES = 2 << 20;
  private static final long MAX_BYTES = 128 << 20;

  /** The total for all tasks. It is part of the heap that Spark leaves to user code. */
  private static final long ALL_BYTES = Runtime.getRuntime().maxMemory() / 6;

  private static final AtomicInteger SHARES = new AtomicInteger();

  private final long maxBytes;
  private boolean closed;

  /** Takes a share of at most {@code maxBytes}, or of the default maximum if that is 0. */
  SortMemory(long maxBytes) {
    this.maxBytes = maxBytes > 0 ? maxBytes : MAX_BYTES;
    SHARES.incrementAndGet();
  }

  boolean isFullWith(long bytes) {
    return bytes >= maxBytes || (bytes >= MIN_BYTES && bytes * SHARES.get() >= ALL_BYTES);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      SHARES.decrementAndGet();
    }
  }
}
