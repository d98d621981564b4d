package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;

/** Any table, with one row for each live cell: its primary key, name, value, timestamp and TTL. */
public final class CellsTable extends ReadOnlyView {
  public static final String NAME = "cells";

  public CellsTable(Table stored) {
    super(stored, NAME, cellsSchema(stored.schema()));
  }

  @Override
  ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request) {
    TableSchema table = stored.schema();
    Column value = schema().columns().get(schema().columns().size() - 3);
    return planFromCells(
        pinned,
        request,
        request.slices(),
        false,
        (rows, now) -> new CellRows(table, rows.reads(value), rows, now));
  }

  private static TableSchema cellsSchema(TableSchema stored) {
    List<Column> columns = new ArrayList<>(stored.partitionKey());
    for (Column column : stored.clustering()) {
      // No slice selects the nulls that a static cell has here, so then these are filtered as
      // values.
      columns.add(
          stored.hasStatics() ? new Column(column.name(), column.type(), Kind.REGULAR) : column);
    }
    addColumn(columns, "cell_", Family.NAME, ScalarType.TEXT);
    addColumn(columns, "cell_", Family.VALUE, ScalarType.TEXT);
    addColumn(columns, "cell_", Family.TIMESTAMP, ScalarType.BIGINT);
    addColumn(columns, "cell_", "ttl", ScalarType.INT);
    return schemaOf(stored, columns);
  }
}
