package io.colonnade.storage.backend.store.write;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static io.colonnade.storage.table.CellSink.NO_TTL;
import static java.util.Objects.requireNonNull;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.log.TimestampRange;
import io.colonnade.storage.backend.store.log.Transaction;
import io.colonnade.storage.backend.store.log.Workspace;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;

/** Commits a deletion as one file of partition, row or range tombstones. */
public final class DeletionCommit {
  private final TableSchema schema;
  private final Deletion deletion;
  private final Workspace workspace;
  private final FileWriters writers;
  private final List<PartitionKey> keys;
  private List<StoredFile> files = List.of();
  private int attempts;

  private DeletionCommit(TableSchema schema, Deletion deletion, Workspace workspace) {
    this.schema = schema;
    this.deletion = deletion;
    this.workspace = workspace;
    writers = FileWriters.of(workspace, schema, WriteRequest.append(List.of(), true));
    keys = new KeyCodec(schema).onRing(deletion.keys(), Partitioner.MURMUR3);
  }

  public static void commit(ManifestLog log, Manifest base, Deletion deletion) {
    Long given = deletion.timestamp();
    if (given != null && given == NO_TIMESTAMP) {
      throw new ColonnadeException("A timestamp must be above " + NO_TIMESTAMP);
    }
    Transaction transaction = new Transaction(log, base);
    DeletionCommit tombstones =
        new DeletionCommit(base.schema(), deletion, transaction.workspace());
    if (tombstones.keys.isEmpty() || deletion.slices().isEmpty()) {
      return;
    }
    TimestampRange assigned =
        new TimestampRange(log.table(), given == null ? 1 : 0, tombstones::write);
    Manifest committed =
        transaction.commit(
            "delete",
            next -> {
              if (given != null && tombstones.files.isEmpty()) {
                tombstones.write(given);
              }
              return assigned.reserve(next).adding(tombstones.files);
            });
    AutoMaintenance.afterCommit(log, requireNonNull(committed), tombstones.files);
  }

  private void write(long timestamp) {
    if (attempts > 0) {
      workspace.discard();
    }
    boolean whole = deletion.slices().equals(Slice.ALL);
    long now = writers.nowSeconds();
    try (CellWriter writer = writers.cells(0, attempts++, new Counters())) {
      for (PartitionKey key : keys) {
        writer.startPartition(
            key.bytes(), key.bytes().length, whole ? timestamp : NO_TIMESTAMP, whole ? now : NEVER);
        for (Slice slice : whole ? List.<Slice>of() : deletion.slices()) {
          write(slice, timestamp, now, writer);
        }
        writer.endPartition();
      }
      files = ((FileReceipt) writer.finish()).files();
    }
  }

  private void write(Slice slice, long timestamp, long now, CellSink sink) {
    Values start = slice.start().prefix();
    Values end = slice.end().prefix();
    if (start.size() == schema.clustering().size() && start.equals(end)) {
      sink.startRow(start, NO_TIMESTAMP, NO_TTL, NEVER, timestamp, now);
      sink.endRow();
    } else {
      sink.rangeDeletion(start, slice.start().after(), timestamp, now);
      sink.rangeDeletion(end, slice.end().after(), NO_TIMESTAMP, NEVER);
    }
  }
}
