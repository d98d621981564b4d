package io.colonnade.storage.backend.snapshot.ownership;

import java.util.List;
import java.util.function.Predicate;

/**
 * The replicas of one token range in one data centre, or in the whole ring under SimpleStrategy.
 *
 * @param nodes in the order in which the server finds them, so that the transient ones come last
 * @param full how many of them are not transient
 * @param quorum how many of them a read at quorum needs
 */
record ReplicaSet(List<RingNode> nodes, int full, int quorum) {
  List<RingNode> fullNodes() {
    return nodes.subList(0, full);
  }

  boolean satisfies(Replicas wanted, Predicate<RingNode> present) {
    return fullNodes().stream().anyMatch(present)
        && (wanted != Replicas.QUORUM || nodes.stream().filter(present).count() >= quorum);
  }
}
