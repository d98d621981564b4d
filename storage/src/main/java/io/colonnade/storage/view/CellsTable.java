package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.ArrayList;
import java.util.List;

/** Any table with one row a live cell: its primary key, then name, value, timestamp and ttl. */
public final class CellsTable extends TableView {
  public CellsTable(Table stored) {
    super(stored, cellsSchema(stored.schema()));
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

  @Override
  public TableWrite write(WriteRequest request) {
    throw readOnly();
  }

  @Override
  public void delete(Deletion deletion) {
    throw readOnly();
  }

  @Override
  public void truncate() {
    throw readOnly();
  }

  private ColonnadeException readOnly() {
    return new ColonnadeException(
        "The cells of %s can only be read; change the table itself"
            .formatted(schema().qualifiedName()));
  }

  private static TableSchema cellsSchema(TableSchema stored) {
    List<Column> columns = new ArrayList<>(stored.partitionKey());
    for (Column column : stored.clustering()) {
      // A static cell has null here, which no slice selects, so such a table is filtered instead.
      columns.add(
          stored.hasStatics() ? new Column(column.name(), column.type(), Kind.REGULAR) : column);
    }
    add(columns, Family.NAME, ScalarType.TEXT);
    add(columns, Family.VALUE, ScalarType.TEXT);
    add(columns, Family.TIMESTAMP, ScalarType.BIGINT);
    add(columns, "ttl", ScalarType.INT);
    return schemaOf(stored, columns);
  }

  /** A column of the primary key keeps its name. */
  private static void add(List<Column> columns, String name, ScalarType type) {
    if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
      add(columns, "cell_" + name, type);
    } else {
      columns.add(new Column(name, type, Kind.REGULAR));
    }
  }
}
