package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;

/** A view that cannot be written. */
abstract class ReadOnlyView extends TableView {
  /** As in {@code keyspace.table.name}. */
  final String name;

  ReadOnlyView(Table stored, String name, TableSchema schema) {
    super(stored, schema);
    this.name = name;
  }

  /** Adds a column of the view. If a key column has its name, it gets the prefix. */
  static void addColumn(List<Column> columns, String prefix, String name, ScalarType type) {
    if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
      addColumn(columns, prefix, prefix + name, type);
    } else {
      columns.add(new Column(name, type, Column.Kind.REGULAR));
    }
  }

  @Override
  public final TableWrite write(WriteRequest request) {
    throw readOnly();
  }

  @Override
  public final void delete(Deletion deletion) {
    throw readOnly();
  }

  @Override
  public final void truncate() {
    throw readOnly();
  }

  private ColonnadeException readOnly() {
    return new ColonnadeException(
        "The view %s of %s can only be read; change the table itself"
            .formatted(name, schema().qualifiedName()));
  }
}
