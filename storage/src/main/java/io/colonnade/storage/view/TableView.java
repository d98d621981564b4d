package io.colonnade.storage.view;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stored table shown with another schema. */
abstract class TableView implements Table {
  final Table stored;
  private final TableSchema schema;

  /** Makes, on an executor, what turns a split's cells into the view's rows. */
  @FunctionalInterface
  interface Translation extends Serializable {
    CellSink into(RowBatcher rows, long nowSeconds);
  }

  TableView(Table stored, TableSchema schema) {
    this.stored = stored;
    this.schema = schema;
  }

  /** The layout is kept because it tells whether a row may lack clustering values. */
  static TableSchema schemaOf(TableSchema stored, List<Column> columns) {
    return new TableSchema(
        stored.keyspace(), stored.name(), columns, stored.layout(), List.of(), Map.of());
  }

  @Override
  public final TableSchema schema() {
    return schema;
  }

  @Override
  public final String location() {
    return stored.location();
  }

  @Override
  public final @Nullable UUID liveId() {
    return stored.liveId();
  }

  @Override
  public final TableSnapshot pin() {
    return show(stored.pin());
  }

  @Override
  public final TableSnapshot show(TableSnapshot pinned) {
    return new ViewSnapshot(this, pinned);
  }

  /** Plans the view's rows from a snapshot of the stored table. */
  abstract ScanPlan<BatchReader> plan(TableSnapshot pinned, ScanRequest request);

  @Override
  public void truncate() {
    stored.truncate();
  }

  /** Estimates the size of the view from that of the stored data. */
  SizeEstimate resize(SizeEstimate size) {
    return new SizeEstimate(SizeEstimate.UNKNOWN, SizeEstimate.UNKNOWN, size.partitions());
  }

  /** If the request reads {@code _token}, lets a back end whose tokens are not Murmur3's refuse. */
  static void requireTokens(TableSnapshot pinned, ScanRequest request) {
    Field token = new Field.Token();
    if (request.fields().contains(token)) {
      pinned.plan(
          new ScanRequest(
              List.of(token), List.of(), Slice.ALL, request.now(), request.splitting()));
    }
  }

  /** Plans the view's rows from the cells in some slices of the stored table. */
  final ScanPlan<BatchReader> planFromCells(
      TableSnapshot pinned,
      ScanRequest request,
      List<Slice> slices,
      boolean wholePartitions,
      Translation translation) {
    // If a partition were divided among splits, each would repeat its static cells.
    Splitting splitting =
        wholePartitions || stored.schema().hasStatics()
            ? request.splitting().withWholePartitions()
            : request.splitting();
    List<Field> fields = List.copyOf(request.fields());
    requireTokens(pinned, request);
    ScanPlan<CellReader> cells =
        pinned.planLiveCells(
            new ScanRequest(List.of(), request.keys(), slices, request.now(), splitting));
    ScanPlan.Readers<CellReader> readers = cells.readers();
    TableSchema shown = schema;
    long now = request.now().getEpochSecond();
    return new ScanPlan<>(
        cells.splits(),
        (split, counters) -> {
          RowBatcher rows = new RowBatcher(shown, fields, now);
          CellSink sink = translation.into(rows, now);
          CellReader reader = readers.open(split, counters);
          return rows.reader(() -> reader.advance(sink), reader::close);
        },
        cells.guarantees(),
        resize(cells.size()));
  }
}
