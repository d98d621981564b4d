package io.colonnade.connector.write;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.storage.ColonnadeException;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.types.StringType;

/**
 * Catches a DELETE that Spark would optimize into deleting nothing. For a float {@code f}, Spark
 * compares {@code f = 0.1} as doubles and folds that to false, although an INSERT of 0.1 makes a
 * row.
 */
public final class DeleteCasts {
  private DeleteCasts() {}

  /** Refuses the running DELETE if it compares a column with a literal that it can never equal. */
  public static void requireExact(String table) {
    Stream.concat(
            RunningCommand.analyzed(DeleteFromTable.class).stream().map(DeleteFromTable::condition),
            RunningCommand.analyzed(WriteDelta.class).stream().map(WriteDelta::condition))
        .flatMap(condition -> Trees.find(condition, Expression.class).stream())
        .forEach(node -> check(table, node));
  }

  private static void check(String table, Expression node) {
    if (node instanceof In in) {
      Trees.list(in, 1, Expression.class).forEach(item -> compare(table, in.value(), item));
    } else if (node instanceof EqualTo || node instanceof EqualNullSafe) {
      Expression left = (Expression) node.productElement(0);
      Expression right = (Expression) node.productElement(1);
      compare(table, left, right);
      compare(table, right, left);
    }
  }

  private static void compare(String table, Expression side, Expression constant) {
    if (uncast(side) instanceof Attribute column
        && uncast(constant) instanceof Literal typed
        && typed.value() != null
        && !canEqual(side, constant)) {
      String type = ((Expression) column).dataType().sql();
      throw new ColonnadeException(
          "Cannot delete from %s: no value of %s equals %s, since Spark reads that column as %s. Give the value as SELECT shows it, as in CAST(... AS %4$s)"
              .formatted(table, column.name(), typed.sql(), type));
    }
  }

  private static boolean canEqual(Expression side, Expression constant) {
    Object value = constant.eval(InternalRow.empty());
    if (value == null || !(side instanceof Cast widened) || side.dataType() instanceof StringType) {
      return value != null;
    }
    Cast stored = new Cast(constant, uncast(side).dataType(), widened.timeZoneId(), EvalMode.TRY());
    Cast shown = new Cast(stored, side.dataType(), widened.timeZoneId(), EvalMode.TRY());
    return !stored.checkInputDataTypes().isSuccess()
        || value.equals(shown.eval(InternalRow.empty()));
  }

  private static Expression uncast(Expression expression) {
    return expression instanceof Cast cast ? uncast(cast.child()) : expression;
  }
}
