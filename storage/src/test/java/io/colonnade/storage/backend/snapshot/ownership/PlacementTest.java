package io.colonnade.storage.backend.snapshot.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ownership in random rings, against Cassandra's own strategy classes. */
class PlacementTest {
  @ParameterizedTest
  @EnumSource(Partitioner.class)
  void everyKeyIsReadFromTheServersReplicas(Partitioner partitioner) {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      // The nodes have the tokens of some keys, and many keys share their first eight bytes.
      List<byte[]> keys = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        keys.add(((i % 3 == 0 ? "" : "customer") + i).getBytes(UTF_8));
      }
      Collections.shuffle(keys, random);
      ServerRing ring = new ServerRing(partitioner);
      Map<String, String> topology = new HashMap<>(Map.of("class", "NetworkTopologyStrategy"));
      int tokens = 1 + random.nextInt(4);
      for (int center = random.nextInt(3); center >= 0; center--) {
        topology.put("dc" + center, "" + (center == 0 ? 1 + random.nextInt(5) : random.nextInt(4)));
        int racks = 1 + random.nextInt(4);
        for (int node = random.nextInt(8); node >= 0; node--) {
          int first = tokens * ring.nodes().size();
          ring.add("dc" + center, "r" + random.nextInt(racks), keys.subList(first, first + tokens));
        }
      }
      Map<String, String> simple =
          Map.of("class", "SimpleStrategy", "replication_factor", "" + (1 + random.nextInt(5)));
      List<SavedNode> saved = ring.saved(node -> Owners.oneFile(partitioner));
      for (Map<String, String> replication : List.of(topology, simple)) {
        Function<byte[], Set<String>> expected = ring.replicas(replication);
        Coverage all = Coverage.of("t", saved, Replication.of(replication), Replicas.QUORUM);
        Coverage one = Coverage.of("t", saved, Replication.of(replication), Replicas.ONE);
        assertThat(all.share()).hasValue(1);
        for (byte[] key : keys) {
          Set<String> replicas = expected.apply(key);
          assertThat(Owners.of(all, partitioner, key)).as("seed %d", seed).isEqualTo(replicas);
          assertThat(Owners.of(one, partitioner, key)).hasSize(1).isSubsetOf(replicas);
        }
      }
    }
  }

  @Test
  void oneReplicaSpreadsTheRingOverTheNodes() {
    for (int nodes : new int[] {3, 100}) {
      ServerRing ring = new ServerRing(Partitioner.MURMUR3);
      for (int node = 0; node < nodes; node++) {
        String name = node + "/";
        ring.add(
            "dc", "r", IntStream.range(0, 16).mapToObj(i -> (name + i).getBytes(UTF_8)).toList());
      }
      Coverage one =
          Coverage.of(
              "t",
              ring.saved(node -> Owners.oneFile(Partitioner.MURMUR3)),
              Replication.of(Map.of("class", "NetworkTopologyStrategy", "dc", "3")),
              Replicas.ONE);
      assertThat(one.files())
          .map(f -> f.owned().tokens().ranges().stream().mapToDouble(TokenRange::fraction).sum())
          .allSatisfy(share -> assertThat(share * nodes).isBetween(0.3, 1.5));
    }
  }
}
