package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.SimulatedRing.DATA_CENTER;
import static io.colonnade.benchmarks.SimulatedRing.FILES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.dht.Token;
import org.apache.cassandra.locator.AbstractNetworkTopologySnitch;
import org.apache.cassandra.locator.InetAddressAndPort;
import org.apache.cassandra.locator.NetworkTopologyStrategy;
import org.apache.cassandra.locator.TokenMetadata;

/**
 * Writes the bucket of a simulated ring. Cassandra's own strategy places the partitions, and its
 * writer writes them. Runs in a child JVM.
 */
public final class RingWriter {
  private RingWriter() {}

  /** Takes the number of nodes, the shrink factor and the bucket's folder. */
  public static void main(String[] arguments) throws IOException {
    DatabaseDescriptor.clientInitialization();
    DatabaseDescriptor.setPartitionerUnsafe(Murmur3Partitioner.instance);
    SimulatedRing ring = new SimulatedRing(Integer.parseInt(arguments[0]));
    Path bucket = Path.of(arguments[2]);
    OneRack snitch = new OneRack();
    TokenMetadata tokens = new TokenMetadata(snitch);
    List<InetAddressAndPort> nodes = new ArrayList<>();
    for (int node = 0; node < ring.nodes(); node++) {
      nodes.add(InetAddressAndPort.getByName(ring.name(node)));
      tokens.updateNormalTokens(
          ring.tokens(node).stream().<Token>map(Murmur3Partitioner.LongToken::new).toList(),
          nodes.get(node));
    }
    NetworkTopologyStrategy strategy =
        new NetworkTopologyStrategy(
            Simulated.KEYSPACE, tokens, snitch, Map.of(DATA_CENTER, "" + SimulatedRing.REPLICAS));

    Map<Token, Set<InetAddressAndPort>> replicas = new HashMap<>();
    CassandraWriter all = new CassandraWriter(SimulatedRing.TABLE, Integer.parseInt(arguments[1]));
    for (int node = 0; node < ring.nodes(); node++) {
      InetAddressAndPort address = nodes.get(node);
      CassandraWriter own =
          all.only(
              token ->
                  replicas
                      .computeIfAbsent(
                          token, t -> strategy.calculateNaturalReplicas(t, tokens).endpoints())
                      .contains(address));
      Path folder = ring.dataFolder(bucket, node);
      for (int file = 0; file < FILES.files(); file++) {
        own.write(FILES, file, folder);
      }
      // Medusa does not upload a snapshot's own schema.
      Files.delete(folder.resolve("schema.cql"));
    }
    ring.describe(bucket);
    System.exit(0);
  }

  private static final class OneRack extends AbstractNetworkTopologySnitch {
    @Override
    public String getRack(InetAddressAndPort node) {
      return SimulatedRing.RACK;
    }

    @Override
    public String getDatacenter(InetAddressAndPort node) {
      return DATA_CENTER;
    }
  }
}
