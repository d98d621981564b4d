package io.colonnade.connector.extension;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.pushdown.Limits;
import io.colonnade.connector.read.ColonnadeScan;
import io.colonnade.connector.read.ColonnadeScanBuilder;
import io.colonnade.connector.read.Hint;
import io.colonnade.connector.read.ScannableTable;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.V2ScanRelationPushDown$;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A Colonnade table in a logical plan, before anything has been pushed down to it. */
record Relation(DataSourceV2Relation node, ScannableTable table) {
  static @Nullable Relation of(LogicalPlan plan) {
    return plan instanceof DataSourceV2Relation node && node.table() instanceof ScannableTable table
        ? new Relation(node, table)
        : null;
  }

  /** The table under a plan of only projections and filters, or null for any other plan. */
  static @Nullable Relation under(LogicalPlan plan) {
    return of(Trees.source(plan));
  }

  /** All Colonnade tables in a plan. */
  static List<Relation> in(LogicalPlan plan) {
    return Trees.find(plan, LogicalPlan.class).stream()
        .map(Relation::of)
        .filter(Objects::nonNull)
        .toList();
  }

  /** The scan of a plan that {@link #pushDown} gave. */
  static ColonnadeScan scanOf(LogicalPlan pushed) {
    return (ColonnadeScan) Trees.find(pushed, DataSourceV2ScanRelation.class).get(0).scan();
  }

  ColonnadeScanBuilder builder() {
    return table.newScanBuilder(node.options());
  }

  /** The column's name if the expression is a plain column of this table, and otherwise null. */
  @Nullable String column(Expression expression) {
    return expression instanceof Attribute attribute
        ? Trees.list(node, 1, Attribute.class).stream()
            .filter(column -> column.exprId().equals(attribute.exprId()))
            .map(Attribute::name)
            .findFirst()
            .orElse(null)
        : null;
  }

  /** The columns' names if all the expressions are plain columns, and otherwise null. */
  @Nullable List<String> columns(List<Expression> expressions) {
    List<String> names = expressions.stream().map(this::column).filter(Objects::nonNull).toList();
    return names.size() == expressions.size() ? names : null;
  }

  /** The order of a window, if it is by columns alone. */
  @Nullable List<SortOrder> order(Window window) {
    List<SortOrder> order = new ArrayList<>();
    for (var key :
        Trees.list(window, 2, org.apache.spark.sql.catalyst.expressions.SortOrder.class)) {
      String column = column(key.child());
      if (column == null) {
        return null;
      }
      order.add(Limits.sort(column, !key.isAscending(), key.nullOrdering() instanceof NullsFirst$));
    }
    return order;
  }

  /** Whether an expression is a column of the partition key, or the token. */
  boolean isKey(Expression expression) {
    String column = column(expression);
    return column != null
        && (column.equals(new Field.Token().name())
            || Arrays.stream(table.partitioning())
                .flatMap(transform -> Arrays.stream(transform.references()))
                .anyMatch(reference -> reference.fieldNames()[0].equals(column)));
  }

  LogicalPlan hinted(Hint... hints) {
    ScannableTable hinted = table;
    for (Hint hint : hints) {
      hinted = new Hinted(hinted, hint);
    }
    return Trees.copy(node, hinted);
  }

  /**
   * Runs Spark's pushdown early on a plan over this table. The caller can see what the scan
   * accepted, and keep its original plan if that is not enough.
   */
  LogicalPlan pushDown(LogicalPlan plan, Hint hint) {
    LogicalPlan withHint = Trees.replace(plan, leaf -> node.equals(leaf) ? hinted(hint) : null);
    return Trees.replace(
        V2ScanRelationPushDown$.MODULE$.apply(withHint),
        leaf -> leaf instanceof DataSourceV2ScanRelation ? Trees.copy(leaf, node) : null);
  }

  private record Hinted(ScannableTable table, Hint hint) implements ScannableTable {
    @Override
    public ColonnadeScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return table.newScanBuilder(options).with(hint);
    }

    @Override
    public @Nullable UUID liveId() {
      return table.liveId();
    }

    @Override
    public String name() {
      return table.name();
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract in Spark 3.5.
    public StructType schema() {
      return table.schema();
    }

    @Override
    public Transform[] partitioning() {
      return table.partitioning();
    }

    @Override
    public Map<String, String> properties() {
      return table.properties();
    }

    @Override
    public Set<TableCapability> capabilities() {
      return table.capabilities();
    }
  }
}
