package io.colonnade.storage.files;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Works on many files at once, since on a remote file system each call is mostly waiting. */
public final class Parallel {
  private static final int THREADS = 16;
  private static final int FEW = 4;

  private Parallel() {}

  /** Returns the results in the order of the items, or throws the first failure among them. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    if (items.size() <= FEW) {
      return items.stream().map(work).toList();
    }
    // New threads inherit the caller's Hadoop user and class loader, which a shared pool would not.
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(THREADS, items.size()));
    List<CompletableFuture<R>> results = new ArrayList<>();
    try {
      items.forEach(
          item -> results.add(CompletableFuture.supplyAsync(() -> work.apply(item), pool)));
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      // After a failure, the work that has not started is dropped.
      results.forEach(result -> result.cancel(false));
      pool.shutdown();
    }
  }
}
