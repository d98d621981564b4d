package io.colonnade.connector.read;

import io.colonnade.storage.exec.operator.Aggregation.Overflow;
import java.util.List;
import org.apache.spark.sql.connector.expressions.SortOrder;

/** What the extensions see in a plan, and Spark's interfaces do not tell a scan. */
public sealed interface Hint {
  /**
   * Of each group of rows, only the first so many in one of these orders are needed.
   *
   * @param withTies and all rows that tie with them
   */
  record FirstRows(List<String> groups, List<List<SortOrder>> orders, int rows, boolean withTies)
      implements Hint {}

  /** The scan is also to give these columns, from the rows of each group in an order. */
  record Neighbours(List<String> groups, List<SortOrder> order, List<Neighbour> columns)
      implements Hint {}

  /** A column's value so many rows later, or earlier if the offset is negative. */
  record Neighbour(String name, String column, int offset) {}

  /** Whether the scan is in a correlated subquery. The extensions tell this to every scan. */
  record Scope(boolean correlated) implements Hint {}

  /** What the query's sums do when they overflow. */
  record Sums(Overflow overflow) implements Hint {}

  /**
   * What the operators above the scan can make of its layout.
   *
   * @param grouped buckets and key order may spare them work
   * @param wholePartitions they would bring the slices of a heavy partition together again
   * @param joinedBytes the size of the largest table in the join, whose buckets all of them adopt
   */
  record Use(boolean grouped, boolean wholePartitions, long joinedBytes) implements Hint {
    public static final Use UNKNOWN = new Use(true, false, 0);
    public static final Use ROWS = new Use(false, false, 0);
    public static final Use WINDOW = new Use(true, true, 0);
  }
}
