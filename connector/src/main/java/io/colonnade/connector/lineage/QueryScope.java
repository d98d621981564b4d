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
 * The snapshots of the query that this thread is optimizing. Spark tells a table nothing of the
 * query, but it keeps a planning tracker for each in a thread-local variable, subqueries included.
 */
public final class QueryScope {
  private static final Map<QueryPlanningTracker, QueryScope> SCOPES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Instant start = Instant.now();
  private final Map<Object, TableSnapshot> snapshots = new HashMap<>();

  private QueryScope() {}

  /** Outside the optimizer, a scope that nothing else shares. */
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

  /** Pins a table, unless the query has pinned it under an equal key. */
  public TableSnapshot pin(Object key, Table table) {
    Checkpoints.watch(SparkSession.active().sparkContext());
    return snapshots.computeIfAbsent(key, any -> table.pin());
  }

  public List<TableSnapshot> snapshots() {
    return List.copyOf(snapshots.values());
  }
}
