package io.colonnade.storage.exec;

import io.colonnade.storage.exec.operator.Aggregation.Group;
import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.exec.predicate.SliceReduction;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ShownOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;

/** What the stored order of a table's rows implies about their order and grouping in Spark. */
public final class StoredOrder {
  private StoredOrder() {}

  /**
   * The sort order that Spark can rely on, in terms of these fields, when partitions come in key
   * order. A null is stored as the lowest value, which is also where Spark puts it by default.
   */
  public static List<SortKey> order(TableSchema schema, List<Field> fields) {
    List<Column> columns = new ArrayList<>(schema.partitionKey());
    columns.addAll(orderedClustering(schema));
    return columns.stream()
        .takeWhile(column -> ShownOrder.isKnown(column.type()))
        .map(column -> sortKey(column, false))
        .takeWhile(key -> fields.contains(key.field()))
        .toList();
  }

  /**
   * Compares a window's PARTITION BY and ORDER BY with the stored rows. Returns 1 if each window
   * partition is a stored partition in that order, -1 if it is one in reverse order, and otherwise
   * 0.
   */
  public static int direction(TableSchema schema, List<Field> groups, List<SortKey> order) {
    List<Column> clustering = orderedClustering(schema);
    if (!groups.stream().allMatch(Field::isPerPartition)
        || !schema.partitionKey().stream()
            .allMatch(
                column ->
                    hasUniqueEncoding(column.type()) && groups.contains(new Field.Value(column)))
        || order.isEmpty()
        || order.size() > clustering.size()) {
      return 0;
    }
    boolean reversed = order.get(0).descending() != clustering.get(0).descending();
    List<SortKey> stored =
        clustering.stream().limit(order.size()).map(column -> sortKey(column, reversed)).toList();
    return !stored.equals(order) ? 0 : reversed ? -1 : 1;
  }

  /**
   * Whether two partition key values of this type are equal in Spark only if their bytes are equal.
   */
  public static boolean hasUniqueEncoding(CqlType type) {
    return ShownOrder.isKnown(type) || type == ScalarType.INET;
  }

  /** Whether each group lies within one partition, and its rows are adjacent there. */
  static boolean keepsTogether(TableSchema schema, List<Group> groups, boolean singleKey) {
    for (Column column : schema.partitionKey()) {
      if (!singleKey && !(hasUniqueEncoding(column.type()) && groups.contains(plain(column)))) {
        return false;
      }
    }
    List<Group> rest = new ArrayList<>(groups);
    rest.removeIf(group -> group.field().isPerPartition());
    for (Column column : schema.clustering()) {
      // A time bucket must be the last group: the next column restarts at every instant in the
      // bucket.
      if (rest.size() == 1 && rest.get(0).field().equals(new Field.Value(column))) {
        return rest.get(0).bucket() == null || column.type() == ScalarType.TIMESTAMP;
      }
      if (SliceReduction.hasShortRows(schema) || !rest.removeIf(plain(column)::equals)) {
        break;
      }
    }
    return rest.isEmpty();
  }

  /** The leading clustering columns that Spark sorts in the same order as Cassandra. */
  public static List<Column> orderedClustering(TableSchema schema) {
    return schema.clustering().stream()
        .limit(SliceReduction.hasShortRows(schema) ? 1 : Long.MAX_VALUE)
        .takeWhile(column -> ShownOrder.equalsStoredOrder(column.type()))
        .toList();
  }

  private static SortKey sortKey(Column column, boolean reversed) {
    boolean descending = column.descending() != reversed;
    return new SortKey(new Field.Value(column), descending, !descending);
  }

  private static Group plain(Column column) {
    return new Group(new Field.Value(column), null);
  }
}
