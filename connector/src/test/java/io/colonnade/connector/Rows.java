package io.colonnade.connector;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Results as text that a test can spell. */
public final class Rows {
  private Rows() {}

  /** Each row's values, as Spark casts them to text, with bars between; sorted. */
  public static List<String> of(Dataset<Row> data) {
    return inOrder(data).stream().sorted().toList();
  }

  static List<String> inOrder(Dataset<Row> data) {
    String[] names = new String[data.columns().length];
    Arrays.setAll(names, i -> "c" + i);
    String[] casts = new String[names.length];
    Arrays.setAll(casts, i -> "CAST(c" + i + " AS STRING)");
    return data.toDF(names).selectExpr(casts).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .toList();
  }
}
