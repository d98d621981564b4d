package io.colonnade.storage.backend.snapshot.ownership;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes that hold a keyspace, put together from what each saved node knew of the ring. */
final class Membership {
  /** Stands for the data centre of nodes whose source does not tell it. */
  private static final String UNNAMED = "";

  private final Replication replication;
  private final Map<Set<String>, RingNode> byTokens = new LinkedHashMap<>();
  private final Map<String, Set<String>> tokensByName = new HashMap<>();
  private final Set<RingNode> present = new HashSet<>();

  /** Each different view, as the nodes of each data centre, with the first node that had it. */
  private final Map<Map<String, Set<Set<String>>>, String> views = new LinkedHashMap<>();

  private final List<SavedNode> saved;

  Membership(List<SavedNode> saved, Replication replication) {
    this.saved = saved;
    this.replication = replication;
    saved.forEach(node -> add(node.node()));
    Set<List<RingNode>> seen = new HashSet<>();
    for (SavedNode node : saved) {
      if (!node.view().isEmpty() && seen.add(node.view())) {
        addView(node);
      }
    }
    byTokens.values().removeIf(node -> !replication.reaches(node.dataCenter()));
    for (SavedNode node : saved) {
      RingNode member = memberOf(node);
      if (member != null && node.present()) {
        present.add(member);
      }
    }
  }

  /** Whether the backup tells the tokens of any node at all. */
  boolean isKnown() {
    return !tokensByName.isEmpty();
  }

  List<RingNode> nodes() {
    return List.copyOf(byTokens.values());
  }

  boolean isPresent(RingNode node) {
    return present.contains(node);
  }

  /** Whether some node listed this data centre, so that no node of it can be missing unnoticed. */
  boolean isListed(@Nullable String dataCenter) {
    return views.keySet().stream()
        .anyMatch(view -> dataCenter == null || view.containsKey(dataCenter));
  }

  /** Null if the node's tokens are not known, or if its data centre does not hold the keyspace. */
  @Nullable RingNode memberOf(SavedNode node) {
    return byTokens.get(tokensOf(node));
  }

  Set<String> tokensOf(SavedNode node) {
    return node.node().tokens().isEmpty()
        ? tokensByName.getOrDefault(node.node().name(), Set.of())
        : Set.copyOf(node.node().tokens());
  }

  /** Says how the nodes disagree about the ring, or is null if they do not. */
  @Nullable String disagreement() {
    for (var view : views.entrySet()) {
      for (var other : views.entrySet()) {
        for (var center : other.getKey().entrySet()) {
          Set<Set<String>> known = view.getKey().get(center.getKey());
          // Views without names of data centres that share no node are of different ones.
          if (known != null
              && !known.containsAll(center.getValue())
              && !(center.getKey().equals(UNNAMED)
                  && Collections.disjoint(known, center.getValue()))) {
            String unknown =
                center.getValue().stream()
                    .filter(tokens -> !known.contains(tokens))
                    .map(tokens -> byTokens.containsKey(tokens) ? nameOf(tokens) : "a node")
                    .sorted()
                    .collect(joining(", "));
            return "%s knew %s with tokens that %s did not"
                .formatted(other.getValue(), unknown, view.getValue());
          }
        }
      }
      for (SavedNode node : saved) {
        RingNode member = memberOf(node);
        Set<Set<String>> known = member == null ? null : view.getKey().get(member.dataCenter());
        if (known != null && !known.contains(tokensOf(node))) {
          return "%s has tokens that %s did not know"
              .formatted(node.node().name(), view.getValue());
        }
      }
    }
    Map<String, RingNode> owners = new HashMap<>();
    for (RingNode node : byTokens.values()) {
      for (String token : node.tokens()) {
        RingNode other = owners.put(token, node);
        if (other != null && !other.equals(node)) {
          return "both %s and %s have the token %s".formatted(other.name(), node.name(), token);
        }
      }
    }
    return null;
  }

  private String nameOf(Set<String> tokens) {
    return Objects.requireNonNull(byTokens.get(tokens)).name();
  }

  private void addView(SavedNode node) {
    List<RingNode> known = new ArrayList<>(node.view());
    known.add(node.node());
    Map<String, Set<Set<String>>> view = new HashMap<>();
    for (RingNode peer : known) {
      Set<String> tokens = add(peer);
      if (!tokens.isEmpty() && replication.reaches(peer.dataCenter())) {
        String center = Objects.requireNonNullElse(peer.dataCenter(), UNNAMED);
        view.computeIfAbsent(center, unused -> new HashSet<>()).add(tokens);
      }
    }
    views.putIfAbsent(view, node.node().name());
  }

  /** A peer without tokens is joining or has left, and owns nothing. */
  private Set<String> add(RingNode node) {
    Set<String> tokens = Set.copyOf(node.tokens());
    if (!tokens.isEmpty()) {
      tokensByName.putIfAbsent(node.name(), tokens);
      byTokens.merge(
          tokens,
          node,
          (first, later) ->
              new RingNode(
                  first.name(),
                  first.dataCenter() != null ? first.dataCenter() : later.dataCenter(),
                  first.rack() != null ? first.rack() : later.rack(),
                  first.tokens()));
    }
    return tokens;
  }
}
