package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.BusyConnectionException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.connection.HeartbeatException;
import com.datastax.oss.driver.api.core.servererrors.BootstrappingException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryExecutionException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLException;

/** Classifies the driver's exceptions for retries, and turns them into messages for the user. */
public final class DriverErrors {
  /** The protocol's code for a replica that met too many tombstones. */
  private static final int TOO_MANY_TOMBSTONES = 1;

  private DriverErrors() {}

  /** Whether the same request may succeed later, or with a smaller page. */
  public static boolean isTransient(Throwable failure) {
    return failure instanceof QueryExecutionException
        || failure instanceof ServerError
        || failure instanceof DriverTimeoutException
        || failure instanceof AllNodesFailedException
        || failure instanceof ClosedConnectionException
        || failure instanceof HeartbeatException
        || failure instanceof FrameTooLongException
        || failure instanceof IOException
        || wasNotApplied(failure);
  }

  /** Whether it is certain that no replica applied the request. */
  public static boolean wasNotApplied(Throwable failure) {
    if (failure instanceof AllNodesFailedException all) {
      return attempts(all).stream().allMatch(DriverErrors::wasNotApplied);
    }
    return failure instanceof UnavailableException
        || failure instanceof BootstrappingException
        || failure instanceof NodeUnavailableException
        || failure instanceof BusyConnectionException;
  }

  static boolean isUnavailable(Throwable failure) {
    return failure instanceof UnavailableException
        || (failure instanceof AllNodesFailedException all
            && attempts(all).stream().anyMatch(DriverErrors::isUnavailable));
  }

  /** Whether only a smaller page can help, and waiting cannot. */
  public static boolean needsSmallerPage(Throwable failure) {
    return failure instanceof FrameTooLongException
        || metTombstones(failure)
        || (failure instanceof InvalidQueryException
            && String.valueOf(failure.getMessage()).contains("Guardrail page_size"));
  }

  /** The error for the user; {@code action} completes "Cannot ...". */
  public static ColonnadeException of(String action, Throwable failure) {
    String reason =
        metTombstones(failure)
            ? "a replica met more tombstones than its tombstone_failure_threshold allows."
                + " Compact the table, or read a snapshot of it"
            : reason(failure);
    return new ColonnadeException("Cannot " + action + ": " + reason, failure);
  }

  static ColonnadeException ofConnecting(ClusterSettings settings, Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    collect(failure, causes);
    String action = "Cannot connect to the cluster at " + settings + ": ";
    for (Throwable cause : causes) {
      if (cause instanceof AuthenticationException) {
        String user = settings.text(ClusterSetting.USERNAME);
        return new ColonnadeException(
            "%s%s. Check %s and %s"
                .formatted(
                    action,
                    user.isEmpty() ? "it needs a login" : "it refused the login of " + user,
                    ClusterSetting.USERNAME.key(),
                    ClusterSetting.PASSWORD.key()),
            failure);
      }
      if (cause instanceof SSLException) {
        return new ColonnadeException(
            "%sTLS failed (%s). Check %sconnection.ssl.*"
                .formatted(action, cause.getMessage(), ClusterSetting.PREFIX),
            failure);
      }
    }
    Throwable cause =
        causes.stream().filter(SocketException.class::isInstance).findFirst().orElse(failure);
    return new ColonnadeException(
        "%s%s. Check %s, the port and %s"
            .formatted(action, reason(cause), ClusterSetting.HOST.key(), ClusterSetting.TLS.key()),
        failure);
  }

  private static boolean metTombstones(Throwable failure) {
    return failure instanceof ReadFailureException read
        && read.getReasonMap().containsValue(TOO_MANY_TOMBSTONES);
  }

  private static String reason(Throwable failure) {
    if (failure instanceof AllNodesFailedException all && !attempts(all).isEmpty()) {
      return reason(attempts(all).get(0));
    }
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }

  private static List<Throwable> attempts(AllNodesFailedException all) {
    return all.getAllErrors().values().stream().flatMap(List::stream).toList();
  }

  private static void collect(Throwable failure, List<Throwable> causes) {
    if (!causes.contains(failure)) {
      causes.add(failure);
      if (failure.getCause() != null) {
        collect(failure.getCause(), causes);
      }
      for (Throwable suppressed : failure.getSuppressed()) {
        collect(suppressed, causes);
      }
    }
  }
}
