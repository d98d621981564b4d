package io.colonnade.jobs.series;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.rint;

import io.colonnade.connector.catalyst.Trees;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Applies a {@link SeriesFunction} to a DataFrame. */
public final class Folding {
  private Folding() {}

  /**
   * The function's rows for each key, in the session's time zone.
   *
   * @param rows a key, a timestamp and a number, none of them null
   */
  public static Dataset<Row> fold(Dataset<Row> rows, SeriesFunction function) {
    StructField[] input = rows.schema().fields();
    StructType result = new StructType().add(input[0].name(), input[0].dataType());
    for (StructField column : function.columns().fields()) {
      result = result.add(column);
    }
    LogicalPlan child = rows.queryExecution().analyzed();
    LogicalPlan node =
        new FoldSeries(
            child,
            Trees.sequence(Trees.output(child)),
            Trees.sequence(attributes(result)),
            function,
            DateTimeUtils.getZoneId(rows.sparkSession().conf().get("spark.sql.session.timeZone")));
    // In a self join Spark renews the ids of aliases, but not those of a node that it does not
    // know.
    Column[] aliases =
        Arrays.stream(result.fieldNames())
            .map(
                name ->
                    (function.valueColumns().contains(name)
                            ? toType(col(name), input[2].dataType())
                            : col(name))
                        .as(name))
            .toArray(Column[]::new);
    return frame(rows.sparkSession(), node).select(aliases);
  }

  private static Column toType(Column number, DataType type) {
    return (type instanceof IntegralType ? rint(number) : number).cast(type);
  }

  private static List<Attribute> attributes(StructType columns) {
    return Arrays.stream(columns.fields()).<Attribute>map(DataTypeUtils::toAttribute).toList();
  }

  /** The DataFrame of a plan. */
  @SuppressWarnings("unchecked")
  public static Dataset<Row> frame(SparkSession spark, LogicalPlan plan) {
    // Spark 4 keeps the classes that have plans in a package of their own.
    String companion = spark.getClass().getPackageName() + ".Dataset$";
    try {
      Object datasets = Class.forName(companion).getField("MODULE$").get(null);
      return (Dataset<Row>) Trees.call(datasets, "ofRows", spark, plan);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Spark has no " + companion, e);
    }
  }
}
