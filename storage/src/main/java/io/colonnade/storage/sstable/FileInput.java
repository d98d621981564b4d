package io.colonnade.storage.sstable;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Counters;

/** Reads a component as it is stored. The window grows while reads move steadily forward. */
final class FileInput extends ByteInput {
  private static final int PAGE = 4096;
  private static final int SMALLEST_WINDOW = 4 * PAGE;

  private final ComponentFile file;

  FileInput(Components files, Component component, Counters counters) {
    super(files.length(component));
    file = new ComponentFile(files, component, counters);
  }

  /** For metadata, which is read once and cached, and so is not counted for any task. */
  FileInput(Components files, Component component) {
    this(files, component, new Counters());
  }

  /** Uses an array that holds the whole component as the window. The array is never changed. */
  void share(byte[] whole) {
    window = whole;
    windowStart = 0;
    windowLength = whole.length;
  }

  /** Brings a range into the window ahead of random reads, unless it is too large for that. */
  void prefetch(long start, long end) {
    boolean held = start >= windowStart && end <= windowStart + windowLength;
    if (!held && end - start <= file.requestBytes()) {
      load(start, Math.max(end - start + PAGE, SMALLEST_WINDOW));
    }
  }

  @Override
  void fill(long at) {
    long gap = at - (windowStart + windowLength);
    if (windowLength > 0 && gap >= 0 && gap < windowLength) {
      load(at, Math.min(Math.max(2L * windowLength, SMALLEST_WINDOW), file.requestBytes()));
    } else {
      // A trie's nodes point backwards, mostly within their page.
      load(length() <= SMALLEST_WINDOW ? 0 : at & -PAGE, SMALLEST_WINDOW);
    }
  }

  @Override
  ColonnadeException damaged(String what) {
    return file.damaged(position(), what);
  }

  @Override
  public void close() {
    file.close();
  }

  private void load(long start, long wanted) {
    int count = (int) Math.min(wanted, length() - start);
    if (window.length < count) {
      window = new byte[count];
    }
    windowLength = 0;
    file.read(start, window, 0, count);
    windowStart = start;
    windowLength = count;
  }
}
