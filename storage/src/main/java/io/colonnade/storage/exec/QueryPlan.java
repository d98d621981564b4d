package io.colonnade.storage.exec;

import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.operator.Pipeline;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.StoredValues;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Guarantees;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import io.colonnade.storage.table.ScanRequest.Match;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query planned on a back end.
 *
 * @param ends how many rows at each end of a partition the back end was asked for
 * @param scan its readers give the query's output. Its size is that of the back end's rows, before
 *     any operator
 */
public record QueryPlan(AccessPath path, Ends ends, ScanPlan<BatchReader> scan) {
  private static final ScanPlan<BatchReader> NOTHING =
      new ScanPlan<>(
          List.of(),
          (split, counters) -> new Pipeline.NoRows(),
          new Guarantees(true, 0, false),
          new SizeEstimate(0, 0, 0));

  /** Plans a query. For a complete aggregation, the caller must then check {@link #completes}. */
  public static QueryPlan of(
      TableSnapshot table, Query query, AccessPath exact, Instant now, Splitting requested) {
    AccessPath path = exact.withFewSeeks();
    Aggregation aggregation = query.aggregation();
    Limit limit = query.limit();
    List<Field> fields = new ArrayList<>();
    addMissing(fields, aggregation == null ? query.fields() : aggregation.inputs());

    if (limit != null) {
      addMissing(fields, limit.order().stream().map(Limit.SortKey::field).toList());
    }
    int filteredFields = fields.size();
    addMissing(fields, path.residual().fields());

    Ends ends = PartitionEnds.of(table.schema(), query, path);
    boolean stopsEarly = limit != null && limit.order().isEmpty() && path.residual().isAlways();
    // If only a partition's ends are read, it is not worth splitting.
    ScanRequest request =
        new ScanRequest(
            List.copyOf(fields),
            path.keys(),
            path.slices(),
            now,
            ends.equals(Ends.ALL_ROWS) ? requested : requested.withWholePartitions(),
            ends,
            limit != null && stopsEarly ? Math.max(1, limit.rows()) : ScanRequest.UNLIMITED,
            matches(table, path.residual()));
    ScanPlan<BatchReader> source =
        path.isEmpty()
            ? NOTHING
            : aggregation != null ? BlankRows.orScan(table, request) : table.plan(request);
    Pipeline pipeline =
        new Pipeline(
            source.readers(),
            request.fields(),
            filteredFields,
            path.residual(),
            aggregation,
            limit);
    List<Split> splits = source.splits();
    if (splits.isEmpty() && aggregation != null && aggregation.groups().isEmpty()) {
      splits = List.of(new Pipeline.EmptySplit(0));
    }
    return new QueryPlan(
        path, ends, new ScanPlan<>(splits, pipeline, source.guarantees(), source.size()));
  }

  /**
   * Whether each group's rows are stored together, so that suitable splits can finish the
   * aggregation.
   */
  public static boolean mayComplete(TableSnapshot table, Aggregation aggregation, AccessPath path) {
    return aggregation.groups().isEmpty()
        || StoredOrder.keepsTogether(table.schema(), aggregation.groups(), path.isSingleKey());
  }

  /** Whether these splits can finish an aggregation that {@link #mayComplete}, with no shuffle. */
  public boolean completes(Aggregation aggregation) {
    return scan.splits().size() <= 1
        || (!aggregation.groups().isEmpty() && scan.guarantees().wholePartitions());
  }

  /**
   * One split for each guaranteed bucket, including empty ones, so that a join can pair two tables.
   */
  public List<Split> everyBucket() {
    Split[] splits = new Split[scan.guarantees().buckets()];
    Arrays.setAll(splits, Pipeline.EmptySplit::new);
    scan.splits().forEach(split -> splits[split.bucket()] = split);
    return List.of(splits);
  }

  /** The index lookup that answers this conjunct, or null if there is none. */
  public static @Nullable Match match(TableSnapshot table, Condition conjunct) {
    if (conjunct instanceof Condition.In in
        && in.field() instanceof Field.Value value
        && !value.shape().asText()
        && table.indexedColumns().contains(value.name())) {
      Column column = value.column();
      List<byte[]> stored =
          StoredOrder.hasUniqueEncoding(column.type())
              ? StoredValues.list(column, in.values())
              : null;
      if (stored != null && stored.size() == 1 && stored.get(0).length > 0) {
        return new Match(column, stored.get(0));
      }
    }
    return null;
  }

  private static List<Match> matches(TableSnapshot table, Condition residual) {
    List<Match> matches = new ArrayList<>();
    for (Condition conjunct : residual.conjuncts()) {
      Match match = match(table, conjunct);
      if (match != null) {
        matches.add(match);
      }
    }
    return List.copyOf(matches);
  }

  private static void addMissing(List<Field> fields, Iterable<Field> more) {
    for (Field field : more) {
      if (!fields.contains(field)) {
        fields.add(field);
      }
    }
  }
}
