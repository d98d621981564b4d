package io.colonnade.storage.exec;

import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Aggregation.Aggregate;
import io.colonnade.storage.exec.operator.Aggregation.Function;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.SliceReduction;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ShownOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import java.util.List;

/**
 * Works out how many rows at the start and the end of each partition a query needs. For example,
 * {@code max(time)} by partition key needs only one row.
 */
final class PartitionEnds {
  private static final Ends NONE = new Ends(0, 0);
  private static final Ends ANY_ROW = new Ends(1, 0);

  private final TableSchema schema;
  private final List<Column> clustering;
  private final AccessPath path;

  private PartitionEnds(TableSchema schema, AccessPath path) {
    this.schema = schema;
    this.clustering = schema.clustering();
    this.path = path;
  }

  static Ends of(TableSchema schema, Query query, AccessPath path) {
    if (schema.clustering().isEmpty()
        || !path.residual().fields().stream().allMatch(Field::isPerPartition)) {
      return Ends.ALL_ROWS;
    }
    PartitionEnds ends = new PartitionEnds(schema, path);
    if (query.aggregation() != null) {
      return ends.of(query.aggregation());
    }
    Limit limit = query.limit();
    if (limit != null && !limit.order().isEmpty()) {
      return ends.of(limit);
    }
    return query.perPartition().stream()
        .map(ends::of)
        .reduce(PartitionEnds::both)
        .orElse(Ends.ALL_ROWS);
  }

  private Ends of(Aggregation aggregation) {
    if (!aggregation.groups().stream().allMatch(group -> group.field().isPerPartition())) {
      return Ends.ALL_ROWS;
    }
    Ends ends = aggregation.aggregates().stream().map(this::of).reduce(NONE, PartitionEnds::both);
    return ends.equals(NONE) ? ANY_ROW : ends;
  }

  private Ends of(Aggregate aggregate) {
    Field field = aggregate.field();
    if (field == null || !aggregate.isExtreme()) {
      return Ends.ALL_ROWS;
    }
    boolean max = aggregate.function() == Function.MAX;
    return field.isPerPartition()
        ? NONE
        : of(new Limit(List.of(new SortKey(field, max, false)), 1));
  }

  private Ends of(Limit limit) {
    // Per-partition sort keys are constant here, and no sort key after the full clustering can
    // matter.
    List<SortKey> keys =
        limit.order().stream()
            .filter(key -> !key.field().isPerPartition())
            .limit(clustering.size())
            .toList();
    if (limit.rows() == 0 || (keys.size() > 1 && SliceReduction.hasShortRows(schema))) {
      return Ends.ALL_ROWS;
    }
    boolean reversed =
        !keys.isEmpty() && keys.get(0).descending() != clustering.get(0).descending();
    long rows = limit.rows();
    for (int i = 0; i < keys.size(); i++) {
      SortKey key = keys.get(i);
      Column column = clustering.get(i);
      if (!key.field().equals(new Field.Value(column))
          || !ShownOrder.equalsStoredOrder(column.type())
          || reversed != (key.descending() != column.descending())) {
        return Ends.ALL_ROWS;
      }
      if (key.nullsFirst() == key.descending() && mayBeNull(i)) {
        // A null is stored first but sorts last here, so one more row is needed. With several
        // clustering columns there could be any number of such rows.
        if (clustering.size() > 1 || key.nullsFirst()) {
          return Ends.ALL_ROWS;
        }
        rows++;
      }
    }
    int count = (int) Math.min(rows, ScanRequest.UNLIMITED);
    return count == ScanRequest.UNLIMITED
        ? Ends.ALL_ROWS
        : reversed ? new Ends(0, count) : new Ends(count, 0);
  }

  private boolean mayBeNull(int index) {
    return !((ScalarType) clustering.get(index).type()).hasEmptyValue()
        && (index > 0 || !path.isSliced());
  }

  private static Ends both(Ends a, Ends b) {
    return a.equals(Ends.ALL_ROWS) || b.equals(Ends.ALL_ROWS)
        ? Ends.ALL_ROWS
        : new Ends(Math.max(a.first(), b.first()), Math.max(a.last(), b.last()));
  }
}
