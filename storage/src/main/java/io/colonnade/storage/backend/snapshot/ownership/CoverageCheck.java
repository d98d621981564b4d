package io.colonnade.storage.backend.snapshot.ownership;

import static java.util.stream.Collectors.joining;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.ownership.Replication.Strategy;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.Partitioner;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Decides whether a backup's nodes give a whole table, and which of their rows count. */
final class CoverageCheck {
  private static final Duration MAX_TIME_APART = Duration.ofDays(1);
  private static final int MAX_NAMED = 20;

  private final String subject;
  private final Replication replication;
  private final Replicas replicas;
  private final Membership members;
  private final List<SavedNode> saved;
  private final List<ReplicaGroup> groups;
  private final List<String> missing;
  private final List<String> lostWithoutTokens;

  CoverageCheck(String subject, List<SavedNode> nodes, Replication replication, Replicas replicas) {
    this.subject = subject;
    this.replication = replication;
    this.replicas = replicas;
    members = new Membership(nodes, replication);
    // A data centre that the keyspace has left may still have its files.
    saved =
        nodes.stream()
            .filter(SavedNode::present)
            .filter(node -> members.memberOf(node) != null || members.tokensOf(node).isEmpty())
            .toList();
    groups = ReplicaGroup.of(members, replication);
    TreeSet<String> absent = new TreeSet<>();
    members.nodes().stream().filter(n -> !members.isPresent(n)).forEach(n -> absent.add(n.name()));
    lostWithoutTokens =
        nodes.stream()
            .filter(node -> !node.present() && members.tokensOf(node).isEmpty())
            .map(node -> node.node().name())
            .toList();
    absent.addAll(lostWithoutTokens);
    missing = List.copyOf(absent);
  }

  Coverage run() {
    if (replication.strategy() == Strategy.LOCAL) {
      return everyRow(OptionalDouble.empty());
    }
    requireSameDay();
    // Only a list of the ring can show that such a node held nothing that the others lack.
    if (!lostWithoutTokens.isEmpty() && groups.stream().noneMatch(ReplicaGroup::listed)) {
      refuse(lack(lostWithoutTokens), false);
    }
    if (!members.isKnown()) {
      return everyRow(OptionalDouble.empty());
    }
    String disagreement = members.disagreement();
    if (disagreement != null) {
      refuse("its nodes were saved while the ring changed: " + disagreement, false);
      return everyRow(OptionalDouble.empty());
    }
    if (groups.isEmpty()) {
      refuse(
          "it has no node of the data centres that hold the keyspace, which has the replication for "
              + names(List.copyOf(new TreeSet<>(replication.factors().keySet()))),
          false);
      return everyRow(OptionalDouble.of(0));
    }
    return Placement.isPossible(groups, replication)
        ? byToken(new Placement(groups, replication.strategy(), partitioner()))
        : byCount();
  }

  private Coverage byToken(Placement placement) {
    BitSet uncovered = new BitSet();
    BitSet lacking = new BitSet();
    TreeSet<String> needed = new TreeSet<>();
    for (int range = 0; range < placement.ranges(); range++) {
      List<ReplicaSet> sets = placement.replicaSets(range);
      uncovered.set(
          range, sets.stream().noneMatch(set -> set.satisfies(Replicas.ONE, members::isPresent)));
      if (sets.stream().noneMatch(set -> set.satisfies(replicas, members::isPresent))) {
        lacking.set(range);
        sets.stream()
            .flatMap(set -> set.nodes().stream())
            .filter(node -> !members.isPresent(node))
            .forEach(node -> needed.add(node.name()));
      }
    }
    if (!lacking.isEmpty()) {
      long percent = Math.max(1, Math.round(100 * placement.fraction(lacking)));
      refuse(
          "%s, so %d%% of the ring has %s"
              .formatted(lack(List.copyOf(needed)), percent, shortfall()),
          uncovered.isEmpty());
    }
    Map<RingNode, BitSet> held = placement.held();
    // Beside a node that nobody lists, the others seem to own ranges that they never held.
    boolean certain =
        groups.stream().allMatch(ReplicaGroup::listed)
            && saved.stream().allMatch(node -> members.memberOf(node) != null);
    Map<RingNode, BitSet> read =
        replicas == Replicas.ONE && certain ? placement.oneReplicaEach(members::isPresent) : held;
    double share =
        uncovered.isEmpty() ? 1 : Math.max(0, Math.min(0.9999, 1 - placement.fraction(uncovered)));
    return coverage(
        OptionalDouble.of(share),
        node -> {
          RingNode member = members.memberOf(node);
          if (member == null) {
            return UnaryOperator.identity();
          }
          BitSet own = read.getOrDefault(member, new BitSet());
          OwnedRanges ranges = placement.toRanges(own);
          double whole = placement.fraction(held.getOrDefault(member, own));
          double part = whole > 0 ? placement.fraction(own) / whole : 1;
          return file -> file.owning(ranges, part);
        });
  }

