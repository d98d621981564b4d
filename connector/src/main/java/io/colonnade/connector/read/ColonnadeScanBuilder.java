package io.colonnade.connector.read;

import io.colonnade.connector.buckets.BucketStrategy;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.pushdown.Aggregations;
import io.colonnade.connector.pushdown.Conditions;
import io.colonnade.connector.pushdown.Fields;
import io.colonnade.connector.pushdown.Limits;
import io.colonnade.storage.exec.Query;
import io.colonnade.storage.exec.QueryPlan;
import io.colonnade.storage.exec.StoredOrder;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Aggregation.Aggregate;
import io.colonnade.storage.exec.operator.Aggregation.Function;
import io.colonnade.storage.exec.operator.Aggregation.Overflow;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Collects what Spark pushes down, in this order: filters, aggregates, a limit, columns. */
public final class ColonnadeScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownTopN,
        SupportsPushDownRequiredColumns {

  /**
   * A top-N reader holds its rows in memory, so larger limits stay with Spark's sort, which spills.
   */
  private static final int MAX_TOP_ROWS = 10_000;

  private static final String BUCKETING = "spark.sql.sources.v2.bucketing.enabled";

  private final ScanSource source;
  private final Fields fields;
  private final boolean pushdown;
  private final List<Predicate> pushed = new ArrayList<>();
  private final List<Predicate> leftToSpark = new ArrayList<>();
  private Hint.Use use = Hint.Use.UNKNOWN;

  /** This is null in a session without the extensions. */
  private Hint.@Nullable Scope scope;

  private Hint.@Nullable FirstRows firstRows;

  private Overflow longSums = Overflow.DEFER;
  private Condition where = Condition.always();
  private List<Field> output;
  private @Nullable Limit limit;
  private @Nullable Aggregation aggregation;

  /** The aggregation that Spark offered first, before it split averages into sums and counts. */
  private @Nullable Aggregation firstOffered;

  /** The scan that was planned to learn whether an aggregation can be completed. */
  private @Nullable ColonnadeScan completeScan;

  public ColonnadeScanBuilder(TableSchema loaded, TableSnapshot table, ReadOptions options) {
    source = new ScanSource(loaded, table, options);
    Set<String> masked = table.maskedColumns();
    fields = new Fields(loaded, options, masked);
    // With a masked key many partitions show the same value, so nothing can be pushed down.
    pushdown =
        options.pushdown()
            && loaded.partitionKey().stream().noneMatch(column -> masked.contains(column.name()));
    output = fields.columns();
  }

  /** Takes a fact about the query that only the extensions can see. */
  public ColonnadeScanBuilder with(Hint hint) {
    if (hint instanceof Hint.Scope known) {
      scope = known;
    } else if (hint instanceof Hint.Use known) {
      use = known;
    } else if (hint instanceof Hint.FirstRows known) {
      firstRows = known;
    } else {
      longSums = ((Hint.Sums) hint).overflow();
    }
    return this;
  }

  public boolean pushesDown() {
    return pushdown;
  }

  /** The size of the whole table in bytes, or a negative number if it is not known. */
  public long tableBytes() {
    return source.table().size().bytes();
  }

  /** What a scan of whole partitions would say of these columns. */
  public @Nullable SeriesColumns series(List<String> columns) {
    List<Field> named = columns.stream().map(fields::named).toList();
    return SeriesColumns.of(source, SeriesColumns.plain(named), false);
  }

  /** The columns of the partition key if its values can be looked up, and otherwise none. */
  public List<String> lookupColumns() {
    List<Column> key = source.table().schema().partitionKey();
    boolean possible =
        pushdown
            && key.stream()
                .allMatch(
                    column ->
                        StoredOrder.hasUniqueEncoding(column.type())
                            && fields.columns().contains(new Field.Value(column)));
    return possible ? key.stream().map(Column::name).toList() : List.of();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    List<Condition> conditions = new ArrayList<>(List.of(where));
    List<Predicate> untranslated = new ArrayList<>();
    List<Predicate> translated = new ArrayList<>();
    for (Predicate predicate : predicates) {
      Condition condition = Conditions.of(predicate, fields);
      if (condition == null) {
        untranslated.add(predicate);
      } else {
        translated.add(predicate);
        conditions.add(condition);
      }
    }
    Condition all = Condition.and(conditions);
    if (!source.options().allowFiltering()) {
      FilteringGuard.check(source.table(), all, untranslated);
    }
    List<Predicate> left = pushdown ? untranslated : List.of(predicates);
    if (pushdown) {
      where = all;
      pushed.addAll(translated);
    }
    leftToSpark.addAll(left);
    return left.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  @Override
  public boolean supportCompletePushDown(
      org.apache.spark.sql.connector.expressions.aggregate.Aggregation asked) {
    Aggregation partial = pushdown ? Aggregations.of(asked, fields) : null;
    if (partial == null) {
      return false;
    }
    firstOffered = Objects.requireNonNullElse(firstOffered, partial);
    return complete(partial) != null;
  }

  @Override
  public boolean pushAggregation(
      org.apache.spark.sql.connector.expressions.aggregate.Aggregation asked) {
    Aggregation partial = pushdown ? Aggregations.of(asked, fields) : null;
    if (partial == null) {
      return false;
    }
    aggregation = complete(partial);
    if (aggregation == null && mayBePartial(Objects.requireNonNullElse(firstOffered, partial))) {
      aggregation = partial;
    }
    return aggregation != null;
  }

  @Override
  public boolean pushLimit(int rows) {
    return pushTopN(new SortOrder[0], rows);
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int rows) {
    boolean possible =
        pushdown && aggregation == null && (orders.length == 0 || rows <= MAX_TOP_ROWS);
    limit = possible ? Limits.of(List.of(orders), rows, fields) : null;
    return limit != null;
  }

  @Override
  public boolean isPartiallyPushed() {
    return true;
  }

  @Override
  public void pruneColumns(StructType required) {
    output = fields.prunedTo(List.of(required.fields()));
  }

  @Override
  public ColonnadeScan build() {
    if (aggregation != null) {
      return completeScan != null && aggregation.complete() ? completeScan : aggregate(aggregation);
    }
    ColonnadeScan scan = scan(new Query(output, where, null, limit, perPartition()));
    if (scope == null && scan.buckets() != null) {
      BucketStrategy.addTo(SparkSession.active());
    }
    return scan;
  }

  /**
   * The limits to apply to each partition. If a group consists of whole partitions, its first rows
   * are among the first rows of those partitions.
   */
  private List<Limit> perPartition() {
    Hint.FirstRows wanted = firstRows;
    if (!pushdown
        || wanted == null
        || !wanted.groups().stream().allMatch(name -> fields.named(name).isPerPartition())) {
      return List.of();
    }
    List<Limit> limits = new ArrayList<>();
    for (List<SortOrder> order : wanted.orders()) {
      Limit first = Limits.of(order, wanted.rows(), fields);
      if (first == null || (wanted.withTies() && allowsTies(first))) {
        return List.of();
      }
      limits.add(first);
    }
    return limits;
  }

  private boolean allowsTies(Limit first) {
    List<Field> sorted = first.order().stream().map(Limit.SortKey::field).toList();
    return !source.table().schema().clustering().stream()
        .allMatch(column -> sorted.contains(new Field.Value(column)));
  }

  /**
   * Spark turns a correlated subquery into a join, and evaluates its aggregate on no rows to get
   * the value for an outer row without a match. So the aggregate must stay in the plan, and a count
   * cannot be partial: Spark finishes a partial count with a sum, which is null for no rows.
   */
  private boolean mayBeCorrelated() {
    return scope != null ? scope.correlated() : Subqueries.mayEncloseCaller();
  }

  private boolean mayBePartial(Aggregation asked) {
    boolean counts = asked.aggregates().stream().anyMatch(one -> one.function() == Function.COUNT);
    // Spark turns a partial average of longs into a sum, which can overflow when the average would
    // not.
    return !addsLongs(asked, Function.AVG) && !(counts && mayBeCorrelated());
  }

  /**
   * The aggregation as a complete one, or null if Spark must combine the results of several splits.
   */
  private @Nullable Aggregation complete(Aggregation partial) {
    // A pushed sum does not say whether it is try_sum, so only Spark knows what an overflow means.
    Overflow overflow = addsLongs(partial, Function.SUM) ? longSums : Overflow.WRAP;
    Aggregation whole = new Aggregation(partial.groups(), partial.aggregates(), true, overflow);
    if (overflow == Overflow.DEFER
        || mayBeCorrelated()
        || !QueryPlan.mayComplete(
            source.table(), whole, AccessPath.of(source.table().schema(), where))) {
      return null;
    }
    if (completeScan == null || !whole.equals(completeScan.query().aggregation())) {
      completeScan = aggregate(whole);
    }
    return completeScan.plan().completes(whole) ? whole : null;
  }

  private ColonnadeScan aggregate(Aggregation computed) {
    return scan(new Query(List.of(), where, computed, null, List.of()));
  }

  private ColonnadeScan scan(Query query) {
    // Buckets are on by default with the extensions. Without them they follow Spark's setting.
    SQLConf settings = SQLConf.get();
    boolean buckets =
        pushdown
            && (settings.v2BucketingEnabled() || (scope != null && !settings.contains(BUCKETING)));
    return new ColonnadeScan(
        source, query, fields, List.copyOf(leftToSpark), buckets ? use : Hint.Use.ROWS);
  }

  private static boolean addsLongs(Aggregation aggregation, Function function) {
    return aggregation.aggregates().stream()
        .filter(Aggregate::addsLongs)
        .anyMatch(aggregate -> aggregate.function() == function);
  }
}
