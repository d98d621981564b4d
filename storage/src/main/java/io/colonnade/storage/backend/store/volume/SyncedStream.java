package io.colonnade.storage.backend.store.volume;

import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A stream that syncs its file to disk when it is closed. */
final class SyncedStream extends FilterOutputStream {
  private final Closeable sync;
  private boolean closed;

  SyncedStream(OutputStream stream, Closeable sync) {
    super(stream);
    this.sync = sync;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      try (OutputStream stream = out) {
        stream.flush();
        sync.close();
      }
    }
  }
}
