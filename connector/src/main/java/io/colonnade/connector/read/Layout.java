package io.colonnade.connector.read;

import io.colonnade.connector.convert.Names;
import io.colonnade.connector.functions.TokenBucketFunction;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.pushdown.Limits;
import io.colonnade.storage.exec.AccessPath;
import io.colonnade.storage.exec.Limit.SortKey;
import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.RowLayout;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.ScalarType;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.schema.Values;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.read.partitioning.KeyGroupedPartitioning;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.apache.spark.sql.connector.read.partitioning.UnknownPartitioning;
import org.jspecify.annotations.Nullable;

/** Asks a back end for splits that spare Spark a shuffle and a sort, and reports what it got. */
final class Layout {
  /**
   * Tables whose sizes are within this factor mostly get the same buckets, so they can be joined.
   */
  private static final int BUCKET_GROWTH = 8;

  private static final int MAX_BUCKETS = 1 << 20;

  /** The order of the output, if partitions come in key order. */
  private final List<SortKey> order;

  /** The field whose buckets are wished for. */
  private final @Nullable Field bucketed;

  private final boolean completesGroups;
  private final Splitting wish;

  Layout(Source source, Query query, AccessPath path, Hint.Use use) {
    TableSchema schema = source.table().schema();
    ReadOptions options = source.options();
    boolean grouped =
        use.grouped()
            && options.pushdown()
            && query.aggregation() == null
            && query.limit() == null
            && Bucketing.isUsable();
    bucketed = grouped ? bucketed(schema, query.fields(), path) : null;
    order = bucketed instanceof Field.Value ? RowLayout.order(schema, query.fields()) : List.of();
    completesGroups = query.aggregation() != null && query.aggregation().complete();
    int parallelism = SparkSession.active().sparkContext().defaultParallelism();
    wish =
        new Splitting(
            parallelism,
            options.splitSize(),
            options.splitCount(),
            bucketed == null ? 0 : buckets(source, path, parallelism, use.joinedBytes()),
            !order.isEmpty(),
            bucketed != null && use.wholePartitions());
  }

  Splitting wish() {
    return wish;
  }

  /** The splits to ask for when a plan for fewer rows is to stand in for the one reported. */
  Splitting wishToReplace(QueryPlan reported) {
    return new Splitting(
        wish.parallelism(),
        wish.splitBytes(),
        wish.exactSplits(),
        buckets(reported),
        !order(reported).isEmpty(),
        wish.wholePartitions()
            || buckets(reported) > 0
            || !order(reported).isEmpty()
            || completesGroups);
  }

  /** Whether a plan for fewer rows has the layout that Spark relies on. */
  boolean canReplace(QueryPlan reported, QueryPlan narrowed) {
    return narrowed.scan().splits().isEmpty()
        || (buckets(narrowed) == buckets(reported) && order(narrowed).containsAll(order(reported)));
  }

  Partitioning partitioning(QueryPlan plan) {
    int buckets = buckets(plan);
    if (bucketed == null || buckets == 0) {
      return new UnknownPartitioning(splits(plan).size());
    }
    ScalarType type = bucketed instanceof Field.Token ? null : (ScalarType) bucketed.type();
    String function = new TokenBucketFunction(buckets, type).name();
    return new KeyGroupedPartitioning(
        new Expression[] {Expressions.apply(function, Names.reference(bucketed.name()))}, buckets);
  }

  List<SortKey> order(QueryPlan plan) {
    boolean onePartition = plan.path().isSingleKey() && plan.scan().guarantees().wholePartitions();
    return onePartition || plan.scan().guarantees().keyOrder() ? order : List.of();
  }

  SortOrder[] ordering(QueryPlan plan) {
    return order(plan).stream()
        .map(key -> Limits.sort(key.field().name(), key.descending(), key.nullsFirst()))
        .toArray(SortOrder[]::new);
  }

  /**
   * Empty buckets are listed too. Spark cannot fill them in for a cached side of a join, and would
   * pair its buckets with the wrong ones.
   */
  List<Split> splits(QueryPlan plan) {
    return buckets(plan) > 0 ? plan.everyBucket() : plan.scan().splits();
  }

  int buckets(QueryPlan plan) {
    return plan.scan().guarantees().buckets();
  }

  /** Spark takes buckets of one column only. For a single key and bucket, any of them will do. */
  private static @Nullable Field bucketed(TableSchema schema, List<Field> output, AccessPath path) {
    List<Column> key = schema.partitionKey();
    Field first = new Field.Value(key.get(0));
    if ((key.size() == 1 || path.isSingleKey())
        && RowLayout.showsBytes(first.type())
        && output.contains(first)) {
      return first;
    }
    return output.contains(new Field.Token()) ? new Field.Token() : null;
  }

  private static int buckets(Source source, AccessPath path, int parallelism, long joinedBytes) {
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
