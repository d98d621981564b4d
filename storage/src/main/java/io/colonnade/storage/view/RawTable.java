package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;

/** Every cell, row marker and tombstone in a table's SSTables, one a row, with nothing merged. */
public final class RawTable extends SSTableView {
  public static final String NAME = "raw";

  private static final String PREFIX = "cell_";

  public RawTable(Table stored) {
    super(stored, NAME, columns(stored.schema()));
  }

  @Override
  ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request) {
    List<Column> clustering = List.copyOf(stored.schema().clustering());
    Column value = schema().columns(Column.Kind.REGULAR).get(clustering.size() + 2);
    return planFromPartitions(
        pinned,
        request,
        (partitions, files, rows) ->
            new RawRows(clustering, rows.reads(value), partitions, files, rows)::advance);
  }

  private static List<Column> columns(TableSchema stored) {
    List<Column> columns = new ArrayList<>(stored.partitionKey());
    // A partition's files follow each other, so these are in no order, and they may be null.
    for (Column column : stored.clustering()) {
      columns.add(new Column(column.name(), column.type(), Column.Kind.REGULAR));
    }
    addColumn(columns, PREFIX, "kind", ScalarType.TEXT);
    addColumn(columns, PREFIX, "name", ScalarType.TEXT);
    addColumn(columns, PREFIX, "value", ScalarType.TEXT);
    addColumn(columns, PREFIX, "timestamp", ScalarType.BIGINT);
    addColumn(columns, PREFIX, "ttl", ScalarType.INT);
    addColumn(columns, PREFIX, "expires_at", ScalarType.TIMESTAMP);
    addColumn(columns, PREFIX, "deleted_at", ScalarType.TIMESTAMP);
    addColumn(columns, PREFIX, "file", ScalarType.TEXT);
    addColumn(columns, PREFIX, "node", ScalarType.TEXT);
    return columns;
  }
}
