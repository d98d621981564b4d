package io.colonnade.connector.read;

import io.colonnade.storage.exec.operator.Aggregation.Overflow;
import java.util.List;
import org.apache.spark.sql.connector.expressions.SortOrder;

/** A fact that the extensions see in a plan, and that Spark's interfaces do not pass to a scan. */
public sealed interface Hint {
  /**
   * The query needs only the first {@code rows} rows of each group, in each of these orders.
   *
   * @param withTies whether it also needs the rows that tie with those
   */
  record FirstRows(List<String> groups, List<List<SortOrder>> orders, int rows, boolean withTies)
      implements Hint {}

  /** Whether the scan is in a correlated subquery. The extensions tell this to every scan. */
  record Scope(boolean correlated) implements Hint {}

  /** What the query's sums do when they overflow. */
  record Sums(Overflow overflow) implements Hint {}

  /**
   * How the operators above the scan can use its partitioning and order.
   *
   * @param grouped whether buckets and key order may save them a shuffle or a sort
   * @param wholePartitions whether they need each partition in one task, however large it is
   * @param joinedBytes the size of the largest table in the join. All its tables choose their
   *     number of buckets by it, so that they match
   */
  record Use(boolean grouped, boolean wholePartitions, long joinedBytes) implements Hint {
    public static final Use UNKNOWN = new Use(true, false, 0);
    public static final Use ROWS = new Use(false, false, 0);
    public static final Use WINDOW = new Use(true, true, 0);
  }
}
