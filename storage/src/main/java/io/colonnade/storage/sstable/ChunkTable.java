package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.table.Counters;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The array in a component that has one number for each chunk, loaded page by page as needed. */
final class ChunkTable {
  private static final int PAGE_BYTES = 64 << 10;

  private final Components files;
  private final Component component;
  private final long start;
  private final int width;
  private final AtomicReferenceArray<byte[]> pages;

  /** The array starts at {@code start}, and each of its numbers has {@code width} bytes. */
  ChunkTable(Components files, Component component, long start, int width) {
    this.files = files;
    this.component = component;
    this.start = start;
    this.width = width;
    pages = new AtomicReferenceArray<>((int) (files.length(component) / PAGE_BYTES + 1));
  }

  /** Saves a request by copying the array from an input at its start, if it fits in one page. */
  void takeIfShort(ByteInput in) {
    if (in.remaining() < PAGE_BYTES) {
      pages.set(0, in.readBytes((int) in.remaining()));
    }
  }

  long get(long chunk) {
    int number = (int) (chunk * width / PAGE_BYTES);
    byte[] page = pages.get(number);
    if (page == null) {
      try (ComponentFile file = new ComponentFile(files, component, new Counters())) {
        long position = start + (long) number * PAGE_BYTES;
        page = new byte[(int) Math.min(PAGE_BYTES, file.length() - position)];
        file.read(position, page, 0, page.length);
      }
      pages.set(number, page);
    }
    return BigEndian.getSigned(page, (int) (chunk * width % PAGE_BYTES), width);
  }
}
