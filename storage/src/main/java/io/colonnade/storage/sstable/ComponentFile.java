package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Counters;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Reads one component, and counts requests and bytes. A merge may hold thousands of these, so only
 * a few in a JVM keep their file open and read far ahead. The others open it for each read.
 */
final class ComponentFile implements AutoCloseable {
  /** This stays below the size of an object store client's connection pool. */
  static final int MAX_KEPT_OPEN = 64;

  private static final int MIN_REQUEST_BYTES = 64 << 10;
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

  /** How many bytes to read ahead at most. A reader that cannot keep its file open gets fewer. */
  int requestBytes() {
    return source != null || KEPT_OPEN.availablePermits() > 0
        ? files.requestBytes()
        : Math.max(MIN_REQUEST_BYTES, files.requestBytes() / 8);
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

  /** Reads the whole component. */
  long crc32() {
    CRC32 crc = new CRC32();
    byte[] buffer = new byte[(int) Math.min(length, requestBytes())];
    for (long at = 0; at < length; at += buffer.length) {
      int count = (int) Math.min(buffer.length, length - at);
      read(at, buffer, 0, count);
      crc.update(buffer, 0, count);
    }
    return crc.getValue();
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
