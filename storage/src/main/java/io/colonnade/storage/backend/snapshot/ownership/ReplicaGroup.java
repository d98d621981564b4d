package io.colonnade.storage.backend.snapshot.ownership;

import io.colonnade.storage.backend.snapshot.ownership.Replication.Factor;
import io.colonnade.storage.backend.snapshot.ownership.Replication.Strategy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes among which one replication factor is met: a data centre, or under SimpleStrategy the
 * whole ring.
 *
 * @param listed whether these are known to be all its nodes
 */
record ReplicaGroup(List<RingNode> nodes, Factor factor, boolean listed) {
  static List<ReplicaGroup> of(Membership members, Replication replication) {
    boolean byCenter =
        replication.strategy() == Strategy.NETWORK_TOPOLOGY
            || replication.strategy() == Strategy.EVERYWHERE;
    Map<@Nullable String, List<RingNode>> centers = new LinkedHashMap<>();
    for (RingNode node : members.nodes()) {
      centers
          .computeIfAbsent(byCenter ? node.dataCenter() : null, unused -> new ArrayList<>())
          .add(node);
    }
    List<ReplicaGroup> groups = new ArrayList<>();
    centers.forEach(
        (center, nodes) ->
            groups.add(
                new ReplicaGroup(
                    nodes, replication.factor(center, nodes.size()), members.isListed(center))));
    return groups;
  }

  /** A group of fewer nodes than its factor has one replica on each. */
  int replicas() {
    return Math.min(factor.all(), nodes.size());
  }

  int fullReplicas() {
    return Math.min(factor.full(), nodes.size());
  }

  /** All the replicas that exist are enough, if it is certain that no others do. */
  int quorum() {
    int majority = factor.all() / 2 + 1;
    return listed ? Math.min(majority, nodes.size()) : majority;
  }

  /** Whether enough replicas are there wherever they lie, even if the missing nodes share data. */
  boolean surelySatisfies(Replicas wanted, Predicate<RingNode> present) {
    long missing = nodes.stream().filter(present.negate()).count();
    return fullReplicas() > missing
        && (wanted != Replicas.QUORUM || replicas() - missing >= quorum());
  }
}
