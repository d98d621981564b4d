package io.colonnade.storage.changes;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableChanged;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table's columns and {@code _change_type}, with one or two rows for each row that changed. */
public final class ChangesTable implements Table {
  /** The name of the view. */
  public static final String CHANGES = "changes";

  /** The name of the view that also has {@code _changed_columns}. */
  public static final String DIFF = "diff";

  static final Column CHANGE_TYPE =
      new Column("_change_type", ScalarType.TEXT, Column.Kind.REGULAR);
  static final Column CHANGED_COLUMNS =
      new Column(
          "_changed_columns", new CqlType.ListOf(ScalarType.TEXT, true), Column.Kind.REGULAR);

  private final Table stored;
  private final TableSchema schema;
  private final boolean showsOnlyWrites;

  public ChangesTable(Table stored, boolean namesChangedColumns) {
    this(
        stored, namesChangedColumns ? List.of(CHANGE_TYPE, CHANGED_COLUMNS) : List.of(CHANGE_TYPE));
  }

  private ChangesTable(Table stored, List<Column> added) {
    this.stored = stored;
    schema = schemaOf(stored.schema(), added);
    showsOnlyWrites = added.isEmpty();
  }

  /**
   * The later form of each row that was inserted or updated, with no added column. A deletion
   * cannot be shown that way, so it fails the read.
   */
  public static ChangesTable ofWrittenRows(Table stored) {
    return new ChangesTable(stored, List.of());
  }

  public boolean showsOnlyWrites() {
    return showsOnlyWrites;
  }

  /**
   * The changes from a snapshot of any table to one of this table, each with the instant at which
   * its TTLs are judged. A column that the earlier side lacks is null there, and one that the later
   * side lacks is not compared.
   */
  public TableSnapshot between(
      TableSnapshot earlier, Instant then, TableSnapshot later, Instant now) {
    TableChanged.requireColumns(later, stored.schema(), stored.schema().columns());
    ComparedColumns.requireComparable(earlier, later);
    return new ChangesSnapshot(this, earlier, then, later, now);
  }

  /**
   * As {@link #between}, for two earlier states of this table, both of which may lack columns that
   * it has now. Without an earlier state, every row is an insert.
   */
  public TableSnapshot replay(
      @Nullable TableSnapshot earlier, Instant then, TableSnapshot later, Instant now) {
    TableSnapshot empty =
        new FileSnapshot(
            stored, new FileScan(stored.schema(), new FileSet(List.of())), then, () -> false);
    TableSnapshot first = Objects.requireNonNullElse(earlier, empty);
    ComparedColumns.requireComparable(first, empty);
    ComparedColumns.requireComparable(later, empty);
    return new ChangesSnapshot(this, first, then, later, now);
  }

  Table stored() {
    return stored;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public String location() {
    return stored.location();
  }

  @Override
  public @Nullable UUID liveId() {
    return stored.liveId();
  }

  @Override
  public TableSnapshot pin() {
    throw new UnsupportedOperationException("Changes are pinned between two snapshots");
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
        "The changes of %s can only be read; change the table itself"
            .formatted(schema.qualifiedName()));
  }

  private static TableSchema schemaOf(TableSchema stored, List<Column> added) {
    List<Column> columns = new ArrayList<>();
    for (Column column : stored.columns()) {
      // The two images of a row differ in a static column. And a partition's row of only static
      // values has null clustering, which no slice selects, so such a table is filtered instead.
      boolean plain = stored.hasStatics() && column.kind() != Column.Kind.PARTITION_KEY;
      columns.add(plain ? new Column(column.name(), column.type(), Column.Kind.REGULAR) : column);
    }
    for (Column column : added) {
      if (columns.stream().anyMatch(own -> own.name().equalsIgnoreCase(column.name()))) {
        throw new ColonnadeException(
            "Cannot show the changes of %s: it has a column %s of its own"
                .formatted(stored.qualifiedName(), column.name()));
      }
    }
    columns.addAll(added);
    List<Column> declared = new ArrayList<>(DeclaredOrder.columns(stored));
    declared.addAll(added);
    return new TableSchema(
        stored.keyspace(),
        stored.name(),
        columns,
        stored.layout(),
        List.of(),
        DeclaredOrder.record(Map.of(), declared));
  }
}
