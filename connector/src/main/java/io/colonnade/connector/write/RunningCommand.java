package io.colonnade.connector.write;

import io.colonnade.connector.catalyst.Trees;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/**
 * Inspects the command that this thread is running, for facts that Spark's interfaces do not pass
 * to a catalog or a write.
 */
public final class RunningCommand {
  /** The parts of Spark's analyzer that resolve the assignments of an UPDATE or a MERGE. */
  private static final Pattern ASSIGNING =
      Pattern.compile("UpdateTable|MergeIntoTable|ResolveReferences");

  /** Enough to reach from here, through the table and its relation, to whoever asked. */
  private static final int CALLERS = 12;

  private RunningCommand() {}

  /** Whether the command is a CREATE TABLE in SQL, as opposed to a call on a DataFrame's writer. */
  public static boolean isSqlCreate() {
    QueryExecution query = execution();
    return query != null
        && query.logical() instanceof V2CreateTablePlan create
        && create.name().origin().sqlText().isDefined();
  }

  public static boolean isDescribe() {
    QueryExecution query = execution();
    return query != null && query.logical() instanceof DescribeRelation;
  }

  /** Whether the command is a DELETE in which Spark may still substitute cached rows. */
  public static boolean isPlanningDelete() {
    QueryExecution query = execution();
    return query != null
        && query.logical() instanceof DeleteFromTable
        && !query.tracker().phases().contains(QueryPlanningTracker.OPTIMIZATION());
  }

  /**
   * Whether it is for an UPDATE or a MERGE that Spark asks if a table accepts any schema. It leaves
   * the assignments to such a table unresolved, and only the caller tells the statement apart from
   * an INSERT. If a version of Spark asked from elsewhere, it would refuse those two statements.
   */
  public static boolean isResolvingAssignments() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(CALLERS)
                    .dropWhile(frame -> !frame.getMethodName().equals("skipSchemaResolution"))
                    .map(StackWalker.StackFrame::getClassName)
                    .dropWhile(name -> name.contains("DataSourceV2Relation"))
                    .limit(1)
                    .anyMatch(ASSIGNING.asPredicate()));
  }

  /** The nodes of a class in the command's analyzed plan; none if the command is hidden. */
  public static <N> List<N> analyzed(Class<N> type) {
    QueryExecution query = execution();
    return query == null ? List.of() : Trees.find(query.analyzed(), type);
  }

  /** Whether the command is a DELETE that Spark cannot run row by row, as through a SQL view. */
  public static boolean isDeleteByFilters() {
    return !analyzed(DeleteFromTable.class).isEmpty();
  }

  /** The SQL text in which Spark is resolving a table's name; empty for a DataFrame. */
  public static String statementBeingAnalyzed() {
    return CurrentOrigin.get().sqlText().getOrElse(() -> "");
  }

  /** Whether a write's columns match by name or by position; null if its command is hidden. */
  static @Nullable Boolean matchesByName(Write write) {
    QueryExecution query = execution();
    if (query == null) {
      return null;
    }
    var own = query.optimizedPlan().find(node -> performs(node, write));
    if (own.isDefined()) {
      return ((V2WriteCommand) own.get()).isByName();
    }
    return query.analyzed() instanceof V2WriteCommand command ? command.isByName() : null;
  }

  /**
   * What this thread is planning or running. Null if there is nothing, or if this build of Spark
   * hides it.
   */
  static @Nullable QueryExecution execution() {

    try {
      String id =
          SparkSession.active().sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
      return id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    } catch (LinkageError vendorsSpark) {
      return null;
    }
  }

  private static boolean performs(LogicalPlan node, Write write) {
    return (node instanceof AppendData append && append.write().contains(write))
        || (node instanceof OverwriteByExpression overwrite && overwrite.write().contains(write));
  }
}
