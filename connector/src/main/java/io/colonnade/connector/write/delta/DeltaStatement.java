package io.colonnade.connector.write.delta;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.write.RunningCommand;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;

/**
 * What the running statement does to its table, which Spark's interfaces do not tell. It is taken
 * from the analyzed plan, and columns are given by name.
 *
 * @param tested the columns and metadata columns that its conditions refer to
 * @param assigned the columns that it may update, each with those that the new value refers to
 * @param inserted the columns to which an insert may give a value
 */
record DeltaStatement(
    boolean deletes, Set<String> tested, Map<String, Set<String>> assigned, Set<String> inserted)
    implements Serializable {

  /** The running statement if it is this operation's. Null under EXPLAIN, or if Spark hides it. */
  static @Nullable DeltaStatement of(RowLevelOperation operation) {
    for (WriteDelta write : RunningCommand.analyzed(WriteDelta.class)) {
      if (operation.equals(write.operation())) {
        for (LogicalPlan node : Trees.find(write.query(), LogicalPlan.class)) {
          if ((node instanceof Project || node instanceof MergeRows) && hasOperations(node)) {
            Clauses clauses = new Clauses((LogicalPlan) write.originalTable());
            clauses.test(write.condition());
            return clauses.read(node);
          }
        }
      }
    }
    return null;
  }

  /**
   * The running statement if it is a MERGE that only inserts, and otherwise null. Spark makes that
   * an append of an anti join, whose right side is the very relation that is written. An INSERT
   * into a temporary view can have such a join too, so the whole shape must match.
   */
  static @Nullable DeltaStatement ofInsertOnlyMerge() {
    for (V2WriteCommand write : RunningCommand.analyzed(V2WriteCommand.class)) {
      LogicalPlan rows = write.query();
      if (!(write instanceof OverwriteByExpression)
          && write.table() instanceof LogicalPlan target
          && assignsEachColumn(rows, target)
          && Trees.source(rows instanceof MergeRows merge ? merge.child() : rows)
              instanceof Join join
          && join.joinType() instanceof LeftAnti$
          && join.right() instanceof DataSourceV2Relation read
          && !target.outputSet().intersect(read.outputSet()).isEmpty()) {
        Clauses clauses = new Clauses(target);
        clauses.test(join.condition().get());
        return clauses.read(rows);
      }
    }
    return null;
  }

  private static boolean assignsEachColumn(LogicalPlan rows, LogicalPlan target) {
    return rows instanceof MergeRows
        || (rows instanceof Project
            && Trees.list(rows, 0, Expression.class).stream().allMatch(Alias.class::isInstance)
            && Arrays.equals(rows.schema().fieldNames(), target.schema().fieldNames()));
  }

  /**
   * Whether the conditions are the same for all rows of a partition. A deletion then takes the
   * whole partition, or its static values would remain as a row that meets the conditions.
   */
  boolean deletesPartitions(TableSchema schema) {
    return arePerPartition(tested, schema);
  }

  static boolean arePerPartition(Set<String> names, TableSchema schema) {
    Set<String> shared = new HashSet<>(Set.of(new Field.Token().name()));
    for (Column column : schema.columns()) {
      if (column.isPerPartition()) {
        shared.add(column.name());
        shared.add(new Field.WriteTime(column).name());
        shared.add(new Field.Ttl(column).name());
      }
    }
    return shared.containsAll(names);
  }

  boolean assigns(Column column) {
    return assigned.containsKey(column.name());
  }

  /** Whether the statement's result depends on a column's values as they are read. */
  boolean reads(Column column) {
    return column.isPrimaryKey()
        || tested.contains(column.name())
        || assigns(column)
        || assigned.values().stream().anyMatch(sources -> sources.contains(column.name()));
  }

  private static boolean hasOperations(LogicalPlan node) {
    List<Attribute> output = Trees.output(node);
    return !output.isEmpty() && output.get(0).name().equals(RowDeltaUtils.OPERATION_COLUMN());
  }

  /** Gathers the facts from each clause of a statement. */
  private static final class Clauses {
    /** Where a {@link MergeRows} has its three lists of instructions among its arguments. */
    private static final List<Integer> INSTRUCTIONS = List.of(2, 3, 4);

    private static final int NOT_MATCHED = 3;

    private final Map<ExprId, String> target = new HashMap<>();
    private final Set<String> tested = new HashSet<>();
    private final Map<String, Set<String>> assigned = new HashMap<>();
    private final Set<String> inserted = new HashSet<>();
    private boolean deletes;

    Clauses(LogicalPlan table) {
      Trees.output(table).forEach(column -> target.put(column.exprId(), column.name()));
    }

    void test(Expression condition) {
      tested.addAll(references(condition));
      if (!condition.deterministic()) {
        // It can differ between the rows of a partition, whatever columns it names.
        tested.add(StoredRow.NAME);
      }
    }

    /** Reads the projection or the {@link MergeRows} that makes the rows for the writer. */
    DeltaStatement read(LogicalPlan node) {
      if (node instanceof MergeRows) {
        for (int argument : INSTRUCTIONS) {
          for (Object instruction : Trees.list(node, argument, Object.class)) {
            if (argument != NOT_MATCHED) {
              test((Expression) Trees.call(instruction, "condition"));
            }
            for (Object row : Trees.list(Trees.call(instruction, "outputs"), Object.class)) {
              add(node, Trees.list(row, Expression.class));
            }
          }
        }
      } else {
        add(node, Trees.list(node, 0, Expression.class));
      }
      return new DeltaStatement(deletes, tested, assigned, inserted);
    }

    private void add(LogicalPlan node, List<Expression> row) {
      boolean marked = hasOperations(node);
      Object operation =
          marked ? ((Literal) bare(row.get(0))).value() : RowDeltaUtils.INSERT_OPERATION();
      if (operation.equals(RowDeltaUtils.DELETE_OPERATION())) {
        deletes = true;
        return;
      }
      List<Attribute> output = Trees.output(node);
      for (int i = marked ? 1 : 0; i < output.size(); i++) {
        String name = output.get(i).name();
        Expression value = bare(row.get(i));
        // Spark fills the columns that a clause leaves out with null, or with the column itself.
        if (operation.equals(RowDeltaUtils.INSERT_OPERATION())) {
          if (!(value instanceof Literal constant && constant.value() == null)) {
            inserted.add(name);
          }
        } else if (target.containsValue(name)
            && !(value instanceof Attribute same && name.equals(target.get(same.exprId())))) {
          assigned.computeIfAbsent(name, any -> new HashSet<>()).addAll(references(value));
        }
      }
    }

    private List<String> references(Expression expression) {
      return Trees.find(expression, Attribute.class).stream()
          .map(Attribute::exprId)
          .filter(target::containsKey)
          .map(target::get)
          .toList();
    }

    private static Expression bare(Expression expression) {
      return expression instanceof Alias alias ? bare(alias.child()) : expression;
    }
  }
}
