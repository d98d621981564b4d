package io.colonnade.storage.cql;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultProtocolVersion;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A shared session with one user's settings, and the rules for waiting and trying again. */
final class Connection {
  private static final Duration FIRST_WAIT = Duration.ofMillis(100);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);

  /** Dropping and truncating flush and take snapshots on every node. */
  private static final Duration DDL_TIMEOUT = Duration.ofMinutes(2);

  private final ClusterSettings settings;
  private final CqlSession session;
  private final long retries;
  private final Map<String, PreparedStatement> prepared = new ConcurrentHashMap<>();

  Connection(ClusterSettings settings) {
    this.settings = settings;
    this.retries = settings.number(ClusterSetting.RETRIES, -1, Integer.MAX_VALUE);
    this.session = Sessions.get(settings);
  }

  ClusterSettings settings() {
    return settings;
  }

  CqlSession session() {
    return session;
  }

  /** Whether a read can name the instant at which TTLs are judged: Cassandra 4.0 and later. */
  boolean canSetNow() {
    return session.getContext().getProtocolVersion().getCode()
        >= DefaultProtocolVersion.V5.getCode();
  }

  /** {@code action} completes "Cannot ..." in an error, here and below. */
  PreparedStatement prepare(String action, String cql) {
    return prepared.computeIfAbsent(cql, text -> retrying(action, () -> session.prepare(text)));
  }

  /** All rows of a small query on a system table. */
  List<Row> query(String action, String cql, Object... values) {
    return retrying(action, () -> session.execute(cql, values).all());
  }

  /** As {@link #query}, or null if the role was not granted that system table. */
  @Nullable List<Row> queryIfAllowed(String action, String cql, Object... values) {
    try {
      return query(action, cql, values);
    } catch (ColonnadeException e) {
      if (e.getCause() instanceof UnauthorizedException) {
        return null;
      }
      throw e;
    }
  }

  /** Changes the schema or truncates, once, and returns when the live nodes agree. */
  void change(String action, String cql) {
    try {
      ResultSet result = session.execute(SimpleStatement.newInstance(cql).setTimeout(DDL_TIMEOUT));
      // The driver only stops waiting. A node that is behind would take rows into a dropped table.
      if (!result.getExecutionInfo().isSchemaInAgreement() && !session.checkSchemaAgreement()) {
        throw new ColonnadeException(
            ("The cluster at %s was told to %s, but its nodes do not agree on the schema;"
                    + " see nodetool describecluster")
                .formatted(settings, action));
      }
    } catch (DriverException e) {
      throw Failures.of(action + " on the cluster at " + settings, e);
    }
  }

  <T> T retrying(String action, Supplier<T> request) {
    for (int failures = 1; ; failures++) {
      try {
        return request.get();
      } catch (DriverException e) {
        backOff(action, e, failures, System.nanoTime());
      }
    }
  }

  /**
   * Waits before the next attempt of a request, or throws if there should be none. The first retry
   * is immediate, so that the many requests which one lost connection fails do not wait in turn.
   */
  void backOff(String action, Throwable failure, int failures, long failedAt) {
    if (!Failures.isTransient(failure) || (retries >= 0 && failures > retries)) {
      throw Failures.of(action, failure);
    }
    if (failures > 1) {
      long wait = FIRST_WAIT.toNanos() << Math.min(failures - 2, 16);
      sleep(Math.min(wait, LONGEST_WAIT.toNanos()) - (System.nanoTime() - failedAt));
    }
  }

  static void sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static ColonnadeException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new ColonnadeException("Interrupted while waiting for the cluster", e);
  }
}
