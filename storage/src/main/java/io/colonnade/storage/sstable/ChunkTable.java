package io.colonnade.storage.sstable;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.table.Counters;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** A component's array of one number a chunk, loaded by the page as threads come to need it. */
final class ChunkTable {
  private static final int PAGE_BYTES = 64 << 10;

  private final Components files;
  private final Component component;
  private final long start;
  private final int width;
  private final AtomicReferenceArray<byte[]> pages;

  /** The array runs from {@code start} to the end of the file. */
  ChunkTable(Components files, Component component, long start, int width) {
    this.files = files;
    this.component = component;
    this.start = start;
    this.width = width;
    pages = new AtomicReferenceArray<>((int) (files.length(component) / PAGE_BYTES + 1));
  }

  /** Takes an array of one page from an input that stands at its start, which saves a request. */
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
