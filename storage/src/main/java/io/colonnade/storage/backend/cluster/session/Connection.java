package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultProtocolVersion;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.Version;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A shared driver session with one caller's settings. It decides on retries and their back-off. */
public final class Connection {
  private static final Duration FIRST_WAIT = Duration.ofMillis(100);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);

  /** Dropping and truncating flush and take snapshots on every node. */
  private static final Duration DDL_TIMEOUT = Duration.ofMinutes(2);

  /** Every version of ScyllaDB reports this as its Cassandra release. */
  private static final Version SCYLLA = Version.parse("3.0.8");

  private final ClusterSettings settings;
  private final SharedSession shared;
  private final long retries;
  private final Map<String, PreparedStatement> prepared = new ConcurrentHashMap<>();

  /** The session in which the statements in {@link #prepared} were prepared. */
  private volatile CqlSession preparedIn;

  public Connection(ClusterSettings settings) {
    this.settings = settings;
    this.retries = settings.number(ClusterSetting.RETRIES, -1, Integer.MAX_VALUE);
    this.shared = SharedSession.of(settings);
    this.preparedIn = shared.current();
  }

  public ClusterSettings settings() {
    return settings;
  }

  public CqlSession session() {
    CqlSession current = shared.current();
    if (!current.equals(preparedIn)) {
      // A new session needs each statement's text in order to prepare it again on a restarted node.
      prepared
          .keySet()
          .forEach(
              cql ->
                  current
                      .prepareAsync(cql)
                      .toCompletableFuture()
                      .exceptionally(failure -> null)
                      .join());
      preparedIn = current;
    }
    return current;
  }

  public boolean isScylla() {
    return versions().anyMatch(version -> version.equals(SCYLLA));
  }

  /** Whether no node is known to be older than Cassandra 5.0. */
  public boolean isCassandra5() {
    return versions().allMatch(version -> version.getMajor() >= 5);
  }

  private Stream<Version> versions() {
    return shared.current().getMetadata().getNodes().values().stream()
        .map(Node::getCassandraVersion)
        .filter(Objects::nonNull);
  }

  /**
   * Whether a read can set the instant at which TTLs are evaluated, as it can from Cassandra 4.0.
   */
  public boolean canSetNow() {
    return shared.current().getContext().getProtocolVersion().getCode()
        >= DefaultProtocolVersion.V5.getCode();
  }

  /** Prepares a statement. Here and below, {@code action} completes "Cannot ..." in an error. */
  public PreparedStatement prepare(String action, String cql) {
    return prepared.computeIfAbsent(cql, text -> retrying(action, () -> session().prepare(text)));
  }

  /** All rows of a small query on a system table. */
  public List<Row> query(String action, String cql, Object... values) {
    return retrying(action, () -> session().execute(cql, values).all());
  }

  /** Sends a {@link #query} without waiting, so that the caller can send others meanwhile. */
  public Supplier<List<Row>> start(String action, String cql, Object... values) {
    CompletableFuture<AsyncResultSet> first =
        shared.current().executeAsync(cql, values).toCompletableFuture();
    return () -> {
      AsyncResultSet page = first.exceptionally(failure -> null).join();
      return page == null || page.hasMorePages()
          ? query(action, cql, values)
          : StreamSupport.stream(page.currentPage().spliterator(), false).toList();
    };
  }

  /** Like {@link #query}, but returns null if the role may not read that system table. */
  public @Nullable List<Row> queryIfAllowed(String action, String cql, Object... values) {
    try {
      return query(action, cql, values);
    } catch (ColonnadeException e) {
      if (e.getCause() instanceof UnauthorizedException) {
        return null;
      }
      throw e;
    }
  }

  /** Runs DDL or a TRUNCATE without retries, and waits until the live nodes agree on the schema. */
  public void change(String action, String cql) {
    shared.reopenIfDisconnected();
    try {
      CqlSession session = session();
      // Before it reports success, the driver waits for agreement and reads the schema again. Each
      // may take a request's time and give up, which must not fail a change that the server made.
      Duration timeout =
          DDL_TIMEOUT.plusMillis(2L * settings.positive(ClusterSetting.REQUEST_TIMEOUT));
      ResultSet result = session.execute(SimpleStatement.newInstance(cql).setTimeout(timeout));
      // The driver's wait times out silently. A node that is behind would write rows to a dropped
      // table.
      if (!result.getExecutionInfo().isSchemaInAgreement() && !session.checkSchemaAgreement()) {
        throw new ColonnadeException(
            ("The cluster at %s was told to %s, but its nodes do not agree on the schema;"
                    + " see nodetool describecluster")
                .formatted(settings, action));
      }
    } catch (DriverException e) {
      throw DriverErrors.of(action + " on the cluster at " + settings, e);
    }
  }

  public <T> T retrying(String action, Supplier<T> request) {
    for (int failures = 1; ; failures++) {
      try {
        return request.get();
      } catch (DriverException e) {
        backOff(action, e, failures, System.nanoTime());
      }
    }
  }

  /**
   * Waits before the next attempt of a request, or throws if it should not be retried. The first
   * retry is immediate, so that the many requests that fail with one lost connection do not each
   * wait in turn.
   */
  void backOff(String action, Throwable failure, int failures, long failedAt) {
    if (!DriverErrors.isTransient(failure)) {
      throw DriverErrors.of(action, failure);
    }
    shared.reopenIfDisconnected();
    if (retries >= 0 && failures > retries) {
      throw DriverErrors.of(action, failure);
    }
    if (failures > 1) {
      long wait = FIRST_WAIT.toNanos() << Math.min(failures - 2, 16);
      sleep(Math.min(wait, LONGEST_WAIT.toNanos()) - (System.nanoTime() - failedAt));
    }
  }

  /**
   * Like the other {@code backOff}, but an unavailable error also names the consistency setting.
   */
  public void backOff(
      String action, ClusterSetting level, Throwable failure, int failures, long failedAt) {
    try {
      backOff(action, failure, failures, failedAt);
    } catch (ColonnadeException e) {
      throw DriverErrors.isUnavailable(failure)
          ? new ColonnadeException(
              "%s. Bring the replicas back, or lower %s from %s"
                  .formatted(e.getMessage(), level.key(), settings.text(level)),
              failure)
          : e;
    }
  }

  static void sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  public static ColonnadeException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new ColonnadeException("Interrupted while waiting for the cluster", e);
  }
}
