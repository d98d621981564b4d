package io.colonnade.jobs.table;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;

/** Rows that are already in Spark's internal form, which spares converting each of their values. */
public final class InternalRows extends BaseRelation implements TableScan {
  private final SparkSession spark;
  private final JavaRDD<InternalRow> rows;
  private final StructType schema;

  private InternalRows(SparkSession spark, JavaRDD<InternalRow> rows, StructType schema) {
    this.spark = spark;
    this.rows = rows;
    this.schema = schema;
  }

  /** Spark copies each row as it arrives, so the RDD may reuse one. */
  public static Dataset<Row> toDataFrame(
      SparkSession spark, JavaRDD<InternalRow> rows, StructType schema) {
    return spark.baseRelationToDataFrame(new InternalRows(spark, rows, schema));
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // This is what needConversion asks for.
  public RDD<Row> buildScan() {
    return (RDD<Row>) (RDD<?>) rows.rdd();
  }
}
