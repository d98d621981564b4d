package io.colonnade.storage.exec.operator;

import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stacks a query's operators on a back end's reader. Its batches may have extra columns after the
 * query's output.
 *
 * @param fields the fields that the back end reads
 * @param filteredFields how many leading fields are still needed after the filter
 */
public record Pipeline(
    ScanPlan.Readers<BatchReader> source,
    List<Field> fields,
    int filteredFields,
    Condition filter,
    @Nullable Aggregation aggregation,
    @Nullable Limit limit)
    implements ScanPlan.Readers<BatchReader> {

  /** Stands for a bucket, or a whole scan, that has no rows. */
  public record EmptySplit(int bucket) implements Split {}

  /** The reader of an {@link EmptySplit}. */
  public static final class NoRows implements BatchReader {
    @Override
    public @Nullable Batch next() {
      return null;
    }

    @Override
    public void close() {}
  }

  @Override
  public BatchReader open(Split split, Counters counters) {
    BatchReader reader = split instanceof EmptySplit ? new NoRows() : source.open(split, counters);
    if (!filter.isAlways()) {
      reader = new FilterOperator(reader, fields, filteredFields, filter);
    }
    if (aggregation != null) {
      return new AggregateOperator(reader, fields, aggregation);
    }

    if (limit == null) {
      return reader;
    }
    return limit.order().isEmpty()
        ? new LimitOperator(reader, limit.rows())
        : new TopNOperator(reader, fields.subList(0, filteredFields), limit);
  }
}
