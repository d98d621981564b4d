package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Counters;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Counted reads of one component. A merge may hold thousands of these, so only a few in a JVM keep
 * their file open and read far ahead; the others open it for each read.
 */
final class ComponentFile implements AutoCloseable {
  /** Fewer than the connections in the pool of an object store's client. */
  static final int MAX_KEPT_OPEN = 64;

  private static final int CROWDED_REQUEST_BYTES = 64 << 10;
  private static final Semaphore KEPT_OPEN = new Semaphore(MAX_KEPT_OPEN);

  private final Components files;
  private final Component component;
  private final Counters counters;
  private final long length;
  private Components.@Nullable Source source;

  ComponentFile(Components files, Component component, Counters counters) {
    this.files = files;
    this.component = component;
    this.counters = counters;
    length = files.length(component);
    if (length == Components.ABSENT) {
      throw missing(files, component);
    }
  }

  static ColonnadeException missing(Components files, Component component) {
    return new ColonnadeException(
        "%s is missing; %s cannot be read without it"
            .formatted(files.path(component), files.name()));
  }

  static ColonnadeException damaged(Components files, Component component, long at, String what) {
    return new ColonnadeException(
        "%s is damaged at byte %d: %s".formatted(files.path(component), at, what));
  }

  ColonnadeException damaged(long at, String what) {
    return damaged(files, component, at, what);
  }

  long length() {
    return length;
  }

  /** The most that is worth reading ahead. */
  int requestBytes() {
    return source != null || KEPT_OPEN.availablePermits() > 0
        ? files.requestBytes()
        : Math.max(CROWDED_REQUEST_BYTES, files.requestBytes() / 8);
  }

  void read(long position, byte[] target, int offset, int count) {
    try {
      if (source == null && count < length) {
        keepOpenIfAllowed();
      }
      if (source != null) {
        source.readFully(position, target, offset, count);
      } else {
        try (Components.Source once = files.open(component)) {
          once.readFully(position, target, offset, count);
        }
      }
    } catch (IOException e) {
      throw failed(e);
    }
    counters.add(Counters.Kind.REQUESTS, 1);
    counters.add(Counters.Kind.BYTES_READ, count);
  }

  @Override
  public void close() {
    Components.Source open = source;
    if (open != null) {
      source = null;
      KEPT_OPEN.release();
      try {
        open.close();
      } catch (IOException e) {
        throw failed(e);
      }
    }
  }

  private void keepOpenIfAllowed() throws IOException {
    if (KEPT_OPEN.tryAcquire()) {
      try {
        source = files.open(component);
      } finally {
        if (source == null) {
          KEPT_OPEN.release();
        }
      }
    }
  }

  private ColonnadeException failed(IOException cause) {
    return new ColonnadeException(
        "Cannot read %s: %s".formatted(files.path(component), cause), cause);
  }
}
