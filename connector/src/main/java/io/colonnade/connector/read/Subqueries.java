package io.colonnade.connector.read;

import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;

/**
 * Tells whether a scan may be inside a subquery or a recursion, without help from the extensions.
 */
final class Subqueries {
  private static final Pattern RECURSIVE = Pattern.compile("(?i)\\bRECURSIVE\\b");

  private Subqueries() {}

  /**
   * Whether the node that a rule is working on may be part of a recursive query. Only SQL can state
   * one, and a node keeps the text that it came from.
   */
  static boolean mayBeRecursive() {
    return CurrentOrigin.get().sqlText().exists(text -> RECURSIVE.matcher(text).find());
  }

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
