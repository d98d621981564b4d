package io.colonnade.connector.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.connector.read.ColonnadeScanBuilder;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.changes.ChangesTable;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadAllAvailable;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Gives the changes of one commit a batch. Each version is judged at the time of its commit, so a
 * batch that runs again gives the same rows.
 */
final class ChangeStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  static final long BEFORE_FIRST_VERSION = 0;

  private final StoreTable store;
  private final ChangesTable changes;
  private final StructType columns;
  private final ReadOptions options;
  private final long firstVersion;
  private long lastVersion = Long.MAX_VALUE;

  ChangeStream(
      StoreTable store, ChangesTable changes, StructType columns, ReadOptions options, long since) {
    this.store = store;
    this.changes = changes;
    this.columns = columns;
    this.options = options;
    firstVersion = since;
  }

  @Override
  public Offset initialOffset() {
    return new VersionOffset(store.id(), firstVersion);
  }

  @Override
  public Offset deserializeOffset(String json) {
    try {
      JsonNode offset = new ObjectMapper().readTree(json);
      return new VersionOffset(
          UUID.fromString(offset.required("table").asText()), offset.required("version").asLong());
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new ColonnadeException("The checkpoint is of another source: its offset is " + json, e);
    }
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    lastVersion = store.version();
  }

  /** Any limit tells a usual batch from that of {@code Trigger.Once}, which takes every commit. */
  @Override
  public ReadLimit getDefaultReadLimit() {
    return ReadLimit.maxFiles(1);
  }

  @Override
  public Offset latestOffset(Offset start, ReadLimit limit) {
    VersionOffset from = (VersionOffset) start;
    StoreTable latest = requireSameTable(store.pinForWrite(), from);
    if (latest.version() < from.version) {
      throw new ColonnadeException(
          "The stream is at version %d, but the latest of %s is %d"
              .formatted(from.version, store.location(), latest.version()));
    }
    long end = Math.min(latest.version(), lastVersion);
    boolean takesAll = from.version == BEFORE_FIRST_VERSION || limit instanceof ReadAllAvailable;
    return new VersionOffset(from.table, takesAll ? end : Math.min(end, from.version + 1));
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("Spark passes the start and a limit");
  }

  @Override
  public InputPartition[] planInputPartitions(Offset start, Offset end) {
    VersionOffset from = (VersionOffset) start;
    StoreTable later = version((VersionOffset) end);
    requireKnownColumns(later);
    TableSnapshot batch =
        from.version == BEFORE_FIRST_VERSION
            ? changes.replay(null, later.commitTime(), later.pin(), later.commitTime())
            : between(version(from), later);
    ColonnadeScanBuilder builder = new ColonnadeScanBuilder(changes.schema(), batch, options);
    builder.pruneColumns(columns);
    ColonnadeScan scan = builder.build();
    PartitionReaderFactory readers = scan.createReaderFactory();
    return Arrays.stream(scan.planInputPartitions())
        .map(split -> new BatchPartition(split, readers))
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new BatchPartitionReaders();
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  private TableSnapshot between(StoreTable earlier, StoreTable later) {
    // Only expiry can show in a compaction, and finding that needs no comparison of the files.
    boolean sameRows = later.isCompaction() && later.version() == earlier.version() + 1;
    // An expiry is no write, and cannot show if both sides are judged at one instant.
    Instant then = (changes.showsOnlyWrites() ? later : earlier).commitTime();
    return changes.replay(
        (sameRows ? later : earlier).pin(), then, later.pin(), later.commitTime());
  }

  private StoreTable version(VersionOffset offset) {
    StoreTable found;
    try {
      found = store.atVersion(offset.version);
    } catch (ColonnadeException gone) {
      throw new ColonnadeException(
          "The stream cannot go on without a gap: %s. With a new checkpoint folder it starts from all the table's rows"
              .formatted(gone.getMessage()),
          gone);
    }
    return requireSameTable(found, offset);
  }

  private StoreTable requireSameTable(StoreTable found, VersionOffset offset) {
    if (!found.id().equals(offset.table)) {
      throw new ColonnadeException(
          "The stream followed another table than the one that is now at %s; start with a new checkpoint folder"
              .formatted(store.location()));
    }
    return found;
  }

  /** Changes of a new column would go unseen. One that has since been dropped does not matter. */
  private void requireKnownColumns(StoreTable version) {
    for (Column column : version.schema().columns()) {
      if (store.schema().column(column.name()) == null
          && store.pinForWrite().schema().column(column.name()) != null) {
        throw new ColonnadeException(
            "%s has gained the column %s; start the stream again to go on with it"
                .formatted(store.location(), column.name()));
      }
    }
  }

  /** In a checkpoint: {@code {"table":"ID","version":N}}. */
  private static final class VersionOffset extends Offset {
    private final UUID table;
    private final long version;

    VersionOffset(UUID table, long version) {
      this.table = table;
      this.version = version;
    }

    @Override
    public String json() {
      return "{\"table\":\"" + table + "\",\"version\":" + version + "}";
    }
  }

  /** Spark asks for a stream's readers without naming the batch, so each task brings its own. */
  private record BatchPartition(InputPartition split, PartitionReaderFactory readers)
      implements InputPartition {}

  private record BatchPartitionReaders() implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      BatchPartition task = (BatchPartition) partition;
      return task.readers().createColumnarReader(task.split());
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      BatchPartition task = (BatchPartition) partition;
      return task.readers().createReader(task.split());
    }
  }
}
