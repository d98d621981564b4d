package io.colonnade.storage.backend.cluster.write;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.backend.cluster.statement.Mutation;

/** The size at which a partition's statements are sent. */
public record BatchLimit(int bytes, int statements) {
  /** The protocol counts a batch's statements in 16 bits, and a row of cells may add many. */
  private static final int MAX_STATEMENTS = 10_000;

  public static BatchLimit of(ClusterSettings settings) {
    boolean auto = settings.text(ClusterSetting.BATCH_ROWS).equalsIgnoreCase("auto");
    return new BatchLimit(
        settings.positive(ClusterSetting.BATCH_BYTES),
        auto
            ? MAX_STATEMENTS
            : (int) settings.number(ClusterSetting.BATCH_ROWS, 1, MAX_STATEMENTS));
  }

  public boolean isReached(Mutation mutation) {
    return mutation.bytes() >= bytes || mutation.size() >= statements;
  }
}
