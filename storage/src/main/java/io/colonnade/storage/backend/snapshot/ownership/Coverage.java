package io.colonnade.storage.backend.snapshot.ownership;

import io.colonnade.storage.files.DataFile;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.OptionalDouble;

/**
 * What a backup holds of one table's ring.
 *
 * @param files the files to read, each with its node and the token ranges that count in it
 * @param share the part of the ring that has a full replica in the backup, from 0 to 1. It is empty
 *     if that cannot be told
 * @param missing the nodes that hold the keyspace but were not saved
 */
public record Coverage(List<DataFile> files, OptionalDouble share, List<String> missing) {
  /**
   * Checks that the nodes give a whole table, and refuses them with the cause if they do not. With
   * {@link Replicas#ANY} nothing is refused. It opens at most one file.
   *
   * @param subject names the table and the backup at the start of a message
   */
  public static Coverage of(
      String subject, List<SavedNode> nodes, Replication replication, Replicas replicas) {
    return new CoverageCheck(subject, nodes, replication, replicas).run();
  }

  /** A phrase for a command's summary. The share is rounded down, so that 100% means all. */
  public String describe() {
    String covered =
        share.isEmpty()
            ? "ring coverage not checked"
            : BigDecimal.valueOf(100 * share.getAsDouble())
                    .setScale(1, RoundingMode.DOWN)
                    .stripTrailingZeros()
                    .toPlainString()
                + "% of the ring";
    return missing.isEmpty() ? covered : covered + ", without " + String.join(", ", missing);
  }
}
