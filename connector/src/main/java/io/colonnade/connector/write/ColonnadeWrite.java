package io.colonnade.connector.write;

import io.colonnade.connector.lineage.QueryScope;
import io.colonnade.connector.lineage.TableRead;
import io.colonnade.connector.metrics.Metrics;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.distributions.UnspecifiedDistribution;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;

/**
 * One job's write, or one micro-batch's: Spark builds a new one for each. The table is not touched
 * until Spark asks for the writers, so EXPLAIN changes nothing.
 */
final class ColonnadeWrite implements RequiresDistributionAndOrdering {
  /** The local property in which Spark's streaming thread keeps the number of its micro-batch. */
  private static final String BATCH_ID = "streaming.sql.batchId";

  private final Table table;
  private final ColonnadeWriteBuilder.Target target;
  private final WriteOptions options;
  private final LogicalWriteInfo info;
  private final boolean overwrite;
  private final Distribution barrier;

  /** The snapshots that the query scans. These are known even if Spark hides its plan. */
  private final List<TableSnapshot> pinned = QueryScope.current().snapshots();

  private @Nullable TableWrite running;

  ColonnadeWrite(
      Table table,
      ColonnadeWriteBuilder.Target target,
      WriteOptions options,
      LogicalWriteInfo info,
      boolean overwrite) {
    this.table = table;
    this.target = target;
    this.options = options;
    this.info = info;
    this.overwrite = overwrite;
    barrier =
        overwrite || batchId() != null
            ? Distributions.unspecified()
            : ReadBarrier.before(table, info.schema());
  }

  @Override
  public Distribution requiredDistribution() {
    return barrier;
  }

  /**
   * With false, Spark always shuffles, even rows that are already clustered, and may spread a large
   * key over several tasks.
   */
  @Override
  public boolean distributionStrictlyRequired() {
    return false;
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return new SortOrder[0];
  }

  @Override
  public String description() {
    return (overwrite ? "Overwrite " : "Append to ") + table.location();
  }

  @Override
  public String toString() {
    return description();
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return Metrics.supported(TaskWriters.counted());
  }

  @Override
  public BatchWrite toBatch() {
    return new BatchWrite() {
      @Override
      public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo physical) {
        if (overwrite || target.replacesTable()) {
          pinned.forEach(snapshot -> requireCurrent(TableRead.of(snapshot)));
          QueryInputs.reads().forEach(ColonnadeWrite.this::requireCurrent);
        } else if (barrier instanceof UnspecifiedDistribution) {
          pinned.forEach(ColonnadeWrite.this::requireOther);
        }
        return start(target.alwaysByName() || matchesByName(), null);
      }

      @Override
      public void commit(WriterCommitMessage[] messages) {
        running().commit(TaskWriters.receipts(messages), CellJob.on(SparkSession.active()));
      }

      @Override
      public void abort(WriterCommitMessage[] messages) {
        running().abort(TaskWriters.receipts(messages));
      }
    };
  }

  @Override
  public StreamingWrite toStreaming() {
    return new StreamingWrite() {
      @Override
      public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo physical) {
        String batch = batchId();
        if (batch == null) {
          throw new ColonnadeException(
              "A stream is written in micro-batches; the continuous trigger is not supported");
        }
        return start(true, new WriteRequest.Epoch(info.queryId(), Long.parseLong(batch)));
      }

      @Override
      public void commit(long epoch, WriterCommitMessage[] messages) {
        running().commit(TaskWriters.receipts(messages), CellJob.on(SparkSession.active()));
      }

      @Override
      public void abort(long epoch, WriterCommitMessage[] messages) {
        running().abort(TaskWriters.receipts(messages));
      }

      @Override
      public String toString() {
        return description();
      }
    };
  }

  private static @Nullable String batchId() {
    return SparkSession.active().sparkContext().getLocalProperty(BATCH_ID);
  }

  private boolean matchesByName() {
    Boolean byName = RunningCommand.matchesByName(this);
    return byName != null
        ? byName
        : InputColumns.guessByName(table.schema(), info.schema(), options);
  }

  private TaskWriters start(boolean byName, WriteRequest.@Nullable Epoch epoch) {
    InputColumns input = InputColumns.match(table.schema(), info.schema(), options, byName);
    // Types that cannot be converted are refused here, before any task starts.
    var unused = new SparkRowEncoder(input);
    TableWrite write =
        table.write(
            new WriteRequest(
                input.columns(),
                overwrite,
                options.hasWritetime(),
                options.ignoreNulls(),
                options.ifNotExists(),
                SparkSession.active().sparkContext().defaultParallelism(),
                epoch,
                overwrite
                    ? !QueryInputs.surelyExclude(table)
                    : epoch == null && QueryInputs.mayInclude(table)));
    running = write;
    return new TaskWriters(write.start(), input);
  }

  /** Refuses an overwrite if its query read the table before another commit changed it. */
  private void requireCurrent(TableRead read) {
    if (read.location().equals(table.location()) && read.staleness().getAsBoolean()) {
      throw new ColonnadeException(
          ("Cannot overwrite %s: a commit changed it while this job ran, or since its input was cached"
                  + " or checkpointed, and would be lost. Nothing was written; read the table anew and run the job again")
              .formatted(table.location()));
    }
  }

  private void requireOther(TableSnapshot scanned) {
    if (scanned.table().liveId() != null
        && Objects.equals(scanned.table().liveId(), table.liveId())) {
      throw new ColonnadeException(
          "Cannot append to %s: the query would read its own writes. Checkpoint it first"
              .formatted(table.location()));
    }
  }

  private TableWrite running() {
    return Objects.requireNonNull(running, "the write has not started");
  }
}
