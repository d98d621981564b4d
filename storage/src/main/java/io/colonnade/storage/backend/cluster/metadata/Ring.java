package io.colonnade.storage.backend.cluster.metadata;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Which nodes hold which tokens of a keyspace. It is used only to place tasks: its segments always
 * cover the whole ring, even if the driver's view is incomplete.
 *
 * @param owners maps the last token of each segment to the sorted addresses of its local replicas
 * @param replicas the most nodes that hold one token
 */
public record Ring(Partitioner partitioner, NavigableMap<Long, List<String>> owners, int replicas) {
  public static Ring of(Connection connection, String keyspace) {
    TokenMap tokens = connection.session().getMetadata().getTokenMap().orElse(null);
    String name =
        tokens != null
            ? tokens.getPartitionerName()
            : connection
                .query("read the partitioner", "SELECT partitioner FROM system.local")
                .get(0)
                .getString(0);
    Partitioner partitioner =
        Partitioner.named(String.valueOf(name), "The cluster at " + connection.settings());
    NavigableMap<Long, List<String>> owners = new TreeMap<>();
    int replicas = 0;
    if (tokens != null && partitioner == Partitioner.MURMUR3) {
      for (var range : tokens.getTokenRanges()) {
        Set<Node> nodes = tokens.getReplicas(CqlIdentifier.fromInternal(keyspace), range.getEnd());
        owners.put(((Murmur3Token) range.getEnd()).getValue(), addresses(nodes));
        replicas = Math.max(replicas, nodes.size());
      }
    }
    // The tokens above the last belong to the owners of the first.
    owners.putIfAbsent(
        Long.MAX_VALUE, owners.isEmpty() ? List.of() : owners.firstEntry().getValue());
    owners.remove(Long.MIN_VALUE);
    owners
        .keySet()
        .removeAll(
            owners.headMap(Long.MAX_VALUE).keySet().stream()
                .filter(
                    token -> Objects.equals(owners.get(token), owners.get(owners.higherKey(token))))
                .toList());
    int nodes = connection.session().getMetadata().getNodes().size();
    return new Ring(partitioner, owners, replicas == 0 ? nodes : replicas);
  }

  public List<String> hostsOf(long token) {
    return Objects.requireNonNull(owners.ceilingEntry(token)).getValue();
  }

  /** Splits a range wherever its replicas change. */
  public List<TokenRange> cut(TokenRange range) {
    List<TokenRange> pieces = new ArrayList<>();
    long start = range.start();
    for (long end : owners.subMap(range.start(), false, range.end(), false).keySet()) {
      pieces.add(new TokenRange(start, end));
      start = end;
    }
    pieces.add(new TokenRange(start, range.end()));
    return pieces;
  }

  private static List<String> addresses(Collection<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.getDistance() == NodeDistance.LOCAL)
        .map(
            node ->
                ((InetSocketAddress) node.getEndPoint().resolve()).getAddress().getHostAddress())
        .sorted()
        .toList();
  }
}
