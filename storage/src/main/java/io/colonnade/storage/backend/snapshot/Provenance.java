package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.ownership.Coverage;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.backend.snapshot.ownership.Replication;
import io.colonnade.storage.backend.snapshot.ownership.SavedNode;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.sstable.Component;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's files come from, for people to read.
 *
 * @param backup a phrase such as "the Medusa backup monday"
 * @param time when the backup was taken, if it tells
 * @param coverage a phrase that says how much of the ring the nodes cover, or that it is not known
 */
public record Provenance(
    String backup, @Nullable Instant time, List<NodeShare> nodes, String coverage) {

  /**
   * The table's SSTables on one node.
   *
   * @param name the node's name, or the path of a folder that does not tell its node
   * @param bytes the size on disk, without secondary indexes
   */
  public record NodeShare(String name, @Nullable Instant time, int sstables, long bytes) {}

  static Provenance of(
      String backup,
      @Nullable Instant time,
      List<SavedNode> nodes,
      Replication replication,
      Replicas asked,
      Coverage coverage) {
    List<NodeShare> shares =
        nodes.stream()
            .filter(SavedNode::present)
            .map(
                node ->
                    new NodeShare(
                        node.node().name(),
                        node.savedAt(),
                        node.files().size(),
                        node.files().stream().mapToLong(Provenance::bytes).sum()))
            .toList();
    String covered = coverage.describe().replaceFirst("^ring coverage ", "");
    boolean isWhole = asked == Replicas.QUORUM || passesByDefault(nodes, replication);
    return new Provenance(backup, time, shares, covered + (isWhole ? "" : " (refused at quorum)"));
  }

  private static boolean passesByDefault(List<SavedNode> nodes, Replication replication) {
    try {
      Coverage.of("", nodes, replication, Replicas.QUORUM);
      return true;
    } catch (ColonnadeException e) {
      return false;
    }
  }

  private static long bytes(DataFile file) {
    return Arrays.stream(Component.values())
        .filter(file.components()::has)
        .mapToLong(file.components()::length)
        .sum();
  }
}