  /** Where it is not known which node holds a token, the missing nodes may all have held one. */
  private Coverage byCount() {
    boolean covered =
        groups.stream().anyMatch(group -> group.surelySatisfies(Replicas.ONE, members::isPresent));
    if (groups.stream().noneMatch(group -> group.surelySatisfies(replicas, members::isPresent))) {
      refuse("%s, so some rows may have %s".formatted(lack(missing), shortfall()), covered);
    }
    return everyRow(covered ? OptionalDouble.of(1) : OptionalDouble.empty());
  }

  private Coverage everyRow(OptionalDouble share) {
    return coverage(share, node -> UnaryOperator.identity());
  }

  private Coverage coverage(
      OptionalDouble share, Function<SavedNode, UnaryOperator<DataFile>> ownership) {
    List<DataFile> files = new ArrayList<>();
    for (SavedNode node : saved) {
      UnaryOperator<DataFile> own = ownership.apply(node);
      node.files().forEach(file -> files.add(own.apply(file.onNode(node.node().name()))));
    }
    // Without a list of the ring, a node that was not saved leaves no trace.
    boolean listed = groups.stream().anyMatch(ReplicaGroup::listed) || groups.isEmpty();
    return new Coverage(List.copyOf(files), listed ? share : OptionalDouble.empty(), missing);
  }

  private void requireSameDay() {
    TreeMap<Instant, List<String>> times = new TreeMap<>();
    for (SavedNode node : saved) {
      if (node.savedAt() != null) {
        times.computeIfAbsent(node.savedAt(), unused -> new ArrayList<>()).add(node.node().name());
      }
    }
    if (!times.isEmpty()
        && Duration.between(times.firstKey(), times.lastKey()).compareTo(MAX_TIME_APART) > 0) {
      List<String> all = new ArrayList<>();
      times.forEach((time, nodes) -> nodes.forEach(node -> all.add(node + " at " + time)));
      if (all.size() > MAX_NAMED) {
        List<String> middle = all.subList(MAX_NAMED / 2, all.size() - MAX_NAMED / 2);
        String others = middle.size() + " more";
        middle.clear();
        middle.add(others);
      }
      refuse("its nodes were saved more than a day apart: " + String.join(", ", all), false);
    }
  }

  /** Only Murmur3 has negative tokens. Otherwise a file tells, or else the tokens' form. */
  private Partitioner partitioner() {
    List<String> tokens = members.nodes().stream().flatMap(n -> n.tokens().stream()).toList();
    if (tokens.stream().anyMatch(token -> token.startsWith("-"))) {
      return Partitioner.MURMUR3;
    }
    return saved.stream()
        .flatMap(node -> node.files().stream())
        .findFirst()
        .map(file -> file.outline().partitioner())
        .orElseGet(() -> guess(tokens));
  }

  private static Partitioner guess(List<String> tokens) {
    if (!tokens.stream().allMatch(token -> token.matches("\\d{1,39}"))) {
      return Partitioner.BYTE_ORDERED;
    }
    return tokens.stream().allMatch(token -> new BigInteger(token).bitLength() < Long.SIZE)
        ? Partitioner.MURMUR3
        : Partitioner.RANDOM;
  }

  private String lack(List<String> nodes) {
    return nodes.isEmpty()
        ? "it has fewer nodes than the keyspace has replicas"
        : "it lacks " + (nodes.size() == 1 ? "the node " : "the nodes ") + names(nodes);
  }

  private String shortfall() {
    return replicas == Replicas.QUORUM ? "no quorum of replicas" : "no replica";
  }

  private static String names(List<String> nodes) {
    String first = nodes.stream().limit(MAX_NAMED).collect(joining(", "));
    return nodes.size() <= MAX_NAMED
        ? first
        : "%s and %d more".formatted(first, nodes.size() - MAX_NAMED);
  }

  private void refuse(String cause, boolean oneIsEnough) {
    if (replicas != Replicas.ANY) {
      throw new ColonnadeException(
          "%s cannot be read whole: %s. Set replicas to %s'any' to read whatever is there"
              .formatted(
                  subject, cause, oneIsEnough ? "'one' to accept a single replica, or to " : ""));
    }
  }
}
