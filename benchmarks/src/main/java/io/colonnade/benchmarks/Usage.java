package io.colonnade.benchmarks;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * What some work took. Only a full collection shows the live heap, so one is forced twice a second,
 * and those pauses are not counted as time.
 *
 * @param handles the most files that were open beyond those at the start
 */
record Usage(double seconds, long heapBytes, long handles) {
  private static final long SAMPLE_NANOS = 20_000_000;
  private static final int SAMPLES_A_COLLECTION = 25;

  static Usage of(Runnable work) {
    long heap = liveHeap();
    long handlesBefore = openHandles();
    long handles = handlesBefore;
    long paused = 0;
    long start = System.nanoTime();
    CompletableFuture<Void> running =
        CompletableFuture.runAsync(work, run -> new Thread(run).start());
    for (int sample = 1; !running.isDone(); sample++) {
      LockSupport.parkNanos(SAMPLE_NANOS);
      handles = Math.max(handles, openHandles());
      if (sample % SAMPLES_A_COLLECTION == 0) {
        long before = System.nanoTime();
        heap = Math.max(heap, liveHeap());
        paused += System.nanoTime() - before;
      }
    }
    running.join();
    return new Usage((System.nanoTime() - start - paused) / 1e9, heap, handles - handlesBefore);
  }

  /** The live heap while an object is still in use. */
  static long liveHeapWith(Object kept) {
    try {
      return liveHeap();
    } finally {
      Reference.reachabilityFence(kept);
    }
  }

  static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  private static long openHandles() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  String time() {
    return Timing.ofSeconds(seconds).toString();
  }

  String heap() {
    return megabytes(heapBytes);
  }

  static String megabytes(long bytes) {
    return String.format(Locale.ROOT, bytes < 10 << 20 ? "%.1f MB" : "%.0f MB", bytes / 1048576.0);
  }
}
