package io.colonnade.storage.files.hadoop;

import io.colonnade.storage.FileSystemCache;
import io.colonnade.storage.sstable.Components;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.Reference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;

/**
 * An open file on a system where each request takes as long as reading a few hundred kilobytes.
 * Small reads therefore come from a buffer, which grows while they move steadily forward.
 */
final class RemoteFile implements Components.Source {
  /** The size at which an object store spends more time sending than answering. */
  static final int REQUEST_BYTES = 8 << 20;

  private static final int BLOCK_BYTES = 256 << 10;
  private static final int MAX_BUFFER_BYTES = REQUEST_BYTES / 2;

  private final FSDataInputStream stream;
  private final long length;
  private final Configuration configuration;
  private byte[] buffer = new byte[0];
  private long start;
  private long end;

  RemoteFile(FSDataInputStream stream, long length, Configuration configuration) {
    this.stream = stream;
    this.length = length;
    this.configuration = configuration;
  }

  /**
   * Left to itself, S3A asks for the length again and then for everything up to the end of the
   * file, and drops the connection when the reader goes elsewhere. Other systems ignore the hints.
   */
  static RemoteFile open(Path path, long length, Configuration configuration) throws IOException {
    return new RemoteFile(
        FutureIO.awaitFuture(
            FileSystemCache.get(path, configuration)
                .openFile(path)
                .opt("fs.option.openfile.length", Long.toString(length))
                .opt("fs.option.openfile.read.policy", "random")
                // The policy's name up to Hadoop 3.3.4, which has no hint for the length.
                .opt("fs.s3a.experimental.input.fadvise", "random")
                .build()),
        length,
        configuration);
  }

  @Override
  public void readFully(long position, byte[] target, int offset, int count) throws IOException {
    if (count > length - position) {
      throw new EOFException("it ends at byte " + length);
    }
    int done = copyBuffered(position, target, offset, count);
    if (count - done >= Math.max(BLOCK_BYTES, end - start)) {
      fetch(position + done, target, offset + done, count - done);
    } else if (done < count) {
      fill(position + done, position + count);
      copyBuffered(position + done, target, offset + done, count - done);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      stream.close();
    } finally {
      // The file system stays open only while its configuration is reachable.
      Reference.reachabilityFence(configuration);
    }
  }

  private int copyBuffered(long position, byte[] target, int offset, int count) {
    if (position < start || position >= end) {
      return 0;
    }
    int copied = (int) Math.min(count, end - position);
    System.arraycopy(buffer, (int) (position - start), target, offset, copied);
    return copied;
  }

  private void fill(long from, long to) throws IOException {
    boolean onward = end > start && from >= end && from - end < BLOCK_BYTES;
    long size = onward ? Math.min(2 * (end - start), MAX_BUFFER_BYTES) : BLOCK_BYTES;
    // After a jump, also read some of what lies before, since a trie's nodes point backwards.
    long first = onward ? from : from - from % (BLOCK_BYTES / 4);
    int count = (int) (Math.min(length, Math.max(to, first + size)) - first);
    if (buffer.length < count) {
      buffer = new byte[count];
    }
    end = start;
    fetch(first, buffer, 0, count);
    start = first;
    end = first + count;
  }

  /** WebHDFS would reconnect for every few kilobytes of a positioned read. */
  private void fetch(long position, byte[] target, int offset, int count) throws IOException {
    stream.seek(position);
    stream.readFully(target, offset, count);
  }
}
