package io.colonnade.connector.catalyst;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.expressions.filter.AlwaysFalse;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads a condition that a user typed, as Spark would before pushing it down to a scan. */
public final class SqlConditions {
  private SqlConditions() {}

  /** The predicates that must all hold, or null if Spark cannot push the whole condition down. */
  public static @Nullable List<Predicate> translate(
      SparkSession spark, StructType columns, String condition) {
    // The optimizer cannot see that an RDD is empty, so it folds only the constants.
    JavaRDD<Row> none = JavaSparkContext.fromSparkContext(spark.sparkContext()).emptyRDD();
    LogicalPlan plan =
        spark.createDataFrame(none, columns).where(condition).queryExecution().optimizedPlan();
    if (plan instanceof LocalRelation) {
      return List.of(new AlwaysFalse());
    } else if (plan instanceof LogicalRDD) {
      return List.of();
    }
    if (!(plan instanceof Filter filter && filter.child() instanceof LogicalRDD rows)) {
      return null;
    }
    List<Predicate> predicates = new ArrayList<>();
    for (Expression conjunct : Trees.conjuncts(filter.condition())) {
      var predicate =
          DataSourceV2Strategy$.MODULE$.translateFilterV2(withExactNames(conjunct, rows));
      if (predicate.isEmpty()) {
        return null;
      }
      predicates.add(predicate.get());
    }
    return predicates;
  }

  /** A resolved column keeps the letter case in which it was typed. */
  private static Expression withExactNames(Expression condition, LogicalPlan rows) {
    Map<Object, Expression> columns = new HashMap<>();
    Trees.output(rows).forEach(column -> columns.put(column.exprId(), column));
    return Trees.replace(
        condition, node -> node instanceof Attribute typed ? columns.get(typed.exprId()) : null);
  }
}
