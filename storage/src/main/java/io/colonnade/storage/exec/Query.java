package io.colonnade.storage.exec;

import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to compute from a table. Equal queries give equal rows.
 *
 * @param fields the output, unless there is an aggregation
 * @param limit lets each split leave out the rows beyond it. It is never combined with an
 *     aggregation
 * @param perPartition if it is not empty, the caller needs only those rows of each partition that
 *     are within one of these limits
 */
public record Query(
    List<Field> fields,
    Condition where,
    @Nullable Aggregation aggregation,
    @Nullable Limit limit,
    List<Limit> perPartition) {

  /**
   * Whether the output has a field's values unchanged, so that a filter on them can be pushed down.
   */
  public boolean shows(Field field) {
    return aggregation == null
        ? fields.contains(field)
        : aggregation.groups().contains(new Aggregation.Group(field, null));
  }

  /** The columns that the query outputs, filters or sorts by. */
  public List<Column> columns() {
    List<Field> used = new ArrayList<>(aggregation == null ? fields : aggregation.inputs());
    used.addAll(where.fields());

    if (limit != null) {
      limit.order().forEach(key -> used.add(key.field()));
    }
    return used.stream().map(Field::column).filter(Objects::nonNull).toList();
  }

  /** Returns this query with another condition added. */
  public Query narrowed(Condition more) {
    return new Query(fields, Condition.and(List.of(where, more)), aggregation, limit, perPartition);
  }
}
