package io.colonnade.connector.write.delta;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.connector.catalyst.Trees;
import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.model.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Makes {@code DELETE ... WHERE (key) IN (SELECT ...)} write a tombstone for each listed key,
 * without reading the table. The key is the partition key and any first clustering columns.
 */
final class ListedKeys extends Rule<LogicalPlan> {
  /** Adds the rule to a session's optimizer, so that it needs no extensions. */
  static void addTo(SparkSession session) {
    Optimizations.attempt(() -> addTo(session.sessionState().experimentalMethods()), false);
  }

  private static synchronized boolean addTo(ExperimentalMethods methods) {
    List<Object> rules = Trees.list(Trees.call(methods, "extraOptimizations"), Object.class);
    if (rules.stream().anyMatch(ListedKeys.class::isInstance)) {
      return false;
    }
    rules.add(new ListedKeys());
    Trees.call(methods, "extraOptimizations_$eq", Trees.sequence(rules));
    return true;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof WriteDelta write
        ? Optimizations.attempt(() -> withoutScan(write), plan)
        : plan;
  }

  private static LogicalPlan withoutScan(WriteDelta write) {
    if (write.operation().command() != Command.DELETE
        || !(write.condition() instanceof InSubquery in)
        || in.query().isCorrelated()
        || !Trees.find(in.query().plan(), CTERelationRef.class).isEmpty()) {
      return write;
    }
    for (DataSourceV2ScanRelation leaf :
        Trees.find(write.query(), DataSourceV2ScanRelation.class)) {
      List<Expression> key = leaf.scan() instanceof DeltaScan scan ? key(in, scan.row()) : null;
      if (key != null) {
        Expression row = storedRow(((DeltaScan) leaf.scan()).row(), key);
        // Above the topmost projection there is only the shuffle that the write asked for.
        return Trees.replace(
            (LogicalPlan) write,
            node -> node instanceof Project top ? project(top, row, in.query().plan()) : null);
      }
    }
    return write;
  }

  /** The list's value for each key column in turn, or null if the condition is not on a key. */
  private static @Nullable List<Expression> key(InSubquery in, StoredRow row) {
    List<Expression> tested = Trees.list(in, 0, Expression.class);
    List<Attribute> listed = Trees.output(in.query().plan());
    Map<String, Expression> values = new HashMap<>();
    for (int i = 0; i < tested.size(); i++) {
      if (tested.get(i) instanceof Attribute column) {
        values.put(column.name(), listed.get(i));
      } else if (tested.get(i) instanceof Cast widened
          && widened.child() instanceof Attribute column
          && widened.dataType() instanceof IntegralType
          && widened.child().dataType() instanceof IntegralType narrow
          && Cast.canUpCast(narrow, widened.dataType())) {
        // A number that the column cannot hold becomes null, and so matches nothing.
        values.put(column.name(), new Cast(listed.get(i), narrow, Option.empty(), EvalMode.TRY()));
      }
    }
    List<Expression> key = new ArrayList<>();
    for (Column column : row.schema().primaryKey()) {
      Expression value = values.get(column.name());
      if (value == null
          || !StoredOrder.hasUniqueEncoding(column.type())
          || row.asString().contains(column.name())) {
        break;
      }
      key.add(value);
    }
    boolean exact = key.size() == tested.size() && key.size() >= row.schema().partitionKey().size();
    return exact ? key : null;
  }

  private static Expression storedRow(StoredRow row, List<Expression> key) {
    StructField[] fields = row.dataType().fields();
    List<Expression> namesAndValues = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      namesAndValues.add(
          new Literal(UTF8String.fromString(fields[i].name()), DataTypes.StringType));
      Integer size = i == fields.length - 1 ? Integer.valueOf(key.size()) : null;
      namesAndValues.add(i < key.size() ? key.get(i) : new Literal(size, fields[i].dataType()));
    }
    return Trees.create(CreateNamedStruct.class, Trees.sequence(namesAndValues));
  }

  /** The projection of the operation and the stored row, over the list in place of the table. */
  private static LogicalPlan project(Project top, Expression row, LogicalPlan list) {
    List<Expression> columns = Trees.list(top, 0, Expression.class);
    Expression stored =
        Trees.create(
            Alias.class,
            row,
            StoredRow.NAME,
            ((Attribute) columns.get(1)).exprId(),
            Trees.sequence(List.of()),
            Option.empty(),
            Trees.sequence(List.of()));
    return Trees.copy(top, Trees.sequence(List.of(columns.get(0), stored)), list);
  }
}
