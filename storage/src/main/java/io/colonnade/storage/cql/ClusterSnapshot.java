package io.colonnade.storage.cql;

import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/** A cluster's table for one query: its definition, ring and size are each asked for once. */
final class ClusterSnapshot implements TableSnapshot {
  private final Table table;
  private final Connection connection;
  private final SchemaTables.Definition definition;
  private final TableSchema schema;
  private final TableState state;

  ClusterSnapshot(Table table, Connection connection, SchemaTables.Definition definition) {
    this.table = table;
    this.connection = connection;
    this.definition = definition;
    schema = definition.schema();
    state = new TableState(connection, definition);
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public Instant ttlInstant() {
    return state.since().truncatedTo(ChronoUnit.SECONDS);
  }

  @Override
  public Set<String> indexedColumns() {
    return state.indexedColumns();
  }

  @Override
  public SizeEstimate size() {
    return state.size().reported();
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    ScanRequest.Match match =
        request.matches().stream()
            .filter(any -> request.keys() == null && Indexes.canFind(any))
            .filter(any -> indexedColumns().contains(any.column().name()))
            .findFirst()
            .orElse(null);
    ScanPlanner planner = new ScanPlanner(state, request);
    List<Field> fields = List.copyOf(request.fields());
    ClusterScan scan = planner.scan(fields, match);
    ClusterSettings settings = connection.settings();
    SchemaTables.Definition loaded = definition;
    return planner.plan(
        (split, counters) -> {
          Fetcher fetcher = new Fetcher(connect(settings, loaded), scan, counters);
          Pages pages = scan.open(fetcher, (ClusterSplit) split);
          return new PageBatchReader(scan.selection(), fields, pages, counters);
        });
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    boolean assumesTtl =
        !connection.canSetNow() && connection.settings().flag(ClusterSetting.ASSUME_DEFAULT_TTL);
    return planCells(request, CellFields.of(connection, schema, false, assumesTtl));
  }

  @Override
  public ScanPlan<CellReader> planLiveCells(ScanRequest request) {
    return planCells(request, CellFields.of(connection, schema, false, true));
  }

  ScanPlan<CellReader> planCells(ScanRequest request, CellFields fields) {
    ScanPlanner planner = new ScanPlanner(state, request);
    ClusterScan scan = planner.scan(fields.fields(), null);
    ClusterSettings settings = connection.settings();
    SchemaTables.Definition loaded = definition;
    return planner.plan(
        (split, counters) ->
            new PageCellReader(
                scan, fields, (ClusterSplit) split, connect(settings, loaded), counters));
  }

  /** For a task, which may run long after its plan was made. */
  private static Connection connect(ClusterSettings settings, SchemaTables.Definition loaded) {
    Connection connection = new Connection(settings);
    new SchemaTables(connection).requireUnchanged(loaded);
    return connection;
  }
}
