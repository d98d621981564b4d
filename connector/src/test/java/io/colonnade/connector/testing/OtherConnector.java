package io.colonnade.connector.testing;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.HasPartitionKey;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsReportPartitioning;
import org.apache.spark.sql.connector.read.partitioning.KeyGroupedPartitioning;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.apache.spark.sql.connector.read.partitioning.UnknownPartitioning;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A data source that is not Colonnade, with one column of numbers, {@code c}. Local mode only. */
public final class OtherConnector implements TableProvider {
  private static final StructType COLUMNS = new StructType().add("c", DataTypes.IntegerType);
  private static final Map<String, Numbers> TABLES = new ConcurrentHashMap<>();

  /**
   * A table.
   *
   * @param planning runs when Spark plans a scan
   * @param rows is asked only by the task
   */
  public static Dataset<Row> table(
      SparkSession spark, String name, Runnable planning, Supplier<Iterator<Integer>> rows) {
    return load(spark, new Numbers(name, planning, rows, null));
  }

  /** A table of one row, which tells Spark that it is partitioned by its column. */
  public static Dataset<Row> partitioned(SparkSession spark, String name, int value) {
    return load(spark, new Numbers(name, () -> {}, List.of(value)::iterator, value));
  }

  private static Dataset<Row> load(SparkSession spark, Numbers table) {
    TABLES.put(table.name(), table);
    return spark.read().format(OtherConnector.class.getName()).option("table", table.name()).load();
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return COLUMNS;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return TABLES.get(options.get("table"));
  }

  private record Numbers(
      String name, Runnable planning, Supplier<Iterator<Integer>> rows, @Nullable Integer key)
      implements SupportsRead {
    @Override
    @SuppressWarnings("deprecation") // Abstract in Spark 3.5.
    public StructType schema() {
      return COLUMNS;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      planning.run();
      return () -> new Whole(name, key);
    }
  }

  private record Whole(String table, @Nullable Integer key)
      implements SupportsReportPartitioning, Batch, HasPartitionKey, PartitionReaderFactory {
    @Override
    public Partitioning outputPartitioning() {
      return key == null
          ? new UnknownPartitioning(1)
          : new KeyGroupedPartitioning(new Transform[] {Expressions.identity("c")}, 1);
    }

    @Override
    public InternalRow partitionKey() {
      return new GenericInternalRow(new Object[] {key});
    }

    @Override
    public StructType readSchema() {
      return COLUMNS;
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return new InputPartition[] {this};
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return this;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      Iterator<Integer> rows = TABLES.get(table).rows().get();
      return new PartitionReader<>() {
        @Override
        public boolean next() {
          return rows.hasNext();
        }

        @Override
        public InternalRow get() {
          return new GenericInternalRow(new Object[] {rows.next()});
        }

        @Override
        public void close() {}
      };
    }
  }
}
