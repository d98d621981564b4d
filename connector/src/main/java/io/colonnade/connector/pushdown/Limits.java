package io.colonnade.connector.pushdown;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** Translates LIMIT and ORDER BY ... LIMIT, where the order is by plain columns. */
public final class Limits {
  private Limits() {}

  /** One column of an order, in Spark's terms. */
  public static SortOrder sort(String column, boolean descending, boolean nullsFirst) {
    return Expressions.sort(
        SparkNames.reference(column),
        descending ? SortDirection.DESCENDING : SortDirection.ASCENDING,
        nullsFirst ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST);
  }

  public static @Nullable Limit of(List<SortOrder> orders, int rows, Fields fields) {
    List<SortKey> keys = new ArrayList<>();
    for (SortOrder order : orders) {
      Field field = fields.findScalar(order.expression());
      if (field == null) {
        return null;
      }
      keys.add(
          new SortKey(
              field,
              order.direction() == SortDirection.DESCENDING,
              order.nullOrdering() == NullOrdering.NULLS_FIRST));
    }
    return new Limit(keys, rows);
  }
}
