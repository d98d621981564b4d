package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.Ring;
import io.colonnade.storage.backend.cluster.metadata.TableMetadata;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans one request on one table. */
public final class ScanPlanner {
  /**
   * Each core gets several splits, because large partitions make equal token ranges unequal work.
   */
  private static final int MIN_SPLITS_PER_CORE = 4;

  private static final int MAX_SPLITS_PER_CORE = 16;
  private static final int MIN_SPLIT_BYTES = 4 << 20;
  private static final int MAX_SPLITS = 100_000;
  private static final int MAX_KEYS_PER_SPLIT = 10_000;

  /** An instant this close to the clock counts as the present. */
  private static final Duration PRESENT = Duration.ofMinutes(1);

  /** How far the clock may have been set back since the query began. */
  private static final Duration CLOCK_STEP = Duration.ofSeconds(2);

  private final TableMetadata table;
  private final Connection connection;
  private final TableSchema schema;
  private final ScanRequest request;
  private final Ring ring;
  private final boolean masksKey;
  private final int buckets;
  private final List<Split> splits;

  public ScanPlanner(TableMetadata table, ScanRequest request) {
    this.table = table;
    this.request = request;
    connection = table.connection();
    schema = table.definition().schema();
    ring = table.ring();
    masksKey = table.masksAny(schema.partitionKey());
    buckets =
        ring.partitioner() == Partitioner.MURMUR3 && !masksKey ? request.splitting().buckets() : 0;
    checkInstant();
    splits = split();
  }

  public ClusterScan scan(List<Field> fields, ScanRequest.@Nullable Match match) {
    if (fields.contains(new Field.Token())) {
      ring.partitioner().requireShownTokens(schema.qualifiedName());
      if (masksKey) {
        throw new ColonnadeException(
            "Cannot show the tokens of %s: this role sees its partition key masked"
                .formatted(schema.qualifiedName()));
      }
    }
    // A plan without splits is for the lookups of a join, which any task may run.
    int parallelism = request.splitting().parallelism();
    int tasks = splits.isEmpty() ? parallelism : Math.min(splits.size(), parallelism);
    return ClusterScan.of(table, request, fields, match, tasks);
  }

  public <R> ScanPlan<R> plan(ScanPlan.Readers<R> readers) {
    List<Values> keys = request.keys();
    SizeEstimate size;
    if (keys == null) {
      size = table.size().reported();
    } else {
      long rows = schema.clustering().isEmpty() ? keys.size() : SizeEstimate.UNKNOWN;
      size = new SizeEstimate(SizeEstimate.UNKNOWN, rows, keys.size());
    }
    return new ScanPlan<>(splits, readers, new Guarantees(!masksKey, buckets, false), size);
  }

  private List<Split> split() {
    Splitting splitting = request.splitting();
    RingSplitter splitter = new RingSplitter(ring);
    List<Values> keys = request.keys();
    if (keys == null && buckets > 0) {
      return splitter.buckets(buckets);
    }
    int count = splitting.exactSplits();
    if (count <= 0) {
      double needed =
          keys == null
              ? (double) table.size().bytes() / splitting.splitBytes()
              : (double) keys.size() / MAX_KEYS_PER_SPLIT;
      double least = Math.max(1.0, splitsPerCore() * splitting.parallelism());
      count = (int) Math.min(MAX_SPLITS, Math.max(least, Math.ceil(needed)));
    }
    return keys == null ? splitter.ranges(count) : splitter.keys(schema, keys, buckets, count);
  }

  /**
   * A full scan of a large table gets more splits, so that all cores finish at about the same time.
   */
  private double splitsPerCore() {
    boolean everyRow =
        request.keys() == null
            && request.slices().equals(Slice.ALL)
            && request.ends().equals(ScanRequest.Ends.ALL_ROWS)
            && request.rowsPerSplit() == ScanRequest.UNLIMITED
            && request.matches().isEmpty();
    long bytesPerCore =
        everyRow ? table.size().bytes() / Math.max(1, request.splitting().parallelism()) : 0;
    return Math.max(
        MIN_SPLITS_PER_CORE, Math.min(MAX_SPLITS_PER_CORE, bytesPerCore / MIN_SPLIT_BYTES));
  }

  private void checkInstant() {
    Duration ahead = Duration.between(Instant.now(), request.now());
    String refusal =
        "Cannot read %s with asOf=%s: ".formatted(schema.qualifiedName(), request.now());
    // A query may be planned again long after it began, when a join has found its keys.
    boolean isPast = request.now().isBefore(table.since().minus(PRESENT));
    if (!connection.canSetNow() && (isPast || ahead.compareTo(PRESENT) > 0)) {
      throw new ColonnadeException(refusal + "this cluster judges TTLs only at the present");
    }
    if (request.now().getEpochSecond() > ClusterScan.MAX_NOW_SECONDS) {
      throw new ColonnadeException(
          refusal
              + "CQL cannot judge TTLs after %s. Read a snapshot of the table instead"
                  .formatted(Instant.ofEpochSecond(ClusterScan.MAX_NOW_SECONDS)));
    }
    // No consistency level is safe: a lookup that is slow asks a second replica, and compares them.
    if (ring.replicas() > 1 && ahead.compareTo(CLOCK_STEP) > 0) {
      throw new ColonnadeException(
          refusal
              + "read repair at a future instant would delete cells that have not expired."
              + " Read a snapshot of the table instead");
    }
  }
}
