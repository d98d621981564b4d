package io.colonnade.storage.sstable;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The most recently used SSTables of this JVM, limited by the memory they take when fully loaded.
 */
final class SSTableCache {
  private static final long MAX_BYTES = Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 16);

  private final Map<String, SSTable> tables = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  SSTable open(Components files) {
    String identity = files.identity();
    synchronized (this) {
      SSTable cached = tables.get(identity);
      if (cached != null) {
        return cached;
      }
    }
    // Read outside the lock, so that threads open different files at once.
    SSTable opened = new SSTable(files);
    synchronized (this) {
      SSTable raced = tables.putIfAbsent(identity, opened);
      if (raced != null) {
        return raced;
      }
      bytes += opened.maxMemory();
      for (Iterator<SSTable> oldest = tables.values().iterator();
          bytes > MAX_BYTES && tables.size() > 1; ) {
        SSTable evicted = oldest.next();
        bytes -= evicted.maxMemory();
        evicted.release();
        oldest.remove();
      }
      return opened;
    }
  }
}
