package io.colonnade.connector.read;

import org.apache.spark.sql.catalyst.rules.RuleExecutor;

/** What a scan can tell of its place in a query without the extensions. */
final class Subqueries {
  private Subqueries() {}

  /**
   * Spark optimizes a subquery by running its optimizer within the outer query's run. So a scan is
   * known to be outside any subquery only if the stack shows exactly one run.
   */
  static boolean mayEncloseCaller() {
    String optimizer = RuleExecutor.class.getName();
    long runs =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(frame -> frame.getClassName().equals(optimizer))
                        .filter(frame -> frame.getMethodName().equals("execute"))
                        .count());
    return runs != 1;
  }
}
