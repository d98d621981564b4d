package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.CqlSession;
import io.colonnade.storage.ColonnadeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one driver session that a JVM keeps for each distinct set of connection settings. */
final class SharedSession {
  private static final Logger LOG = LoggerFactory.getLogger(SharedSession.class);
  private static final Map<List<String>, SharedSession> OPEN = new ConcurrentHashMap<>();
  private static final Duration BETWEEN_RENEWALS = Duration.ofSeconds(1);

  private final ClusterSettings settings;
  private final ReentrantLock renewing = new ReentrantLock();
  private volatile CqlSession session;
  private long mayRenewAt = System.nanoTime();

  private SharedSession(ClusterSettings settings) {
    this.settings = settings;
    session = Sessions.open(settings);
  }

  static SharedSession of(ClusterSettings settings) {
    return OPEN.computeIfAbsent(settings.sessionKey(), key -> new SharedSession(settings));
  }

  CqlSession current() {
    return session;
  }

  /**
   * Opens a new session from the contact points if no node is connected. The driver retries only
   * the addresses that it already knows, and all of them change when Kubernetes restarts a cluster.
   */
  void reopenIfDisconnected() {
    if (!renewing.tryLock()) {
      return;
    }
    try {
      CqlSession old = session;
      if (System.nanoTime() - mayRenewAt >= 0
          && old.getMetadata().getNodes().values().stream()
              .allMatch(node -> node.getOpenConnections() == 0)) {
        session = Sessions.open(settings);
        old.closeAsync();
      }
    } catch (ColonnadeException e) {
      LOG.debug("The cluster at {} is still out of reach", settings, e);
      mayRenewAt = System.nanoTime() + BETWEEN_RENEWALS.toNanos();
    } finally {
      renewing.unlock();
    }
  }
}
