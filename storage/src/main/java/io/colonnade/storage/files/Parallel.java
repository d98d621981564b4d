package io.colonnade.storage.files;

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

  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    if (items.size() <= FEW) {
      return items.stream().map(work).toList();
    }
    // New threads inherit the caller's Hadoop user and class loader, which a shared pool would not.
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(THREADS, items.size()));
    try {
      List<CompletableFuture<R>> results =
          items.stream()
              .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), pool))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      pool.shutdown();
    }
  }
}
