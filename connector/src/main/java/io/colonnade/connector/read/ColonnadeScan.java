package io.colonnade.connector.read;

import io.colonnade.connector.buckets.BucketedScan;
import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.metrics.Metrics;
import io.colonnade.connector.pushdown.Conditions;
import io.colonnade.connector.pushdown.Fields;
import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan.Readers;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.TableChanged;
import io.colonnade.storage.table.TableSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportOrdering;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One query on one table. Equal scans give equal rows, which lets Spark reuse their results. */
public final class ColonnadeScan
    implements Batch,
        SupportsReportStatistics,
        BucketedScan,
        SupportsReportOrdering,
        SupportsRuntimeV2Filtering {

  /** A runtime filter with more keys than this is ignored if it covers much of the table. */
  private static final int FEW_KEYS = 1_000;

  /** Up to this many tasks, sending the readers with each is quicker than a broadcast. */
  private static final int FEW_TASKS = 8;

  private final ScanSource source;
  private final Query query;
  private final Fields fields;
  private final List<Predicate> leftToSpark;
  private final ScanLayout layout;
  private final QueryPlan plan;

  /** The plan after a runtime filter, kept until Spark asks for the next batch. */
  @SuppressWarnings("ThreadLocalUsage") // Removed at once; other uses of the scan must not see it.
  private final ThreadLocal<QueryPlan> narrowed = new ThreadLocal<>();

  ColonnadeScan(
      ScanSource source, Query query, Fields fields, List<Predicate> leftToSpark, Hint.Use use) {
    this.source = source;
    this.query = query;
    this.fields = fields;
    this.leftToSpark = leftToSpark;
    TableChanged.requireColumns(source.table(), source.loaded(), query.columns());
    AccessPath path = AccessPath.of(source.table().schema(), query.where());
    layout = new ScanLayout(source, query, path, use);
    plan = QueryPlan.of(source.table(), query, path, source.asOf(), layout.requestedSplitting());
  }

  /** The table as this scan reads it. */
  public TableSnapshot table() {
    return source.table();
  }

  public boolean isAggregated() {
    return query.aggregation() != null;
  }

  /** Whether only the first or last rows of each partition are read. */
  public boolean readsEndsOnly() {
    return !plan.ends().equals(ScanRequest.Ends.ALL_ROWS);
  }

  /** How the columns behave within a partition, or null if its rows may not come together. */
  public @Nullable SeriesColumns series() {
    return layout.series(plan);
  }

  ScanSource source() {
    return source;
  }

  Query query() {
    return query;
  }

  QueryPlan plan() {
    return plan;
  }

  @Override
  public StructType readSchema() {
    Aggregation aggregation = query.aggregation();
    StructType schema = SparkTypes.toSpark(query.fields());

    if (aggregation != null) {
      for (Aggregation.Group group : aggregation.groups()) {
        schema =
            schema.add(group.toString(), SparkTypes.toSpark(group.type(), group.field().shape()));
      }
      for (Aggregation.Aggregate call : aggregation.aggregates()) {
        schema = schema.add(call.toString(), SparkTypes.toSpark(call.type(), call.shape()));
      }
    }
    return schema;
  }

  @Override
  public String description() {
    return ScanDescription.of(source, query, plan, layout, leftToSpark);
  }

  @Override
  public Statistics estimateStatistics() {
    return ScanStatistics.of(query, plan.scan().size(), readSchema());
  }

  @Override
  public @Nullable Buckets buckets() {
    return layout.reportedBuckets(plan);
  }

  @Override
  public String bucketColumn() {
    return layout.bucketColumn();
  }

  @Override
  public SortOrder[] outputOrdering() {
    return layout.ordering(plan);
  }

  @Override
  public NamedReference[] filterAttributes() {
    // Spark analyzes each step of a recursive query again, and fails if it has a runtime filter.
    boolean possible =
        source.options().pushdown() && query.limit() == null && !Subqueries.mayBeRecursive();
    return source.table().schema().partitionKey().stream()
        .filter(column -> !source.table().maskedColumns().contains(column.name()))
        .filter(column -> possible && query.shows(new Field.Value(column)))
        .map(column -> SparkNames.reference(column.name()))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    List<Condition> conditions =
        Arrays.stream(predicates)
            .map(predicate -> Conditions.of(predicate, fields))
            .filter(Objects::nonNull)
            .toList();
    Query fewer = query.narrowed(Condition.and(conditions));
    AccessPath path = AccessPath.of(source.table().schema(), fewer.where());
    List<Values> keys = path.keys();
    long partitions = plan.scan().size().partitions();
    if (keys != null
        && (keys.size() <= FEW_KEYS || partitions < 0 || keys.size() < partitions / 4)) {
      QueryPlan candidate =
          QueryPlan.of(source.table(), fewer, path, source.asOf(), layout.splittingToReplace(plan));
      if (layout.canReplace(plan, candidate)) {
        narrowed.set(candidate);
      }
    }
  }

  @Override
  public Batch toBatch() {
    QueryPlan fewer = narrowed.get();
    narrowed.remove();
    return fewer == null ? this : new Narrowed(this, fewer);
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return ((StreamOrigin) source.table()).streams().apply(readSchema());
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return partitions(layout.splits(plan), null);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new ReaderFactory(plan.scan().readers(), readSchema(), source.table());
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return Metrics.supported(ColumnarReader.COUNTED);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColonnadeScan that
        && source.equals(that.source)
        && query.equals(that.query)
        && layout.requestedSplitting().equals(that.layout.requestedSplitting());
  }

  @Override
  public int hashCode() {
    return query.hashCode();
  }

  private static InputPartition[] partitions(
      List<Split> splits, @Nullable Readers<BatchReader> readers) {
    return splits.stream()
        .map(split -> new SplitPartition(split, readers))
        .toArray(InputPartition[]::new);
  }

  /**
   * The scan after a runtime filter. Spark keeps using the unfiltered scan's reader factory, so
   * each partition carries its own readers.
   */
  private record Narrowed(ColonnadeScan scan, QueryPlan plan) implements Batch {
    @Override
    public InputPartition[] planInputPartitions() {
      List<Split> splits = scan.layout.splits(scan.plan, plan);
      Readers<BatchReader> readers = plan.scan().readers();
      return partitions(
          splits, splits.size() <= FEW_TASKS ? readers : BroadcastReaders.of(readers));
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return scan.createReaderFactory();
    }
  }
}
