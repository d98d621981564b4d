package io.colonnade.connector.convert;

import java.util.List;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;

/** CQL names in Spark, where they are parsed and, by default, not case-sensitive. */
public final class SparkNames {
  private SparkNames() {}

  /** A column with any name, for those of Spark's methods that parse the text they are given. */
  public static String quoted(String column) {
    return "`" + column.replace("`", "``") + "`";
  }

  public static NamedReference reference(String column) {
    return Expressions.column(quoted(column));
  }

  /** Where the name is: as it is spelt, else as the only one in another letter case, else -1. */
  public static int indexOf(List<String> names, String name) {
    int exact = names.indexOf(name);
    if (exact >= 0) {
      return exact;
    }
    List<String> alike = names.stream().filter(name::equalsIgnoreCase).toList();
    return alike.size() == 1 ? names.indexOf(alike.get(0)) : -1;
  }
}
