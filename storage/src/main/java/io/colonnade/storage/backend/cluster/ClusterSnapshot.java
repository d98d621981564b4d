package io.colonnade.storage.backend.cluster;

import io.colonnade.storage.backend.cluster.metadata.ColumnMasks;
import io.colonnade.storage.backend.cluster.metadata.DefinitionCheck;
import io.colonnade.storage.backend.cluster.metadata.Indexes;
import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.metadata.TableMetadata;
import io.colonnade.storage.backend.cluster.read.CellFields;
import io.colonnade.storage.backend.cluster.read.ClusterScan;
import io.colonnade.storage.backend.cluster.read.ClusterSplit;
import io.colonnade.storage.backend.cluster.read.Fetcher;
import io.colonnade.storage.backend.cluster.read.PageBatchReader;
import io.colonnade.storage.backend.cluster.read.PageCellReader;
import io.colonnade.storage.backend.cluster.read.Pages;
import io.colonnade.storage.backend.cluster.read.ScanPlanner;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.KeySplit;
import io.colonnade.storage.table.LookupSnapshot;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableChanged;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster's table for one query. Its definition, ring and size are each fetched once. */
final class ClusterSnapshot implements TableSnapshot {
  /** A server scans about 20 small partitions in the time of a lookup, where files take about 4. */
  private static final int LOOKUP_COST = 5;

  private final Table table;
  private final Connection connection;
  private final Definition definition;
  private final TableSchema schema;
  private final TableSchema current;
  private final TableMetadata metadata;

  /** The snapshot has the columns of {@code loaded} and the masks of {@code current}. */
  ClusterSnapshot(Table table, Connection connection, Definition loaded, Definition current) {
    this.table = table;
    this.connection = connection;
    this.current = current.schema();
    schema = loaded.schema().withMasks(current.schema().masks());
    definition = new Definition(schema, current.id(), current.baseId(), current.thrift());
    metadata = new TableMetadata(connection, definition);
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public Instant ttlInstant() {
    return metadata.since().truncatedTo(ChronoUnit.SECONDS);
  }

  @Override
  public Set<String> indexedColumns() {
    return metadata.indexedColumns();
  }

  @Override
  public Set<String> maskedColumns() {
    return metadata.maskedColumns();
  }

  @Override
  public SizeEstimate size() {
    return metadata.size().reported();
  }

  @Override
  public ScanPlan<BatchReader> plan(ScanRequest request) {
    ScanRequest.Match match =
        request.matches().stream()
            .filter(any -> request.keys() == null && Indexes.canFind(any))
            .filter(any -> !maskedColumns().contains(any.column().name()))
            .filter(any -> indexedColumns().contains(any.column().name()))
            .findFirst()
            .orElse(null);
    ScanPlanner planner = new ScanPlanner(metadata, request);
    List<Field> fields = List.copyOf(request.fields());
    List<Column> used =
        require(fields.stream().map(Field::column).filter(Objects::nonNull).toList());
    ClusterScan scan = planner.scan(fields, match);
    ClusterSettings settings = connection.settings();
    Definition loaded = definition;
    return planner.plan(
        (split, counters) -> {
          Connection own = new Connection(settings);
          Fetcher fetcher =
              new Fetcher(own, scan, new DefinitionCheck(own, loaded, used), counters);
          Pages pages =
              split instanceof KeySplit keys
                  ? scan.lookUp(fetcher, keys)
                  : scan.open(fetcher, (ClusterSplit) split);
          return new PageBatchReader(scan.selection(), fields, pages, counters);
        });
  }

  /** CQL cannot restrict the subcolumns of a super column family, so its slices need a filter. */
  @Override
  public @Nullable LookupSnapshot forLookups() {
    return definition.thrift() == Thrift.SUPER_COLUMNS
        ? null
        : new LookupSnapshot(
            this,
            () -> metadata.size().likely(),
            LOOKUP_COST,
            request ->
                plan(new ScanRequest(
                        request.fields(),
                        List.of(),
                        request.slices(),
                        request.now(),
                        request.splitting(),
                        request.ends(),
                        request.rowsPerSplit(),
                        List.of()))
                    .readers());
  }

  @Override
  public ScanPlan<CellReader> planCells(ScanRequest request) {
    requireUnmasked(schema.columns());
    boolean assumesTtl =
        !connection.canSetNow() && connection.settings().flag(ClusterSetting.ASSUME_DEFAULT_TTL);
    return planCells(request, CellFields.of(connection, schema, false, assumesTtl));
  }

  @Override
  public ScanPlan<CellReader> planLiveCells(ScanRequest request) {
    requireUnmasked(schema.primaryKey());
    return planCells(request, CellFields.of(connection, schema, false, true));
  }

  ScanPlan<CellReader> planCells(ScanRequest request, CellFields fields) {
    ScanPlanner planner = new ScanPlanner(metadata, request);
    List<Column> used = require(schema.columns());
    ClusterScan scan = planner.scan(fields.fields(), null);
    ClusterSettings settings = connection.settings();
    Definition loaded = definition;
    return planner.plan(
        (split, counters) -> {
          Connection own = new Connection(settings);
          DefinitionCheck check = new DefinitionCheck(own, loaded, used);
          return new PageCellReader(scan, fields, (ClusterSplit) split, own, check, counters);
        });
  }

  private List<Column> require(List<Column> used) {
    TableChanged.requireColumns(table.location(), current, schema, used);
    return used;
  }

  private void requireUnmasked(List<Column> columns) {
    ColumnMasks.requireUnmasked(
        maskedColumns(),
        columns,
        "Cannot read the cells of " + schema.qualifiedName(),
        "Grant it UNMASK; to keep masked values on purpose, INSERT the rows of a query");
  }
}
