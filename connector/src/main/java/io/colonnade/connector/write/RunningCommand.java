package io.colonnade.connector.write;

import io.colonnade.storage.ColonnadeException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/** What Spark does not tell a catalog or a write, but the command that this thread runs knows. */
public final class RunningCommand {
  private RunningCommand() {}

  /** Whether it creates a table that was named in SQL text, and not to a DataFrame's writer. */
  public static boolean isSqlCreate() {
    QueryExecution query = execution();
    return query != null
        && query.logical() instanceof V2CreateTablePlan create
        && create.name().origin().sqlText().isDefined();
  }

  /** The names of the columns cannot tell: {@code INSERT INTO t SELECT b, a} is by position. */
  static boolean matchesByName(Write write) {
    QueryExecution query = execution();
    if (query != null) {
      var command = query.optimizedPlan().find(node -> performs(node, write));
      if (command.isDefined()) {
        return ((V2WriteCommand) command.get()).isByName();
      }
    }
    throw new ColonnadeException(
        "%s: cannot tell whether columns match by name or by position outside a SQL execution"
            .formatted(write.description()));
  }

  /** What this thread is planning or running, if anything. */
  static @Nullable QueryExecution execution() {
    String id =
        SparkSession.active().sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    return id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
  }

  private static boolean performs(LogicalPlan node, Write write) {
    return (node instanceof AppendData append && append.write().contains(write))
        || (node instanceof OverwriteByExpression overwrite && overwrite.write().contains(write));
  }
}
