package io.colonnade.connector.write.delta;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.metrics.Metrics;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.connector.write.DeleteCasts;
import io.colonnade.connector.write.InputColumns;
import io.colonnade.connector.write.TaskWriters;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.TableEdit;
import io.colonnade.storage.table.WriteRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/**
 * The write of one statement. It is prepared when Spark builds it, which is before anything is
 * read, and changes nothing until its tasks run.
 */
final class EditWrite implements DeltaWrite, RequiresDistributionAndOrdering {
  private record Prepared(TableEdit edit, EditWriters writers) {}

  private final Command command;
  private final DeltaTarget.Opened target;
  private final TableSchema schema;
  private final LogicalWriteInfo info;
  private final @Nullable Prepared prepared;

  /** Without the statement, the write can only be explained. */
  EditWrite(
      Command command,
      DeltaTarget table,
      @Nullable DeltaStatement statement,
      LogicalWriteInfo info) {
    this.command = command;
    this.info = info;
    target = table.openToChange(info.options());
    schema = table.storedRow().schema();
    prepared = statement == null ? null : prepare(table, statement);
  }

  /**
   * On a cluster a shuffle makes the statement read everything before it writes. Its scan would
   * otherwise see its changes, and a retried task would compute new values from them.
   */
  @Override
  public Distribution requiredDistribution() {
    return isLive()
        ? Distributions.clustered(partitionKey().toArray(Expression[]::new))
        : Distributions.unspecified();
  }

  /** With false, Spark shuffles even rows that are already clustered. */
  @Override
  public boolean distributionStrictlyRequired() {
    return false;
  }

  /** Neighbouring changes of a partition share a request. Spark cannot sort by a map. */
  @Override
  public SortOrder[] requiredOrdering() {
    boolean sorts =
        isLive() && schema.partitionKey().stream().allMatch(k -> k.type() instanceof ScalarType);
    return partitionKey().stream()
        .filter(column -> sorts)
        .map(column -> Expressions.sort(column, SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public String description() {
    return command + " in " + target.table().location();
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
  public DeltaBatchWrite toBatch() {
    return new DeltaBatchWrite() {
      @Override
      public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo physical) {
        // The commit notices only the changes that came after the write was prepared.
        if (target.pinned().isStale()) {
          throw new ColonnadeException(
              "Cannot change the rows of %s: a commit changed it after the statement had read it. Nothing was written; run the job again"
                  .formatted(target.table().location()));
        }
        return prepared().writers();
      }

      @Override
      public void commit(WriterCommitMessage[] messages) {
        prepared().edit().commit(TaskWriters.receipts(messages));
      }

      @Override
      public void abort(WriterCommitMessage[] messages) {
        prepared().edit().abort();
      }
    };
  }

  private Prepared prepare(DeltaTarget table, DeltaStatement statement) {
    WriteOptions options = WriteOptions.of(target.options(), target.zone());
    new StatementChecks(command, schema, statement).run(table, target, options);
    if (command == Command.DELETE) {
      DeleteCasts.requireExact(schema.qualifiedName());
    }
    List<Column> written =
        schema.columns().stream()
            .filter(
                column ->
                    column.isPrimaryKey()
                        || statement.assigns(column)
                        || statement.inserted().contains(column.name()))
            .toList();
    int parallelism = SparkSession.active().sparkContext().defaultParallelism();
    // A new row has no cells to delete, and a null must not delete its partition's static value.
    WriteRequest request =
        new WriteRequest(written, false, false, true, false, parallelism, null, true);
    TableEdit edit = target.table().write(request).asEdit(command.name().toLowerCase(Locale.ROOT));
    EditWriters writers =
        new EditWriters(
            edit.editors(),
            new RowChanges.Setup(
                table.storedRow(),
                statement,
                info.schema(),
                options,
                target.pinned().ttlInstant().getEpochSecond()),
            statement.inserted().isEmpty()
                ? null
                : InputColumns.named(schema, info.schema(), written, options));
    writers.check();
    return new Prepared(edit, writers);
  }

  private Prepared prepared() {
    if (prepared == null) {
      throw new ColonnadeException(
          "Cannot run this %s on %s: Spark does not tell which columns it uses. Run it with spark.sql"
              .formatted(command, schema.qualifiedName()));
    }
    return prepared;
  }

  private boolean isLive() {
    return target.table().liveId() != null;
  }

  /** An inserted row has its key only in its columns, and a deleted one only in the stored row. */
  private List<Expression> partitionKey() {
    List<Expression> columns = new ArrayList<>();
    for (int i = 0; i < schema.partitionKey().size(); i++) {
      if (info.metadataSchema().isPresent()) {
        columns.add(Expressions.column(StoredRow.NAME + "." + StoredRow.fieldName(i)));
      }
      if (command == Command.MERGE) {
        columns.add(SparkNames.reference(schema.partitionKey().get(i).name()));
      }
    }
    return columns;
  }
}
