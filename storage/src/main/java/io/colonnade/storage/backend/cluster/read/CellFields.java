package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * What a read of raw cells selects: the clustering, then each column with its write time and TTL.
 *
 * @param columns the non-key columns, in the order of a row's cells
 * @param elementTimes whether the server can return write times and TTLs of a multi-cell column
 * @param assumesTtl whether a row with no values is assumed to have the table's default TTL
 */
public record CellFields(
    List<Column> clustering, List<Column> columns, boolean elementTimes, boolean assumesTtl)
    implements Serializable {

  /**
   * Refuses a table whose write times and TTLs the server cannot return.
   *
   * @param wholeRows each row was just written by one INSERT, so its collections share its TTL
   */
  public static CellFields of(
      Connection connection, TableSchema schema, boolean wholeRows, boolean assumesTtl) {
    boolean elementTimes = connection.isCassandra5();
    List<Column> columns =
        schema.columns().stream()
            .filter(column -> !column.isPrimaryKey())
            .sorted(Column.CELL_ORDER)
            .toList();
    for (Column column : columns) {
      if (column.type().isMultiCell() && !elementTimes && (!wholeRows || column.isPerPartition())) {
        throw new ColonnadeException(
            ("Cannot copy the cells of column %s of %s: before Cassandra 5.0, CQL does not tell the"
                    + " write times and TTLs of a %s. Read a snapshot of the table instead")
                .formatted(column.name(), schema.qualifiedName(), column.type().cql()));
      }
    }
    return new CellFields(schema.clustering(), columns, elementTimes, assumesTtl);
  }

  boolean hasTimes(Column column) {
    return column.type() != ScalarType.COUNTER && (elementTimes || !column.type().isMultiCell());
  }

  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    clustering.forEach(column -> fields.add(new Field.Value(column)));
    for (Column column : columns) {
      fields.add(new Field.Value(column));
      if (hasTimes(column)) {
        fields.add(new Field.WriteTime(column));
        fields.add(new Field.Ttl(column));
      }
    }
    return fields;
  }
}
