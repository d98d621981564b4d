package io.colonnade.storage.cql;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.ScalarType;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;

/** Opens the writers of one table. What they write is visible at once and cannot be rolled back. */
record ClusterWrite(
    ClusterSettings settings, TableSchema schema, Thrift thrift, WriteRequest request)
    implements TableWrite.Writers {

  record Written(long rows) implements TableWrite.Receipt {}

  @Override
  public RowWriter rows(int task, long attempt, Counters counters) {
    return new ClusterRowWriter(
        schema, request, BatchLimit.of(settings), sender(attempt, counters), counters);
  }

  @Override
  public CellWriter cells(int task, long attempt, Counters counters) {
    requireRepeatable(schema.columns(), true);
    return cellsOnce(attempt, counters);
  }

  /** A writer for work that is never tried again. */
  CellWriter cellsOnce(long attempt, Counters counters) {
    return new ClusterCellWriter(
        schema, thrift, BatchLimit.of(settings), sender(attempt, counters), counters);
  }

  /** Refuses, before anything is changed, what the tasks would. */
  void check() {
    if (request.ifNotExists() && (request.clientTimestamps() || Sender.hasCounters(schema))) {
      throw refusal("ifNotExists cannot be combined with writetime or counters");
    }
    requireRepeatable(request.columns(), request.clientTimestamps());
    BatchLimit.of(settings);
    sender(0, new Counters());
  }

  private void requireRepeatable(List<Column> columns, boolean clientTimestamps) {
    for (Column column : columns) {
      boolean counter = column.type() == ScalarType.COUNTER;
      if ((counter || (clientTimestamps && RowBinder.isList(column)))
          && !settings.flag(ClusterSetting.ALLOW_NON_IDEMPOTENT)) {
        throw refusal(
            "a retried task would double %s. Set %s=true to accept that"
                .formatted(
                    counter
                        ? "the counter " + column.name()
                        : "the list " + column.name() + ", which is written at a given writetime",
                    ClusterSetting.ALLOW_NON_IDEMPOTENT.key()));
      }
    }
  }

  private Sender sender(long attempt, Counters counters) {
    return new Sender(new Connection(settings), schema, attempt, request.parallelism(), counters);
  }

  private ColonnadeException refusal(String reason) {
    return new ColonnadeException("Cannot write to " + schema.qualifiedName() + ": " + reason);
  }
}
