package io.colonnade.connector.pushdown;

import io.colonnade.connector.catalyst.SqlConditions;
import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.copy.CopiedKeys;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.StructType;

/** Translates the condition of a copy, which moves raw cells and so cannot test values. */
public final class KeyConditions {
  private KeyConditions() {}

  /** The keys and slices that hold exactly the rows of a condition in Spark SQL. */
  public static CopiedKeys of(SparkSession spark, TableSchema table, String condition) {
    StructType columns = SparkTypes.toSpark(new Fields(table, Set.of(), Set.of()).columns());
    List<Predicate> predicates = SqlConditions.translate(spark, columns, condition);
    if (predicates == null) {
      throw refusal(table, condition);
    }
    FrozenKeys frozen = FrozenKeys.of(table, predicates.toArray(Predicate[]::new));
    Fields fields = new Fields(frozen.schema(), Set.of(), Set.of());
    List<Condition> conditions = new ArrayList<>();
    for (Predicate predicate : frozen.predicates()) {
      Condition translated = Conditions.of(predicate, fields);
      if (translated == null) {
        throw refusal(table, condition);
      }
      conditions.add(translated);
    }
    AccessPath path = AccessPath.of(frozen.schema(), Condition.and(conditions));
    if (!path.isEmpty() && !path.residual().isAlways()) {
      throw refusal(table, path.residual().describe());
    }
    return CopiedKeys.of(table, path.keys(), path.slices());
  }

  private static ColonnadeException refusal(TableSchema table, String condition) {
    String ranges =
        table.clustering().isEmpty()
            ? ""
            : ", and restrict " + names(table.clustering()) + " in that order";
    return new ColonnadeException(
        "Cannot copy the rows of %s where %s. The condition may give %s with = or IN%s"
            .formatted(table.qualifiedName(), condition, names(table.partitionKey()), ranges));
  }

  private static String names(List<Column> columns) {
    return String.join(", ", columns.stream().map(Column::name).toList());
  }
}
