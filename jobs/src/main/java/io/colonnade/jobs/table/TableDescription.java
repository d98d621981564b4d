package io.colonnade.jobs.table;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/**
 * What one DESCRIBE tells of a table. Loading a table of a backup lists all its files, so
 * everything is taken from that one load.
 *
 * @param comments for each column, its CQL type and its part in the key
 */
record TableDescription(Table table, Map<String, String> comments) {
  static TableDescription of(SparkSession spark, String sqlName) {
    Dataset<Row> described = spark.sql("DESCRIBE TABLE " + sqlName);
    DescribeRelation command = (DescribeRelation) described.queryExecution().analyzed();
    Table table = ((ResolvedTable) command.relation()).table();
    Map<String, String> comments = new LinkedHashMap<>();
    for (Row column : described.collectAsList().subList(0, table.columns().length)) {
      comments.put(column.getString(0), column.getString(2));
    }
    return new TableDescription(table, comments);
  }

  List<String> columns() {
    return List.copyOf(comments.keySet());
  }

  String property(String key) {
    return table.properties().getOrDefault(key, "");
  }

  List<String> partitionKey() {
    return Arrays.stream(table.partitioning())
        .map(column -> column.references()[0].fieldNames()[0])
        .toList();
  }

  /** In the key's order, which need not be the one in which the columns were declared. */
  List<String> clustering() {
    String order = ", " + property("clustering_key");
    return columns().stream()
        .filter(name -> comment(name).matches("(?s).*, clustering (asc|desc)"))
        .sorted(Comparator.comparing(name -> order.indexOf(", " + name + ".")))
        .toList();
  }

  boolean isTime(String column) {
    return Arrays.stream(table.columns())
        .filter(any -> any.name().equals(column))
        .anyMatch(
            any -> any.dataType() instanceof TimestampType || any.dataType() instanceof DateType);
  }

  String cqlType(String column) {
    return comment(column).replaceFirst(", [a-z ]+$", "");
  }

  private String comment(String column) {
    return Objects.requireNonNull(comments.get(column));
  }
}
