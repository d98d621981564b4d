package io.colonnade.storage.cql;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.schema.Slice;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableWrite;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Replaces a table that the job may still be reading, or may fail to fill. The tasks fill a staging
 * table. The commit empties the target and copies the cells over, since CQL cannot rename a table.
 * If that fails, the staging table stays.
 */
final class StagedWrite implements TableWrite {
  private static final int MAX_THREADS = 16;
  private static final String QUORUM = "LOCAL_QUORUM";

  private final Cluster cluster;
  private final ClusterWrite target;
  private final Runnable emptyTarget;
  private final TableSchema staging;
  private final CellFields fields;
  private boolean holdsOnlyCopy;
  private volatile boolean copyFailed;

  StagedWrite(ClusterWrite target, Runnable emptyTarget) {
    // Whatever the user's levels, the copy must read every row that the tasks wrote.
    this.cluster =
        new Cluster(
            new Connection(
                target
                    .settings()
                    .with(ClusterSetting.WRITE_CONSISTENCY, QUORUM)
                    .with(ClusterSetting.READ_CONSISTENCY, QUORUM)));
    this.target = target;
    this.emptyTarget = emptyTarget;
    String name = "colonnade_" + UUID.randomUUID().toString().replace("-", "");
    staging = target.schema().named(target.schema().keyspace(), name);
    fields =
        CellFields.of(
            cluster.connection(),
            target.schema(),
            !target.request().clientTimestamps(),
            !cluster.connection().canSetNow());
  }

  @Override
  public Writers start() {
    try {
      cluster.createTable(staging);
    } catch (ColonnadeException e) {
      throw new ColonnadeException(
          "%s. That table was to hold the new rows of %s, which is unchanged"
              .formatted(e.getMessage(), target.schema().qualifiedName()),
          e);
    }
    Connection connection = cluster.connection();
    ClusterWrite writers =
        new ClusterWrite(connection.settings(), staging, Thrift.NONE, target.request());
    return connection.canSetNow() ? writers : new VisibleTtls(writers, target.schema());
  }

  @Override
  public void commit(List<Receipt> receipts) {
    replaceTarget(this::copyOnce);
  }

  @Override
  public void commit(List<Receipt> receipts, Copier copier) {
    if (target.mayRepeatCells()) {
      replaceTarget(plan -> copier.copy(plan, new DirectWrite(target, () -> {}, () -> {})));
    } else {
      commit(receipts);
    }
  }

  @Override
  public void abort(List<Receipt> receipts) {
    if (!holdsOnlyCopy) {
      dropStaging();
    }
  }

  private void replaceTarget(Consumer<ScanPlan<CellReader>> copy) {
    Splitting splitting = Splitting.bySize(target.request().parallelism());
    ScanPlan<CellReader> plan =
        new ClusterTable(
                cluster,
                cluster.definition(staging.keyspace(), staging.name()),
                ClusterTable.Stage.NONE)
            .pin()
            .planCells(
                new ScanRequest(List.of(), null, Slice.ALL, Instant.now(), splitting), fields);
    holdsOnlyCopy = true;
    try {
      emptyTarget.run();
      copy.accept(plan);
    } catch (Exception e) { // Spark throws its checked exception without declaring it.
      Throwable cause = e instanceof ColonnadeException || e.getCause() == null ? e : e.getCause();
      throw new ColonnadeException(
          "%s. %s may be incomplete; all its new rows are kept in %s"
              .formatted(
                  cause.getMessage(), target.schema().qualifiedName(), staging.qualifiedName()),
          e);
    }
    holdsOnlyCopy = false;
    dropStaging();
  }

  /** In this JVM, where no split is tried twice. */
  private void copyOnce(ScanPlan<CellReader> plan) {
    int threads = Math.max(1, Math.min(target.request().parallelism(), MAX_THREADS));
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      // This waits for all of them, so that none is still writing when a failure is reported.
      CompletableFuture.allOf(
              plan.splits().stream()
                  .map(split -> CompletableFuture.runAsync(() -> copy(plan, split), pool))
                  .toArray(CompletableFuture[]::new))
          .join();
    } finally {
      pool.shutdown();
    }
  }

  private void copy(ScanPlan<CellReader> plan, Split split) {
    if (copyFailed) {
      return;
    }
    Counters counters = new Counters();
    try (CellReader reader = plan.readers().open(split, counters);
        CellWriter writer = target.cellsOnce(0, counters)) {
      while (!copyFailed && reader.advance(writer)) {}
      writer.finish();
    } catch (RuntimeException e) {
      copyFailed = true;
      throw e;
    }
  }

  private void dropStaging() {
    cluster.dropIfExists(staging);
  }
}
