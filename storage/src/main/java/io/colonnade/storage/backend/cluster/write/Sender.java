package io.colonnade.storage.backend.cluster.write;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.session.DriverErrors;
import io.colonnade.storage.backend.cluster.session.Throttle;
import io.colonnade.storage.backend.cluster.statement.Mutation;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Counters;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sends one task's mutations to their replicas, with a bounded number in flight. The bound halves
 * when a request fails. Responses are handled on the task's thread, which also waits between
 * retries.
 */
public final class Sender {
  /** Any more than this would only wait in the server's queues, and time out there. */
  private static final int MAX_BYTES_IN_FLIGHT = 512 << 10;

  private final Connection connection;
  private final TableSchema schema;
  private final Counters counters;
  private final String action;
  private final CqlIdentifier keyspace;
  private final BatchType batchType;
  private final ConsistencyLevel consistency;
  private final Throttle throttle;
  private final Timestamps timestamps;
  private final int maxWindow;
  private final BlockingQueue<Request> answered = new LinkedBlockingQueue<>();

  /**
   * The partitions with a conditional write in flight. A second one would contend with it in Paxos.
   */
  private final Set<ByteBuffer> contended = new HashSet<>();

  private int window;
  private int inFlight;
  private long bytesInFlight;

  public Sender(
      Connection connection, TableSchema schema, long attempt, int tasks, Counters counters) {
    ClusterSettings settings = connection.settings();
    this.connection = connection;
    this.schema = schema;
    this.counters = counters;
    action = "write to " + schema.qualifiedName();
    keyspace = CqlIdentifier.fromInternal(schema.keyspace());
    batchType = schema.hasCounters() ? BatchType.COUNTER : BatchType.UNLOGGED;
    consistency = settings.consistency(ClusterSetting.WRITE_CONSISTENCY);
    throttle =
        new Throttle(settings.limit(ClusterSetting.WRITE_THROUGHPUT) * Throttle.MEGABYTE, tasks);
    timestamps = new Timestamps(attempt);
    maxWindow = settings.positive(ClusterSetting.CONCURRENT_WRITES);
    window = maxWindow;
  }

  /** Returns once the request has been sent. The mutation must not change afterwards. */
  public void send(Mutation mutation) {
    if (mutation.size() == 0) {
      return;
    }
    Statement<?> statement = mutation.statement(batchType, cql -> connection.prepare(action, cql));
    throttle.spend(mutation.bytes());
    while (inFlight >= window || bytesInFlight >= MAX_BYTES_IN_FLIGHT) {
      handle(take());
    }
    inFlight++;
    bytesInFlight += mutation.bytes();
    new Request(mutation, statement).send();
  }

  /** Sends a conditional write once no other is in flight on its partition. */
  void sendAlone(Mutation mutation) {
    while (!contended.add(ByteBuffer.wrap(mutation.key()))) {
      handle(take());
    }
    send(mutation);
  }

  /** Handles the responses so far, and throws if a request has failed and cannot be retried. */
  void check() {
    while (!answered.isEmpty()) {
      handle(take());
    }
  }

  /** Returns once everything sent has been applied. */
  public void flush() {
    while (inFlight > 0) {
      handle(take());
    }
    timestamps.await();
  }

  private Request take() {
    try {
      return answered.take();
    } catch (InterruptedException e) {
      throw Connection.interrupted(e);
    }
  }

  private void handle(Request request) {
    Mutation mutation = request.mutation;
    Throwable failure = request.failure;
    if (failure == null) {
      inFlight--;
      bytesInFlight -= mutation.bytes();
      window = Math.min(maxWindow - 1, window) + 1;
      contended.remove(ByteBuffer.wrap(mutation.key()));
      counters.add(Counters.Kind.BYTES_WRITTEN, mutation.bytes());
      return;
    }
    String failed =
        action
            + " where "
            + new KeyCodec(schema).describe(mutation.key(), 0, mutation.key().length);
    boolean isLast =
        mutation.repeat() == Mutation.Repeat.NEVER
            || (mutation.repeat() == Mutation.Repeat.LATER
                && request.restamps == Timestamps.MAX_REPEATS);
    if (isLast && DriverErrors.isTransient(failure) && !DriverErrors.wasNotApplied(failure)) {
      throw DriverErrors.of(
          failed + " (it may have been applied, and cannot be repeated)", failure);
    }
    window = Math.max(1, Math.min(window, inFlight) / 2);
    connection.backOff(
        failed, ClusterSetting.WRITE_CONSISTENCY, failure, ++request.failures, request.failedAt);
    counters.add(Counters.Kind.RETRIES, 1);
    request.send();
  }

  private final class Request {
    private final Mutation mutation;
    private Statement<?> statement;
    private int failures;
    private int restamps;

    // These are set before the request joins the answered queue, which makes them visible to the
    // task.
    private @Nullable Throwable failure;
    private long failedAt;

    Request(Mutation mutation, Statement<?> statement) {
      this.mutation = mutation;
      this.statement =
          statement
              .setRoutingKeyspace(keyspace)
              .setRoutingKey(ByteBuffer.wrap(mutation.key()))
              .setConsistencyLevel(consistency);
    }

    void send() {
      if (failures == 0) {
        statement = statement.setQueryTimestamp(timestamps.next(mutation.key()));
      } else if (mutation.repeat() == Mutation.Repeat.LATER
          && failure != null
          && !DriverErrors.wasNotApplied(failure)) {
        restamps++;
        statement =
            statement.setQueryTimestamp(timestamps.justAfter(statement.getQueryTimestamp()));
      }
      counters.add(Counters.Kind.REQUESTS, 1);
      connection
          .session()
          .executeAsync(statement)
          .whenComplete(
              (result, error) -> {
                failure = error;
                failedAt = System.nanoTime();
                answered.add(this);
              });
    }
  }
}
