package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.backend.store.volume.Folder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Buffers its output in memory until it is given a stream to write to. */
final class HeldStream extends OutputStream {
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private final Folder.Step afterHolding;
  private @Nullable OutputStream target;
  private boolean closed;

  HeldStream(Folder.Step afterHolding) {
    this.afterHolding = afterHolding;
  }

  int heldBytes() {
    return held.size();
  }

  void copyTo(OutputStream stream) throws IOException {
    held.writeTo(stream);
  }

  /** Writes the buffered bytes to a stream, and sends all later bytes there too. */
  void release(OutputStream stream) throws IOException {
    target = stream;
    try {
      held.writeTo(stream);
    } finally {
      if (closed) {
        close();
      }
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (target != null) {
      target.write(bytes, offset, length);
    } else {
      held.write(bytes, offset, length);
      afterHolding.run();
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    if (target != null) {
      target.close();
    }
  }
}
