package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Refuses rows whose TTL would be lost in the copy from a staging table. On a server where {@link
 * MarkerExpiries} cannot work, only a single-cell value reveals when its row expires.
 */
public record VisibleTtls(ClusterWrite writers, TableSchema target) implements TableWrite.Writers {
  @Override
  public RowWriter rows(int task, long attempt, Counters counters) {
    RowWriter writer = writers.rows(task, attempt, counters);
    List<Column> columns = writers.request().columns();
    int[] singleCellColumns =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).kind() == Column.Kind.REGULAR)
            .filter(i -> !columns.get(i).type().isMultiCell())
            .toArray();
    return new RowWriter() {
      @Override
      public void write(Values row, long timestamp, int ttl) {
        if (ttl != DEFAULT_TTL && row.allNull(singleCellColumns)) {
          throw new ColonnadeException(
              ("Cannot overwrite %s with a ttl: this cluster cannot keep the TTL of a row that has"
                      + " only keys, collections or nulls. Truncate the table, then append")
                  .formatted(target.qualifiedName()));
        }
        writer.write(row, timestamp, ttl);
      }

      @Override
      public TableWrite.Receipt finish() {
        return writer.finish();
      }

      @Override
      public void close() {
        writer.close();
      }
    };
  }

  @Override
  public CellWriter cells(int task, long attempt, Counters counters) {
    return writers.cells(task, attempt, counters);
  }
}
