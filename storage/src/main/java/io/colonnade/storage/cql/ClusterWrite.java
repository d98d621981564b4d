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
import java.util.Optional;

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

  /** Whether {@link #cells} takes this table. */
  boolean mayRepeatCells() {
    return doubledByRetry(schema.columns(), true).isEmpty();
  }

  private void requireRepeatable(List<Column> columns, boolean clientTimestamps) {
    Column column = doubledByRetry(columns, clientTimestamps).orElse(null);
    if (column != null) {
      throw refusal(
          "a retried task would double %s. Set %s=true to accept that"
              .formatted(
                  column.type() == ScalarType.COUNTER
                      ? "the counter " + column.name()
                      : "the list " + column.name() + ", which is written at a given writetime",
                  ClusterSetting.ALLOW_NON_IDEMPOTENT.key()));
    }
  }

  private Optional<Column> doubledByRetry(List<Column> columns, boolean clientTimestamps) {
    return columns.stream()
        .filter(c -> c.type() == ScalarType.COUNTER || (clientTimestamps && RowBinder.isList(c)))
        .filter(c -> !settings.flag(ClusterSetting.ALLOW_NON_IDEMPOTENT))
        .findFirst();
  }

  private Sender sender(long attempt, Counters counters) {
    return new Sender(new Connection(settings), schema, attempt, request.parallelism(), counters);
  }

  private ColonnadeException refusal(String reason) {
    return new ColonnadeException("Cannot write to " + schema.qualifiedName() + ": " + reason);
  }
}
