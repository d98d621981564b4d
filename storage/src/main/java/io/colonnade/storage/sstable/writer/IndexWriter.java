package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.sstable.ByteOutput;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** Index.db, and the Summary.db that samples it. */
final class IndexWriter implements Closeable {
  /** Cassandra's default {@code min_index_interval}, which is also its full sampling level. */
  private static final int INTERVAL = 128;

  private static final int WRITE_BYTES = 64 << 10;

  private final OutputStream stream;
  private final ByteOutput pending = new ByteOutput();
  private final ByteOutput samples = new ByteOutput();
  private final ByteOutput sampleOffsets = new ByteOutput();
  private byte[] firstKey = new byte[0];
  private long written;
  private long entries;

  IndexWriter(OutputStream stream) {
    this.stream = stream;
  }

  /** Starts a partition's entry, and returns the buffer to which the caller adds its row index. */
  ByteOutput add(ByteOutput key, long dataPosition) throws IOException {
    if (pending.size() >= WRITE_BYTES) {
      written += pending.size();
      pending.drainTo(stream);
    }
    if (entries == 0) {
      firstKey = key.toArray();
    }
    if (entries++ % INTERVAL == 0) {
      sampleOffsets.putInt(samples.size());
      samples.put(key);
      samples.putLong(Long.reverseBytes(length()));
    }
    pending.putWithShortLength(key.bytes(), 0, key.size());
    pending.putVarInt(dataPosition);
    return pending;
  }

  long length() {
    return written + pending.size();
  }

  void finish() throws IOException {
    written += pending.size();
    pending.drainTo(stream);
    stream.close();
  }

  /** Offsets and positions within the summary are little-endian. */
  byte[] summary(ByteOutput lastKey) {
    int count = sampleOffsets.size() / Integer.BYTES;
    ByteOutput out = new ByteOutput();
    out.putInt(INTERVAL);
    out.putInt(count);
    out.putLong((long) sampleOffsets.size() + samples.size());
    out.putInt(INTERVAL);
    out.putInt(count);
    for (int i = 0; i < count; i++) {
      int offset = BigEndian.getInt(sampleOffsets.bytes(), i * Integer.BYTES);
      out.putInt(Integer.reverseBytes(sampleOffsets.size() + offset));
    }
    out.put(samples);
    out.putInt(firstKey.length);
    out.put(firstKey);
    out.putInt(lastKey.size());
    out.put(lastKey);
    return out.toArray();
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
