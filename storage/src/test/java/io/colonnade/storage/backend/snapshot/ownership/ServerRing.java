package io.colonnade.storage.backend.snapshot.ownership;

import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.model.ring.Partitioner;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.dht.ByteOrderedPartitioner;
import org.apache.cassandra.dht.IPartitioner;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.dht.RandomPartitioner;
import org.apache.cassandra.dht.Token;
import org.apache.cassandra.locator.AbstractNetworkTopologySnitch;
import org.apache.cassandra.locator.AbstractReplicationStrategy;
import org.apache.cassandra.locator.InetAddressAndPort;
import org.apache.cassandra.locator.NetworkTopologyStrategy;
import org.apache.cassandra.locator.SimpleStrategy;
import org.apache.cassandra.locator.TokenMetadata;

/** A ring whose replicas are placed by Cassandra's own strategy classes. No server runs. */
final class ServerRing {
  static {
    DatabaseDescriptor.clientInitialization(false);
    if (DatabaseDescriptor.getPartitioner() == null) {
      DatabaseDescriptor.setPartitionerUnsafe(Murmur3Partitioner.instance);
    }
  }

  private final Map<InetAddressAndPort, RingNode> byAddress = new HashMap<>();
  private final List<RingNode> nodes = new ArrayList<>();
  private final IPartitioner partitioner;
  private final Snitch snitch = new Snitch();
  private final TokenMetadata metadata;

  ServerRing(Partitioner kind) {
    partitioner =
        switch (kind) {
          case MURMUR3 -> Murmur3Partitioner.instance;
          case RANDOM -> RandomPartitioner.instance;
          case BYTE_ORDERED -> ByteOrderedPartitioner.instance;
        };
    metadata = new TokenMetadata(snitch).cloneWithNewPartitioner(partitioner);
  }

  IPartitioner partitioner() {
    return partitioner;
  }

  List<RingNode> nodes() {
    return nodes;
  }

  /** Adds the node {@code n0}, {@code n1} and so on, with the tokens of some keys. */
  void add(String dataCenter, String rack, List<byte[]> keys) {
    List<Token> tokens = keys.stream().map(this::token).toList();
    RingNode node =
        new RingNode(
            "n" + nodes.size(),
            dataCenter,
            rack,
            tokens.stream().map(partitioner.getTokenFactory()::toString).toList());
    try {
      InetAddressAndPort address =
          InetAddressAndPort.getByAddress(new byte[] {127, 0, 1, (byte) nodes.size()});
      nodes.add(node);
      byAddress.put(address, node);
      metadata.updateNormalTokens(tokens, address);
    } catch (UnknownHostException e) {
      throw new AssertionError(e);
    }
  }

  /** The names of each key's replicas. */
  Function<byte[], Set<String>> replicas(Map<String, String> replication) {
    Map<String, String> options = new HashMap<>(replication);
    AbstractReplicationStrategy strategy =
        options.remove("class").equals("SimpleStrategy")
            ? new SimpleStrategy("ks", metadata, snitch, options)
            : new NetworkTopologyStrategy("ks", metadata, snitch, options);
    return key ->
        strategy.calculateNaturalReplicas(token(key), metadata).endpoints().stream()
            .map(address -> byAddress.get(address).name())
            .collect(Collectors.toSet());
  }

  /** A backup of every node. */
  List<SavedNode> saved(Function<RingNode, List<DataFile>> files) {
    return nodes.stream()
        .map(node -> new SavedNode(node, null, true, nodes, files.apply(node)))
        .toList();
  }

  private Token token(byte[] key) {
    return partitioner.getToken(ByteBuffer.wrap(key));
  }

  private final class Snitch extends AbstractNetworkTopologySnitch {
    @Override
    public String getRack(InetAddressAndPort address) {
      return byAddress.get(address).rack();
    }

    @Override
    public String getDatacenter(InetAddressAndPort address) {
      return byAddress.get(address).dataCenter();
    }
  }
}
