package io.colonnade.storage.backend.cluster.write;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.Ring;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Opens the writers of one table. What they write is visible at once and cannot be rolled back. */
public record ClusterWrite(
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
    return new ClusterCellWriter(
        schema, thrift, BatchLimit.of(settings), sender(attempt, counters), counters);
  }

  /** Throws on the driver, before anything is changed, the errors that every task would throw. */
  public void check() {
    if (request.ifNotExists() && (request.clientTimestamps() || schema.hasCounters())) {
      throw refusal("ifNotExists cannot be combined with writetime or counters");
    }
    requireRepeatable(request.columns(), request.clientTimestamps());
    BatchLimit.of(settings);
    sender(0, new Counters());
  }

  /**
   * Checks that permissions, guardrails and replication allow these writers to write to a table. It
   * sends a DELETE with an empty IN, which passes through the server's checks but names no
   * partition.
   *
   * @param timed whether the writers will set their own write times
   */
  public void checkWritable(TableSchema table, boolean timed) {
    Connection connection = new Connection(settings);
    ConsistencyLevel level = settings.consistency(ClusterSetting.WRITE_CONSISTENCY);
    int needed =
        List.of(ConsistencyLevel.ONE, ConsistencyLevel.TWO, ConsistencyLevel.THREE).indexOf(level)
            + 1;
    if (needed > 1 && needed > Ring.of(connection, table.keyspace()).replicas()) {
      throw refusal(
          "its keyspace has fewer replicas than %s=%s needs"
              .formatted(ClusterSetting.WRITE_CONSISTENCY.key(), level));
    }
    String cql =
        "DELETE FROM %s%s WHERE %s"
            .formatted(
                CqlIdentifiers.of(table),
                timed && !table.hasCounters() ? " USING TIMESTAMP " + Timestamps.clock() : "",
                table.partitionKey().stream()
                    .map(key -> CqlIdentifiers.of(key) + " IN ()")
                    .collect(Collectors.joining(" AND ")));
    connection.retrying(
        "write to " + schema.qualifiedName(),
        () ->
            connection
                .session()
                .execute(SimpleStatement.newInstance(cql).setConsistencyLevel(level)));
  }

  /** Whether writing this table's cells twice leaves them as writing them once does. */
  public boolean mayRepeatCells() {
    return doubledByRetry(schema.columns(), true).isEmpty();
  }

  private void requireRepeatable(List<Column> columns, boolean clientTimestamps) {
    Column column = doubledByRetry(columns, clientTimestamps).orElse(null);
    if (column != null && !settings.flag(ClusterSetting.ALLOW_NON_IDEMPOTENT)) {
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
        .findFirst();
  }

  private Sender sender(long attempt, Counters counters) {
    return new Sender(new Connection(settings), schema, attempt, request.parallelism(), counters);
  }

  private ColonnadeException refusal(String reason) {
    return new ColonnadeException("Cannot write to " + schema.qualifiedName() + ": " + reason);
  }
}
