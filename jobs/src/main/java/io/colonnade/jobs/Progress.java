package io.colonnade.jobs;

import io.colonnade.jobs.output.Counts;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.SparkStatusTracker;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Prints a command's steps, and reports on one that takes long. The reports grow rarer, so that a
 * night's run fills no log.
 */
final class Progress implements AutoCloseable {
  static final Duration FIRST_REPORT = Duration.ofSeconds(10);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

  private final PrintWriter err;
  private final SparkStatusTracker status;
  private final long began = System.nanoTime();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable String step = "Working";

  Progress(SparkSession spark, PrintWriter err) {
    this.err = err;
    status = spark.sparkContext().statusTracker();
  }

  /** Starts the reports, which go on until this is closed. */
  void reportAfter(Duration silence) {
    Thread reporter = new Thread(() -> keepReporting(silence), "colonnade-progress");
    reporter.setDaemon(true);
    reporter.start();
  }

  void step(String name) {
    step = name;
    print(name);
  }

  /** Keeps silent until the next step. */
  void endStep() {
    step = null;
  }

  @Override
  public synchronized void close() {
    closed.countDown();
  }

  private void keepReporting(Duration silence) {
    try {
      for (long millis = silence.toMillis();
          !closed.await(millis, TimeUnit.MILLISECONDS);
          millis = Math.min(2 * millis, LONGEST_SILENCE.toMillis())) {
        String running = step;
        if (running != null) {
          print(running + ", " + elapsed() + tasks());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String elapsed() {
    Duration time = Duration.ofNanos(System.nanoTime() - began);
    return String.format(
        Locale.ROOT,
        "%d:%02d:%02d so far",
        time.toHours(),
        time.toMinutesPart(),
        time.toSecondsPart());
  }

  /** The tasks of the stages that are running. Between stages there is nothing to say. */
  private String tasks() {
    long done = 0;
    long all = 0;
    for (int id : status.getActiveStageIds()) {
      var found = status.getStageInfo(id);
      if (found.isDefined()) {
        SparkStageInfo stage = found.get();
        done += stage.numCompletedTasks();
        all += stage.numTasks();
      }
    }
    return all == 0
        ? ""
        : String.format(Locale.ROOT, ": %,d of %s done", done, Counts.of(all, "task"));
  }

  /** Nothing is printed once the command has ended, so that its summary or error comes last. */
  private synchronized void print(String text) {
    if (closed.getCount() > 0) {
      err.println(text + "...");
      err.flush();
    }
  }
}
