package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.Serializable;
import java.util.List;

/** A write of a family's columns, which is a write of the stored table's rows. */
record FamilyWrite(TableWrite stored, FamilyLayout layout, WriteRequest request, Rows rows)
    implements TableWrite {

  /** Makes, on an executor, the writer that turns the view's rows into stored ones. */
  @FunctionalInterface
  interface Rows extends Serializable {
    RowWriter into(RowWriter flat);
  }

  /**
   * Prepares a write.
   *
   * @param timed the view's rows have a place for timestamps
   */
  static FamilyWrite of(
      Table table, FamilyLayout layout, WriteRequest shown, boolean timed, Rows rows) {
    Column value = layout.soleValue();
    if (value == null) {
      throw new ColonnadeException(
          ("Cannot write to %s as a column family, since it stores its columns as Thrift did;"
                  + " insert its rows into a new family and write there")
              .formatted(layout.stored().qualifiedName()));
    }
    List<Column> written = layout.storedColumns(value);
    // A counter and a conditional write take no timestamp, so theirs must all be null.
    boolean takesTimestamps = timed && !layout.hasCounters() && !shown.ifNotExists();
    WriteRequest request =
        new WriteRequest(
            layout.stored().columns().stream().filter(written::contains).toList(),
            shown.overwrite(),
            shown.clientTimestamps() || takesTimestamps,
            shown.ignoreNulls(),
            shown.ifNotExists(),
            shown.parallelism(),
            shown.epoch(),
            shown.mayReadTable());
    return new FamilyWrite(table.write(request), layout, request, rows);
  }

  @Override
  public Writers start() {
    return new FamilyWriters(stored.start(), layout, request, rows);
  }

  @Override
  public void commit(List<Receipt> receipts) {
    stored.commit(receipts);
  }

  @Override
  public void commit(List<Receipt> receipts, Copier copier) {
    stored.commit(receipts, copier);
  }

  @Override
  public void abort(List<Receipt> receipts) {
    stored.abort(receipts);
  }

  private record FamilyWriters(
      Writers stored, FamilyLayout layout, WriteRequest request, Rows translation)
      implements Writers {
    @Override
    public RowWriter rows(int task, long attempt, Counters counters) {
      return translation.into(
          new FlatWriter(layout, request, stored.rows(task, attempt, counters)));
    }

    @Override
    public CellWriter cells(int task, long attempt, Counters counters) {
      return stored.cells(task, attempt, counters);
    }
  }
}
