package io.colonnade.storage.backend.cluster.statement;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.Thrift;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the statements that delete partitions and slices. With a null timestamp, the request's own
 * applies.
 */
public final class DeleteStatements {
  private final TableSchema schema;
  private final Thrift thrift;
  private final List<Column> clustering;
  private final String where;

  public DeleteStatements(TableSchema schema, Thrift thrift) {
    this.schema = schema;
    this.thrift = thrift;
    clustering = schema.clustering();
    where = " WHERE " + CqlIdentifiers.equalities(schema.partitionKey());
  }

  /** Refuses a slice for which the server would delete the wrong rows. */
  public void check(Slice slice) {
    Position start = slice.start();
    Position end = slice.end();
    boolean cutsSuperColumn = start.prefix().size() > 1 || end.prefix().size() > 1;
    if (thrift == Thrift.SUPER_COLUMNS && cutsSuperColumn && !start.prefix().equals(end.prefix())) {
      throw new ColonnadeException(
          ("Cannot delete a range of subcolumns from %s, a super column family of Thrift's;"
                  + " delete single subcolumns, whole super columns or rows")
              .formatted(schema.qualifiedName()));
    }
  }

  public void deletePartition(Mutation mutation, Values key, @Nullable Long timestamp) {
    delete(mutation, key, new RowRange("", new Values()), timestamp);
  }

  /** Deletes rows, and never the static values beside them. */
  public void deleteRows(Mutation mutation, Values key, Slice slice, @Nullable Long timestamp) {
    check(slice);
    List<RowRange> ranges = RowRange.exactly(clustering, List.of(slice));
    if (!clustering.isEmpty() && ranges.size() == 1 && ranges.get(0).cql().isEmpty()) {
      // An unrestricted DELETE would remove the static values too, so the rows are deleted in two
      // ranges.
      Position middle = new Position(Values.of(anyValue(clustering.get(0).type())), false);
      ranges =
          RowRange.exactly(
              clustering,
              List.of(new Slice(Position.FIRST, middle), new Slice(middle, Position.LAST)));
    }
    for (RowRange range : ranges) {
      delete(mutation, key, range, timestamp);
    }
  }

  private void delete(Mutation mutation, Values key, RowRange range, @Nullable Long timestamp) {
    String using = timestamp == null ? "" : " USING TIMESTAMP ?";
    Values values =
        mutation.add("DELETE FROM " + CqlIdentifiers.of(schema) + using + where + range.cql());
    if (timestamp != null) {
      values.addLong(timestamp);
    }
    values.addAll(key);
    values.addAll(range.values());
  }

  private static byte[] anyValue(CqlType type) {
    int width = type instanceof ScalarType scalar ? scalar.width() : type.fixedLength();
    return new byte[RowRange.isValue(type, 0) ? 0 : Math.max(0, width)];
  }
}
