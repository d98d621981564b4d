package io.colonnade.connector.catalyst;

import io.colonnade.storage.ColonnadeException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.NotImplementedError;

/** Runs the code that only makes a query faster, so that its failure does not fail the query. */
public final class Optimizations {
  /** The system property by which the project's tests turn such a failure into an error. */
  public static final String STRICT = "colonnade.strictOptimizations";

  private static final Logger LOG = LoggerFactory.getLogger(Optimizations.class);

  private Optimizations() {}

  /** What the optimization gives, or {@code unchanged} if it throws. */
  public static <T> T attempt(Supplier<T> optimization, T unchanged) {
    try {
      return optimization.get();
    } catch (ColonnadeException refusal) {
      // If the user's own query is at fault, the same error is thrown again when Spark plans the
      // scan.
      LOG.debug("A scan refused an optimization", refusal);
    } catch (Exception
        | LinkageError
        | AssertionError
        | StackOverflowError
        | NotImplementedError e) {
      if (Boolean.getBoolean(STRICT)) {
        throw new IllegalStateException("An optimization failed", e);
      }
      LOG.warn("An optimization of Colonnade failed, and the query runs without it", e);
    }
    return unchanged;
  }
}
