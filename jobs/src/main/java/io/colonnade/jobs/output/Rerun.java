package io.colonnade.jobs.output;

import io.colonnade.storage.ColonnadeException;
import org.jspecify.annotations.Nullable;

/**
 * What a run may do to earlier output.
 *
 * @param sourceId the id of the table that is read; empty if it has none
 * @param newSource whether the output may have come from a table with another id
 * @param missing the fate of output whose source rows are gone; null to stop if there is any
 */
public record Rerun(String sourceId, boolean newSource, @Nullable Missing missing) {
  /** The values of {@code --missing}. */
  public enum Missing {
    KEEP,
    REMOVE
  }

  /** Refuses output that came from another table. An empty {@code recordedId} matches any. */
  void requireSource(String output, String recordedId) {
    if (!newSource && !recordedId.isEmpty() && !recordedId.equals(sourceId)) {
      throw new ColonnadeException(
          ("%s came from another table of this name: that had the id %s, and this one has %s."
                  + " Nothing was changed. If this table has taken its place, pass --new-source")
              .formatted(output, recordedId, sourceId.isEmpty() ? "none" : sourceId));
    }
  }

  boolean removesMissing() {
    return missing == Missing.REMOVE;
  }

  /** Stops the run, unless it was told to keep what the source has lost. */
  void requireKeep(String output, String amount) {
    if (missing != Missing.KEEP) {
      throw new ColonnadeException(
          ("%s holds %s whose data the source no longer has, in whole or in part. Nothing was"
                  + " changed. Pass --missing keep|remove")
              .formatted(output, amount));
    }
  }
}
