package io.colonnade.connector.oracle;

import static java.util.stream.Collectors.joining;

import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The rows of a table or view that a script has defined in plain Spark. */
record InputTable(StructType schema, List<Row> rows) {
  private static final String NUMBER = "input_row";
  private static final String CONSTANT = "input_partition";
  private static final Map<DataType, String> CQL_TYPES =
      Map.of(
          DataTypes.StringType, "text",
          DataTypes.BooleanType, "boolean",
          DataTypes.ByteType, "tinyint",
          DataTypes.ShortType, "smallint",
          DataTypes.IntegerType, "int",
          DataTypes.LongType, "bigint",
          DataTypes.FloatType, "float",
          DataTypes.DoubleType, "double",
          DataTypes.DateType, "date",
          DataTypes.TimestampType, "timestamp");

  /** Choices of primary key among the columns that have no null and no empty value. */
  enum Keying {
    ROW_NUMBER,
    FIRST_COLUMN,
    ANY_COLUMN,
    TWO_COLUMNS,
    DESCENDING,
    ONE_PARTITION
  }

  static InputTable of(Dataset<Row> data) {
    return new InputTable(data.schema(), data.collectAsList());
  }

  /** Whether CQL has scalar types that hold these values exactly. */
  boolean isStorable() {
    return Arrays.stream(schema.fields()).allMatch(field -> cqlType(field.dataType()) != null)
        && rows.stream()
            .flatMap(row -> IntStream.range(0, row.size()).mapToObj(row::get))
            .noneMatch(
                value -> value instanceof Timestamp time && time.getNanos() % 1_000_000 != 0);
  }

  Dataset<Row> in(SparkSession spark) {
    return spark.createDataFrame(rows, schema);
  }

  InputTable reversed() {
    List<Row> reversed = new ArrayList<>(rows);
    Collections.reverse(reversed);
    return new InputTable(schema, reversed);
  }

  InputTable shuffled(Random random) {
    List<Row> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, random);
    return new InputTable(schema, shuffled);
  }

  /** Copies the data that these rows came from to a new table, and returns its definition. */
  String store(Dataset<Row> data, String table, Keying keying, Random random) {
    String cql = definition(keying, random);
    data.sparkSession().sql("CREATE TABLE %s TBLPROPERTIES ('cql' = '%s')".formatted(table, cql));
    data.selectExpr("*", "monotonically_increasing_id() AS " + NUMBER, "0 AS " + CONSTANT)
        .write()
        .format("colonnade")
        .mode("append")
        .saveAsTable(table);
    return cql;
  }

  /** The stored table with this one's columns. Only a decimal is read as another type. */
  Dataset<Row> read(SparkSession spark, String table) {
    return spark
        .table(table)
        .selectExpr(
            Arrays.stream(schema.fields())
                .map(
                    field ->
                        (field.dataType() instanceof DecimalType
                                ? "CAST(`%s` AS %s) AS `%1$s`"
                                : "`%s`")
                            .formatted(field.name(), field.dataType().sql()))
                .toArray(String[]::new));
  }

  private String definition(Keying keying, Random random) {
    List<String> usable = new ArrayList<>();
    Arrays.stream(schema.fields()).filter(this::canBeKey).forEach(f -> usable.add(f.name()));
    if (keying == Keying.ANY_COLUMN) {
      Collections.shuffle(usable, random);
    }
    List<String> key = new ArrayList<>();
    if (keying == Keying.ONE_PARTITION) {
      key.add(CONSTANT);
    }
    int columns = keying == Keying.ROW_NUMBER ? 0 : keying == Keying.FIRST_COLUMN ? 1 : 3;
    int inPartitionKey = keying == Keying.TWO_COLUMNS && usable.size() > 1 ? 2 : 1;
    List<String> own = usable.subList(0, Math.min(columns, usable.size()));
    key.addAll(own);
    if (own.isEmpty() || !isUnique(own)) {
      key.add(NUMBER);
    }
    key.replaceAll(InputTable::quoted);
    List<String> clustering = key.subList(inPartitionKey, key.size());
    return "CREATE TABLE t (%s, %s bigint, %s int, PRIMARY KEY ((%s)%s))%s"
        .formatted(
            Arrays.stream(schema.fields())
                .map(field -> quoted(field.name()) + " " + cqlType(field.dataType()))
                .collect(joining(", ")),
            NUMBER,
            CONSTANT,
            String.join(", ", key.subList(0, inPartitionKey)),
            clustering.stream().map(column -> ", " + column).collect(joining()),
            keying == Keying.DESCENDING && !clustering.isEmpty()
                ? " WITH CLUSTERING ORDER BY (" + String.join(" DESC, ", clustering) + " DESC)"
                : "");
  }

  private boolean canBeKey(StructField field) {
    int column = schema.fieldIndex(field.name());
    return !(field.dataType() instanceof DecimalType)
        && rows.stream().noneMatch(row -> row.isNullAt(column) || row.get(column).equals(""));
  }

  private boolean isUnique(List<String> columns) {
    return rows.size()
        == rows.stream()
            .map(row -> columns.stream().map(name -> row.get(schema.fieldIndex(name))).toList())
            .distinct()
            .count();
  }

  private static String cqlType(DataType type) {
    return type instanceof DecimalType d && d.scale() <= 18 && d.precision() - d.scale() <= 20
        ? "decimal"
        : CQL_TYPES.get(type);
  }

  private static String quoted(String name) {
    return '"' + name + '"';
  }
}
