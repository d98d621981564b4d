package io.colonnade.storage.backend.snapshot.ownership;

import io.colonnade.storage.backend.snapshot.ownership.Replication.Strategy;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.RingToken;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The replicas of every token range. Range {@code i} ends at the ring's token {@code i}, and one
 * more runs from the last token to the ring's end, with the replicas of the first.
 */
final class Placement {
  private record Entry(RingToken token, RingNode node, int group) {}

  private final Partitioner partitioner;
  private final List<RingToken> tokens;
  private final List<List<ReplicaSet>> ranges = new ArrayList<>();

  Placement(List<ReplicaGroup> groups, Strategy strategy, Partitioner partitioner) {
    this.partitioner = partitioner;
    List<Entry> ring = new ArrayList<>();
    for (int group = 0; group < groups.size(); group++) {
      for (RingNode node : groups.get(group).nodes()) {
        for (String token : node.tokens()) {
          ring.add(new Entry(RingToken.parse(partitioner, token, node.name()), node, group));
        }
      }
    }
    ring.sort(Comparator.comparing(Entry::token));
    tokens = ring.stream().map(Entry::token).toList();
    for (int range = 0; range <= ring.size(); range++) {
      ranges.add(new ArrayList<>());
    }
    for (int group = 0; group < groups.size(); group++) {
      place(ring, group, groups.get(group), strategy);
    }
  }

  /** NetworkTopologyStrategy needs each node's rack, unless every node is a replica. */
  static boolean isPossible(List<ReplicaGroup> groups, Replication replication) {
    return !replication.tablets()
        && switch (replication.strategy()) {
          case SIMPLE, EVERYWHERE -> true;
          case NETWORK_TOPOLOGY -> groups.stream().allMatch(Placement::isLocated);
          case LOCAL, UNKNOWN -> false;
        };
  }

  int ranges() {
    return ranges.size();
  }

  List<ReplicaSet> replicaSets(int range) {
    return ranges.get(range);
  }

  /** The share of the ring that a range covers. */
  double fraction(int range) {
    double start = range == 0 ? Long.MIN_VALUE : tokens.get(range - 1).leading();
    double end = range == tokens.size() ? Long.MAX_VALUE : tokens.get(range).leading();
    return (end - start) / 0x1p64;
  }

  /** The ranges of which each node is a replica. */
  Map<RingNode, BitSet> held() {
    return byNode(range -> ranges.get(range).stream().flatMap(s -> s.nodes().stream()).toList());
  }

  /**
   * Gives each range to one full replica. A node takes neighbouring ranges until it has its even
   * share of the ring, since each change of node opens other files.
   */
  Map<RingNode, BitSet> oneReplicaEach(Predicate<RingNode> present) {
    double even = 1.0 / held().keySet().stream().filter(present).count();
    Map<RingNode, Double> loads = new HashMap<>();
    List<RingNode> chosen = new ArrayList<>();
    for (int range = 0; range < ranges.size(); range++) {
      List<RingNode> candidates =
          ranges.get(range).stream().flatMap(s -> s.fullNodes().stream()).filter(present).toList();
      double half = fraction(range) / 2;
      List<RingNode> free =
          candidates.stream().filter(node -> loads.getOrDefault(node, 0.0) + half < even).toList();
      RingNode node;
      if (free.isEmpty()) {
        node = Collections.min(candidates, Comparator.comparing(n -> loads.getOrDefault(n, 0.0)));
      } else if (range > 0 && free.contains(chosen.get(range - 1))) {
        node = chosen.get(range - 1);
      } else {
        // The replica that is found last also holds the most of the ranges that follow.
        node = free.get(free.size() - 1);
      }
      chosen.add(node);
      loads.merge(node, fraction(range), Double::sum);
    }
    return byNode(range -> List.of(chosen.get(range)));
  }

  OwnedRanges toRanges(BitSet chosen) {
    return OwnedRanges.of(partitioner, tokens, chosen);
  }

  double fraction(BitSet chosen) {
    return chosen.stream().mapToDouble(this::fraction).sum();
  }

  private Map<RingNode, BitSet> byNode(IntFunction<List<RingNode>> nodes) {
    Map<RingNode, BitSet> found = new HashMap<>();
    for (int range = 0; range < ranges.size(); range++) {
      for (RingNode node : nodes.apply(range)) {
        found.computeIfAbsent(node, unused -> new BitSet()).set(range);
      }
    }
    return found;
  }

  /** Data centres are independent, so each is walked over its own tokens alone. */
  private void place(List<Entry> ring, int number, ReplicaGroup group, Strategy strategy) {
    List<RingNode> own = ring.stream().filter(e -> e.group() == number).map(Entry::node).toList();
    boolean byRack = strategy == Strategy.NETWORK_TOPOLOGY;
    int racks = byRack ? (int) group.nodes().stream().map(RingNode::rack).distinct().count() : 0;
    int next = 0;
    ReplicaSet current = null;
    for (int range = 0; range < ranges.size(); range++) {
      if (current == null) {
        current = walk(own, next, group, racks);
      }
      ranges.get(range).add(current);
      if (range < ring.size() && ring.get(range).group() == number) {
        next++;
        current = strategy == Strategy.EVERYWHERE ? current : null;
      }
    }
  }

  /**
   * Takes nodes clockwise from a token. With racks, it takes a second node of a rack only as often
   * as the factor exceeds the number of racks.
   */
  private static ReplicaSet walk(List<RingNode> ring, int from, ReplicaGroup group, int racks) {
    List<RingNode> replicas = new ArrayList<>();
    Set<RingNode> taken = new HashSet<>();
    Set<@Nullable String> seenRacks = new HashSet<>();
    int repeats = group.factor().all() - racks;
    for (int step = 0; step < ring.size() && replicas.size() < group.replicas(); step++) {
      RingNode node = ring.get((from + step) % ring.size());
      if (!taken.contains(node) && ((racks > 0 && seenRacks.add(node.rack())) || repeats-- > 0)) {
        taken.add(node);
        replicas.add(node);
      }
    }
    return new ReplicaSet(replicas, group.fullReplicas(), group.quorum());
  }

  private static boolean isLocated(ReplicaGroup group) {
    return group.nodes().stream().map(RingNode::dataCenter).allMatch(Objects::nonNull)
        && (group.fullReplicas() == group.nodes().size()
            || group.nodes().stream().map(RingNode::rack).allMatch(Objects::nonNull));
  }
}
