package io.colonnade.connector.read;

import io.colonnade.connector.buckets.BucketedScan.Buckets;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.pushdown.Limits;
import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** Asks a back end for splits that spare Spark a shuffle and a sort, and reports what it got. */
final class ScanLayout {
  /**
   * The number of buckets grows by this factor, so that tables of similar size mostly get the same
   * number and can be joined without a shuffle.
   */
  private static final int BUCKET_GROWTH = 8;

  private static final int MAX_BUCKETS = 1 << 20;

  /** The order of the output, if partitions come in key order. */
  private final List<SortKey> order;

  /** The field that decides a row's bucket, or null if no buckets are requested. */
  private final @Nullable Field bucketed;

  /** What the output is like if partitions are whole, or null if nothing above can use that. */
  private final @Nullable SeriesColumns series;

  private final boolean completesGroups;
  private final Splitting requestedSplitting;

  ScanLayout(ScanSource source, Query query, AccessPath path, Hint.Use use) {
    TableSchema schema = source.table().schema();
    ReadOptions options = source.options();
    boolean grouped = use.grouped() && query.aggregation() == null && query.limit() == null;
    bucketed = grouped ? bucketed(schema, query.fields(), path) : null;
    Set<String> masked = source.table().maskedColumns();
    List<Field> sorted = query.fields().stream().filter(f -> !masked.contains(f.name())).toList();
    order = bucketed instanceof Field.Value ? StoredOrder.order(schema, sorted) : List.of();
    Aggregation aggregation = query.aggregation();
    completesGroups = aggregation != null && aggregation.complete();
    boolean keepsRowOrder = query.limit() == null && (aggregation == null || completesGroups);
    series =
        keepsRowOrder && (use.grouped() || use.wholePartitions())
            ? SeriesColumns.of(
                source,
                aggregation == null ? SeriesColumns.plain(query.fields()) : aggregation.groups(),
                path.isSingleKey())
            : null;
    int parallelism = SparkSession.active().sparkContext().defaultParallelism();
    requestedSplitting =
        new Splitting(
            parallelism,
            options.splitSize(),
            options.splitCount(),
            bucketed == null ? 0 : buckets(source, path, parallelism, use.joinedBytes()),
            !order.isEmpty(),
            use.wholePartitions() && (bucketed != null || series != null));
  }

  Splitting requestedSplitting() {
    return requestedSplitting;
  }

  /** The splitting for a runtime-filtered plan, which must keep the layout reported to Spark. */
  Splitting splittingToReplace(QueryPlan reported) {
    return new Splitting(
        requestedSplitting.parallelism(),
        requestedSplitting.splitBytes(),
        requestedSplitting.exactSplits(),
        buckets(reported),
        !order(reported).isEmpty(),
        requestedSplitting.wholePartitions()
            || buckets(reported) > 0
            || !order(reported).isEmpty()
            || series(reported) != null
            || completesGroups);
  }

  @Nullable SeriesColumns series(QueryPlan plan) {
    return plan.scan().guarantees().wholePartitions() ? series : null;
  }

  /** Whether a runtime-filtered plan has the layout that was reported to Spark. */
  boolean canReplace(QueryPlan reported, QueryPlan narrowed) {
    return narrowed.scan().splits().isEmpty()
        || (buckets(narrowed) == buckets(reported)
            && (series(reported) == null || series(narrowed) != null)
            && order(narrowed).containsAll(order(reported)));
  }

  @Nullable Buckets reportedBuckets(QueryPlan plan) {
    if (bucketed == null || buckets(plan) == 0) {
      return null;
    }
    return new Buckets(
        buckets(plan),
        bucketed instanceof Field.Token
            ? "token"
            : ((ScalarType) bucketed.type()).name().toLowerCase(Locale.ROOT));
  }

  String bucketColumn() {
    return Objects.requireNonNull(bucketed).name();
  }

  /**
   * The order to report. There is none without buckets, because a shuffle would undo it, and
   * because {@code BucketStrategy} can repair a checkpoint's order only if it has buckets.
   */
  List<SortKey> order(QueryPlan plan) {
    boolean onePartition = plan.path().isSingleKey() && plan.scan().guarantees().wholePartitions();
    boolean sorted = onePartition || plan.scan().guarantees().keyOrder();
    return sorted && buckets(plan) > 0 ? order : List.of();
  }

  SortOrder[] ordering(QueryPlan plan) {
    return order(plan).stream()
        .map(key -> Limits.sort(key.field().name(), key.descending(), key.nullsFirst()))
        .toArray(SortOrder[]::new);
  }

  /** Empty buckets are listed too, since a join pairs tasks by their numbers. */
  List<Split> splits(QueryPlan plan) {
    return buckets(plan) > 0 ? plan.everyBucket() : plan.scan().splits();
  }

  /**
   * The splits of a runtime-filtered plan, arranged in the reported buckets even if it is empty.
   */
  List<Split> splits(QueryPlan reported, QueryPlan narrowed) {
    ScanPlan<BatchReader> scan = narrowed.scan();
    return splits(
        new QueryPlan(
            narrowed.path(),
            narrowed.ends(),
            new ScanPlan<>(
                scan.splits(), scan.readers(), reported.scan().guarantees(), scan.size())));
  }

  int buckets(QueryPlan plan) {
    return plan.scan().guarantees().buckets();
  }

  /**
   * Buckets are declared on a single column. If only one partition is read, the first column of a
   * composite key serves, since there is only one bucket.
   */
  private static @Nullable Field bucketed(TableSchema schema, List<Field> output, AccessPath path) {
    List<Column> key = schema.partitionKey();
    Field first = new Field.Value(key.get(0));
    if ((key.size() == 1 || path.isSingleKey())
        && StoredOrder.hasUniqueEncoding(first.type())
        && output.contains(first)) {
      return first;
    }
    return output.contains(new Field.Token()) ? new Field.Token() : null;
  }

  private static int buckets(
      ScanSource source, AccessPath path, int parallelism, long joinedBytes) {
    List<Values> keys = path.keys();
    if (path.isSingleKey()) {
      return 1;
    } else if (source.options().splitCount() > 0) {
      return source.options().splitCount();
    } else if (keys != null) {
      // Each empty bucket costs a task.
      return Math.min(parallelism, 2 * keys.size());
    }
    long bytes = Math.max(source.table().size().bytes(), joinedBytes);
    long buckets = parallelism;
    while (buckets * 2 < bytes / source.options().splitSize() && buckets < MAX_BUCKETS) {
      buckets *= BUCKET_GROWTH;
    }
    return (int) buckets;
  }
}
