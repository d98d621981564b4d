package io.colonnade.connector.lineage;

import io.colonnade.storage.table.TableSnapshot;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what each checkpoint of a DataFrame read, since Spark cuts its lineage. Spark's event
 * does not name the checkpoint's RDD. But RDDs are numbered in order, so it belongs to the first
 * event that arrives after it was made.
 */
final class Checkpoints extends SparkListener {

  private static final Set<String> ACTIONS = Set.of("checkpoint", "localCheckpoint");

  /** A JVM has one Spark context at a time. */
  private static volatile @Nullable Checkpoints watched;

  private final SparkContext context;

  /** By the next RDD number when the event arrived. Earlier checkpoints read none of our tables. */
  private final NavigableMap<Integer, List<TableSnapshot>> sources = new ConcurrentSkipListMap<>();

  private Checkpoints(SparkContext context) {
    this.context = context;
    sources.put(context.newRddId(), List.of());
  }

  static synchronized void watch(SparkContext context) {
    Checkpoints listener = watched;
    if (listener == null || listener.context != context) {
      listener = new Checkpoints(context);
      context.listenerBus().addToQueue(listener, "colonnade");
      watched = listener;
    }
  }

  /** What a checkpointed RDD read, once the events so far have arrived. */
  static List<TableSnapshot> awaitSources(RDD<?> checkpointed) {
    Checkpoints listener = watched;
    if (listener == null) {
      return List.of();
    }
    try {
      checkpointed.context().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      // Another listener is slow; this one has a queue of its own.
    }
    return listener.sourcesOf(checkpointed);
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionEnd end
        && end.qe() != null
        && end.executionName().exists(ACTIONS::contains)
        && end.executionFailure().isEmpty()) {
      int clock = context.newRddId();
      sources.put(clock, Lineage.of(end.qe(), this::sourcesOf));
    }
  }

  private List<TableSnapshot> sourcesOf(RDD<?> checkpointed) {
    var first = sources.higherEntry(checkpointed.id());
    return first == null ? List.of() : first.getValue();
  }
}
