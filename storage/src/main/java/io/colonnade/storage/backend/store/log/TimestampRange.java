package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.backend.store.volume.Folder;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * The timestamps that one commit assigns. They come from the clock, but are always above those of
 * every earlier commit. If another commit wins the race with higher ones, the range moves above
 * them.
 */
public final class TimestampRange {
  /** Makes the commit's files use the range that starts at a timestamp. */
  public interface Stamper {
    void stamp(long first) throws IOException;
  }

  private final Folder folder;
  private final long span;
  private final Stamper stamper;
  private long first = Long.MIN_VALUE;
  private long lastStampingMicros;

  public TimestampRange(Folder folder, long span, Stamper stamper) {
    this.folder = folder;
    this.span = span;
    this.stamper = stamper;
  }

  /** Assigns the timestamps unless the earlier assignment is still valid, and records the range. */
  public Manifest reserve(Manifest next) throws IOException {
    if (span == 0) {
      return next;
    }
    long taken = next.marks().lastTimestamp();
    if (first <= taken) {
      // Starting a little in the future keeps quicker writers from overtaking a slow commit every
      // time.
      first = Math.max(folder.nowMicros(), taken + 1) + 2 * lastStampingMicros;
      long start = System.nanoTime();
      stamper.stamp(first);
      lastStampingMicros = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start);
    }
    return next.withLastTimestamp(first + span - 1);
  }
}
