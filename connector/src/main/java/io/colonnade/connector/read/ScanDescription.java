package io.colonnade.connector.read;

import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.table.ScanRequest.Ends;
import java.util.List;
import java.util.StringJoiner;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/** A scan as EXPLAIN shows it. */
final class ScanDescription {
  private final StringJoiner text = new StringJoiner(", ");

  private ScanDescription() {}

  static String of(
      ScanSource source,
      Query query,
      QueryPlan plan,
      ScanLayout layout,
      List<Predicate> leftToSpark) {
    ScanDescription description = new ScanDescription();
    description.addPath(plan.path());
    description.addList("left to Spark", leftToSpark);
    description.addOperators(query, plan.ends());
    description.add("splits", layout.splits(plan).size());
    if (layout.buckets(plan) > 0) {
      description.add("buckets", layout.buckets(plan));
    }
    description.addList("order", layout.order(plan));
    description.add("asOf", source.asOf());
    return description.text.toString();
  }

  private void addPath(AccessPath path) {
    if (path.isEmpty()) {
      add("access", "none");
      return;
    }
    if (path.keys() == null) {
      add("access", path.isSliced() ? "slice of every partition" : "full scan");
    } else {
      add("access", path.isSliced() ? "slice" : "lookup");
      add("keys", path.keys().size() + " [" + path.onKeys().describe() + "]");
    }
    addCondition("ranges", path.onSlices());
    addCondition("filter", path.residual());
  }

  private void addOperators(Query query, Ends ends) {
    if (!ends.equals(Ends.ALL_ROWS)) {
      add("rows of each partition", "first " + ends.first() + " and last " + ends.last());
    }

    Aggregation aggregation = query.aggregation();
    if (aggregation != null) {
      add(
          aggregation.complete() ? "complete aggregate" : "partial aggregate",
          aggregation.aggregates());
      addList("group by", aggregation.groups());
    }
    if (query.limit() != null) {
      add("limit", query.limit());
    }
  }

  private void addCondition(String name, Condition condition) {
    if (!condition.isAlways()) {
      add(name, "[" + condition.describe() + "]");
    }
  }

  private void addList(String name, List<?> items) {
    if (!items.isEmpty()) {
      add(name, items);
    }
  }

  private void add(String name, Object value) {
    text.add(name + ": " + value);
  }
}
