package io.colonnade.connector.convert;

import java.util.List;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;

/** Bridges CQL's exact column names and Spark's, which are parsed and by default ignore case. */
public final class SparkNames {
  private SparkNames() {}

  /** Quotes a column's name for those of Spark's methods that parse the text they are given. */
  public static String quoted(String column) {
    return "`" + column.replace("`", "``") + "`";
  }

  public static NamedReference reference(String column) {
    return Expressions.column(quoted(column));
  }

  /** The index of the exact name, or else of the only match in another letter case, or else -1. */
  public static int indexOf(List<String> names, String name) {
    int exact = names.indexOf(name);
    if (exact >= 0) {
      return exact;
    }
    List<String> alike = names.stream().filter(name::equalsIgnoreCase).toList();
    return alike.size() == 1 ? names.indexOf(alike.get(0)) : -1;
  }
}
