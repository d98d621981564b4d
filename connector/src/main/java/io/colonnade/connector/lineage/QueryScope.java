package io.colonnade.connector.lineage;

import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;

/**
 * Gives all scans of a table in one query the same snapshot. Spark does not tell a table which
 * query it is part of, so the query is identified by its planning tracker, which Spark keeps in a
 * thread-local variable while it optimizes the query and its subqueries.
 */
public final class QueryScope {
  private static final Map<QueryPlanningTracker, QueryScope> SCOPES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Instant start = Instant.now();
  private final Map<Object, TableSnapshot> snapshots = new HashMap<>();

  private QueryScope() {}

  /** The scope of the query that this thread is optimizing, or a new one outside the optimizer. */
  public static QueryScope current() {
    var tracker = QueryPlanningTracker.get();
    return tracker.isEmpty()
        ? new QueryScope()
        : SCOPES.computeIfAbsent(tracker.get(), any -> new QueryScope());
  }

  /** What {@code now} means in this query. */
  public Instant start() {
    return start;
  }

  /** Takes a snapshot of a table, or returns the one that the query took under an equal key. */
  public TableSnapshot pin(Object key, Table table) {
    Checkpoints.watch(SparkSession.active().sparkContext());
    return snapshots.computeIfAbsent(key, any -> table.pin());
  }

  public List<TableSnapshot> snapshots() {
    return List.copyOf(snapshots.values());
  }
}
