package io.colonnade.connector.lineage;

import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which tables each checkpoint of a DataFrame read, because Spark cuts its lineage. The
 * event for a finished checkpoint has the plan but does not name the RDD. RDD ids only increase, so
 * an RDD is matched with the first event that arrived after it was created. Any other checkpoint
 * that had started by then may be the RDD's too, so its reads count as well.
 */
final class Checkpoints extends SparkListener {

  private static final Set<String> ACTIONS = Set.of("checkpoint", "localCheckpoint");

  /** A finished checkpoint, with its times in milliseconds since 1970. */
  private record Event(long started, long arrived, List<TableRead> reads) {}

  /** A JVM has one Spark context at a time. */
  private static volatile @Nullable Checkpoints watched;

  private final SparkContext context;

  /**
   * Keyed by the next free RDD id when the event arrived. The first entry is empty, because
   * checkpoints made before this listener existed read no Colonnade table.
   */
  private final NavigableMap<Integer, Event> events = new ConcurrentSkipListMap<>();

  private Checkpoints(SparkContext context) {
    this.context = context;
    events.put(context.newRddId(), new Event(0, 0, List.of()));
  }

  static synchronized void watch(SparkContext context) {
    Checkpoints listener = watched;
    if (listener == null || listener.context != context) {
      listener = new Checkpoints(context);
      context.listenerBus().addToQueue(listener, "colonnade");
      watched = listener;
    }
  }

  /** What a checkpointed RDD read. Waits until Spark has delivered its pending events. */
  static List<TableRead> awaitSources(RDD<?> checkpointed) {
    Checkpoints listener = watched;
    if (listener == null) {
      return List.of();
    }
    try {
      checkpointed.context().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      // The wait is for all listeners. This one has its own queue, so a slow one does not delay it.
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
      long arrived = System.currentTimeMillis();
      long started = end.time() - TimeUnit.NANOSECONDS.toMillis(end.duration());
      events.put(
          clock,
          new Event(
              started,
              arrived,
              Lineage.of(end.qe(), this::sourcesOf).stream().distinct().toList()));
    }
  }

  private List<TableRead> sourcesOf(RDD<?> checkpointed) {
    Collection<Event> later = events.tailMap(checkpointed.id(), false).values();
    long firstArrival = later.stream().findFirst().map(Event::arrived).orElse(0L);
    return later.stream()
        .filter(event -> event.started() <= firstArrival)
        .flatMap(event -> event.reads().stream())
        .toList();
  }
}
