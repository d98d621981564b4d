package io.colonnade.jobs.output;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * Lets one run at a time move a folder's entries, as when several days are exported at once.
 *
 * <p>Creating a file is not exclusive on S3 or Hadoop's local disk. So each run creates a claim
 * file with a name of its own, and holds the lock if a listing then shows no other claim. A claim
 * that has not been renewed for a lease belongs to a dead run. Ages come from the file system's
 * clock, since this machine's may differ.
 */
final class SwapLock implements Closeable {
  static final Duration LEASE = Duration.ofMinutes(2);

  private static final String CLAIM = "lock-";
  private static final int RENEWALS_A_LEASE = 6;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  private final FileSystem fs;
  private final Path claim;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> renewals;

  private SwapLock(FileSystem fs, Path claim, Duration lease) {
    this.fs = fs;
    this.claim = claim;
    // Renewals need their own thread, since one rename on an object store may outlast the lease.
    long period = lease.toMillis() / RENEWALS_A_LEASE;
    renewals = timer.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
  }

  /** Waits for the lock that is kept in a folder. */
  static SwapLock acquire(FileSystem fs, Path folder, Duration lease) throws IOException {
    for (long pause = 50; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      Path claim = new Path(folder, CLAIM + UUID.randomUUID());
      fs.create(claim).close();
      if (isAlone(fs, claim, lease)) {
        return new SwapLock(fs, claim, lease);
      }
      fs.delete(claim, false);
      try {
        Thread.sleep(ThreadLocalRandom.current().nextLong(pause));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for the lock in " + folder);
      }
    }
  }

  private static boolean isAlone(FileSystem fs, Path claim, Duration lease) throws IOException {
    long deadBefore = fs.getFileStatus(claim).getModificationTime() - lease.toMillis();
    for (FileStatus other : fs.listStatus(claim.getParent(), p -> p.getName().startsWith(CLAIM))) {
      if (other.getModificationTime() < deadBefore) {
        Entries.delete(fs, other.getPath());
      } else if (!other.getPath().getName().equals(claim.getName())) {
        return false;
      }
    }
    return true;
  }

  /** Fails if this run stalled for so long that another took over the lock. */
  void requireHeld() throws IOException {
    if (!fs.exists(claim)) {
      throw new IOException(
          "Another run took this one for dead and took over %s. Run this one again"
              .formatted(claim.getParent()));
    }
  }

  private synchronized void renew() {
    try {
      if (fs.exists(claim)) {
        fs.create(claim).close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(SwapLock.class).warn("Could not renew {}", claim, e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    renewals.cancel(false);
    timer.shutdown();
    fs.delete(claim, false);
  }
}
