package io.colonnade.connector.read;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.ValueSet;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.TableSnapshot;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/** Refuses the filters for which Cassandra demands ALLOW FILTERING. */
final class FilteringGuard {
  private FilteringGuard() {}

  static void check(TableSnapshot table, Condition where, List<Predicate> untranslated) {
    AccessPath path = AccessPath.of(table.schema(), where);
    if (path.isEmpty()) {
      return;
    }
    Set<String> columns = new LinkedHashSet<>();
    boolean indexed = false;
    for (Condition conjunct : path.residual().conjuncts()) {
      if (!indexed && QueryPlan.match(table, conjunct) != null) {
        indexed = true;
      } else if (!(conjunct instanceof Condition.In in && isHarmless(in))) {
        conjunct.fields().forEach(field -> columns.add(field.name()));
      }
    }
    for (Predicate predicate : untranslated) {
      if (predicate.name().equals("<=>")
          && predicate.children()[0].equals(predicate.children()[1])) {
        // This predicate is always true. JoinPruning adds it to the small side of a join.
        continue;
      }
      Arrays.stream(predicate.references())
          .map(reference -> reference.fieldNames()[0])
          .forEach(columns::add);
    }
    if (columns.isEmpty() && path.keys() == null && path.isSliced() && !indexed) {
      path.onSlices().fields().forEach(field -> columns.add(field.name()));
    }
    if (!columns.isEmpty()) {
      List<String> key = table.schema().partitionKey().stream().map(Column::name).toList();
      throw new ColonnadeException(
          ("Filtering %s on %s needs a scan of data that is not sorted by it, and allowFiltering is"
                  + " false. Give %s with = or IN and restrict only clustering columns, in their"
                  + " order, or set allowFiltering=true")
              .formatted(
                  table.schema().qualifiedName(),
                  String.join(", ", columns),
                  String.join(", ", key)));
    }
  }

  /** Spark adds IS NOT NULL to joins by itself, and Cassandra takes any range of tokens. */
  private static boolean isHarmless(Condition.In test) {
    return test.values().equals(ValueSet.NOT_NULL) || test.field() instanceof Field.Token;
  }
}
