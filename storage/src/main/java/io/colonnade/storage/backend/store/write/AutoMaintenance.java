package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.backend.store.log.CleanUp;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.table.Splitting;
import java.util.Comparator;
import java.util.List;

/**
 * The compaction and clean-up that a writer runs after its commit, so that a table needs no
 * scheduled maintenance. A failure here does not affect the commit.
 */
public final class AutoMaintenance {
  /** Files are merged once there are this many of a similar size. */
  private static final int MIN_FILES = 8;

  private static final int MAX_FILES = 256;

  /** The most data, before compression, in one merge. It is a few seconds of work. */
  private static final long MAX_DATA_LENGTH = 256L << 20;

  /** Files below this size count as equal: merging them costs less than opening them. */
  private static final long TINY_DATA_LENGTH = 64L << 10;

  /**
   * A commit above this size whose files are large is left unmerged, so that the job ends promptly.
   */
  private static final long LARGE_COMMIT = 32L << 20;

  private static final long LARGE_FILE = 1L << 20;
  private static final int VERSIONS_BETWEEN_CLEAN_UPS = 16;

  private AutoMaintenance() {}

  public static void afterCommit(ManifestLog log, Manifest committed, List<StoredFile> added) {
    log.table().tryRun("compact", () -> compact(log, committed, added));
    if (committed.version() % VERSIONS_BETWEEN_CLEAN_UPS == 0
        || committed.marks().lastReset() == committed.version()) {
      cleanUpIfDue(log);
    }
  }

  public static void cleanUpIfDue(ManifestLog log) {
    log.table().tryRun("clean up", () -> CleanUp.runIfDue(log));
  }

  /**
   * Chooses as many of the smallest files as possible, such that none is larger than the others
   * together. Each merge thus at least doubles the size of the file that holds a row, so a row is
   * rewritten only a few times.
   */
  public static List<StoredFile> choose(List<StoredFile> files) {
    List<StoredFile> bySize =
        files.stream()
            .filter(file -> file.partitions() < StoredFile.MAX_PARTITIONS)
            .sorted(Comparator.comparingLong(StoredFile::dataLength))
            .limit(MAX_FILES)
            .toList();
    int count = 0;
    long total = 0;
    for (int i = 0; i < bySize.size(); i++) {
      long size = Math.max(TINY_DATA_LENGTH, bySize.get(i).dataLength());
      if (total + size > MAX_DATA_LENGTH) {
        break;
      }
      if (size <= total) {
        count = i + 1;
      }
      total += size;
    }
    return bySize.subList(0, count < MIN_FILES ? 0 : count);
  }

  private static void compact(ManifestLog log, Manifest committed, List<StoredFile> added) {
    long written = added.stream().mapToLong(StoredFile::dataLength).sum();
    boolean large = written > Math.max(LARGE_COMMIT, added.size() * LARGE_FILE);
    Manifest state = committed;
    // A job that wrote thousands of small files needs several merges.
    for (int merges = 0; merges <= committed.files().size() / MAX_FILES; merges++) {
      List<StoredFile> inputs =
          choose(large ? state.compacted(added, List.of()).files() : state.files());
      if (inputs.isEmpty()) {
        return;
      }
      Compaction.plan(log, state, inputs, Splitting.into(1)).run();
      state = log.requireLatest();
    }
  }
}
