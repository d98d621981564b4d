package io.colonnade.storage.backend.snapshot.ownership;

import static io.colonnade.storage.backend.snapshot.ownership.Replicas.ANY;
import static io.colonnade.storage.backend.snapshot.ownership.Replicas.ONE;
import static io.colonnade.storage.backend.snapshot.ownership.Replicas.QUORUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.model.ring.Partitioner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which backups are refused, on a ring whose four nodes each have a quarter of it. */
class CoverageTest {
  private static final Instant NIGHT = Instant.parse("2026-03-02T01:00:00Z");
  private static final List<RingNode> RING = quarters("n", "dc1", "r", 0);

  @Test
  void aQuorumMayLackOneOfThreeReplicasButNotTwo() {
    assertThat(cover(saved(RING, 0, 1, 2), topology("3"), QUORUM).describe())
        .isEqualTo("100% of the ring, without n3");
    refused(saved(RING, 0, 1), topology("3"), QUORUM, "the nodes n2, n3", "50% of", "'one'");
    assertThat(cover(saved(RING, 0, 1), topology("3"), ONE).share()).hasValue(1);
    refused(saved(RING, 0, 1, 2), topology("2"), QUORUM, "the node n3");
  }

  @Test
  void anyReportsTheShareThatIsThere() {
    refused(saved(RING, 0), topology("3"), ONE, "n1, n2, n3", "25% of the ring has no replica");
    assertThat(cover(saved(RING, 0), topology("3"), ANY).describe())
        .isEqualTo("75% of the ring, without n1, n2, n3");
  }

  @Test
  void aNodeWhoseFilesAreAbsentCountsAsMissing() {
    List<SavedNode> nodes = saved(RING, 0, 1, 2);
    nodes.add(new SavedNode(RING.get(3), NIGHT, false, RING, file()));
    refused(nodes, topology("2"), QUORUM, "the node n3");
    assertThat(cover(nodes, topology("2"), ONE).files()).map(DataFile::node).doesNotContain("n3");
  }

  @Test
  void oneDataCentreIsEnoughAndNeedNotKnowTheOther() {
    List<RingNode> other = quarters("m", "dc2", "r", 1);
    List<SavedNode> nodes = saved(RING, 0);
    nodes.addAll(saved(other, 0, 1, 2, 3));
    Replication both =
        Replication.of(Map.of("class", "NetworkTopologyStrategy", "dc1", "2", "dc2", "2"));
    assertThat(cover(nodes, both, QUORUM).files()).hasSize(5);
    refused(nodes, topology("2"), QUORUM, "n1, n2, n3");
    assertThat(cover(nodes, topology("2"), ANY).files()).map(DataFile::node).containsExactly("n0");
    refused(saved(other, 0, 1, 2, 3), topology("2"), QUORUM, "no node of the data centres", "dc1");
  }

  @Test
  void nodesSavedOnDifferentNightsAreRefusedWithTheirTimes() {
    List<SavedNode> nodes = saved(RING, 0, 1, 2);
    nodes.add(new SavedNode(RING.get(3), NIGHT.plus(Duration.ofHours(25)), true, RING, file()));
    for (Replicas replicas : List.of(QUORUM, ONE)) {
      refused(nodes, topology("3"), replicas, "n0 at " + NIGHT, "n3 at 2026-03-03T02:00:00Z");
    }
    assertThat(cover(nodes, topology("3"), ANY).files()).hasSize(4);
  }

  @Test
  void nodesThatDisagreeAboutTheRingAreRefused() {
    List<SavedNode> nodes = saved(RING.subList(0, 3), 0);
    nodes.addAll(saved(RING, 1, 2, 3));
    refused(nodes, topology("3"), ONE, "while the ring changed", "n1 knew n3", "n0 did not");
    assertThat(cover(nodes, topology("3"), ANY).files())
        .hasSize(4)
        .allMatch(f -> f.owned() == null);

    List<SavedNode> stranger = saved(RING.subList(0, 3), 0, 1, 2);
    stranger.add(new SavedNode(RING.get(3), NIGHT, true, List.of(), file()));
    refused(stranger, topology("3"), QUORUM, "n3 has tokens that n0 did not know");
  }

  @Test
  void aNodeIsKnownByItsTokensWhateverItIsCalled() {
    List<RingNode> byAddress = new ArrayList<>(quarters("10.0.0.", "dc1", "r", 0));
    byAddress.add(new RingNode("left", "dc1", "r", List.of()));
    List<SavedNode> nodes =
        RING.stream().map(node -> new SavedNode(node, NIGHT, true, byAddress, file())).toList();
    assertThat(cover(nodes, topology("1"), QUORUM).describe()).isEqualTo("100% of the ring");
  }

  @Test
  void transientReplicasCountForAQuorumButNeverAlone() {
    // Each range has two full replicas, and the node after them is transient.
    assertThat(cover(saved(RING, 0, 1, 2), topology("3/1"), QUORUM).share()).hasValue(1);
    refused(saved(RING, 0, 1), topology("3/1"), ONE, "n2, n3", "25% of the ring has no replica");
    byte[] key = {1};
    long token = Partitioner.MURMUR3.token(key, 0, 1);
    int first = (int) ((token - 1 - Long.MIN_VALUE) >>> 62) + 1;
    List<SavedNode> all = saved(RING, 0, 1, 2, 3);
    assertThat(Owners.of(cover(all, topology("3/2"), QUORUM), Partitioner.MURMUR3, key)).hasSize(3);
    assertThat(Owners.of(cover(all, topology("3/2"), ONE), Partitioner.MURMUR3, key))
        .containsExactly("n" + first % 4);
  }

  @Test
  void localKeyspacesNeedNoNodeAndEverywhereNeedsAMajority() {
    Replication local =
        Replication.of(Map.of("class", "org.apache.cassandra.locator.LocalStrategy"));
    assertThat(cover(saved(RING, 2), local, QUORUM).files())
        .singleElement()
        .matches(f -> f.owned() == null);
    Replication everywhere = Replication.of(Map.of("class", "EverywhereStrategy"));
    refused(saved(RING, 0, 1), everywhere, QUORUM, "n2, n3");
    assertThat(cover(saved(RING, 0, 1, 2), everywhere, QUORUM).share()).hasValue(1);
    assertThat(cover(saved(RING, 2), everywhere, ONE).share()).hasValue(1);
  }

  @Test
  void withoutTokenOwnershipEveryRowCountsAndMissingNodesAreCounted() {
    List<RingNode> rackless = quarters("n", "dc1", null, 0);
    for (List<RingNode> ring : List.of(RING, rackless)) {
      Replication replication = ring == RING ? topology("3").withTablets() : topology("3");
      for (Replicas replicas : List.of(QUORUM, ONE)) {
        assertThat(cover(saved(ring, 0, 1, 2), replication, replicas).files())
            .hasSize(3)
            .allMatch(file -> file.owned() == null);
      }
      refused(saved(ring, 0, 2), replication, QUORUM, "n1, n3");
      refused(saved(ring, 0), replication, ONE, "n1, n2, n3");
    }
    refused(saved(RING, 0, 1, 2), Replication.UNKNOWN, ONE, "the node n3");
  }

  @Test
  void withoutAListOfTheRingNoNodeIsTrustedAlone() {
    List<SavedNode> unlisted =
        RING.stream().map(node -> new SavedNode(node, NIGHT, true, List.of(), file())).toList();
    Coverage one = cover(unlisted.subList(0, 3), topology("2"), ONE);
    assertThat(Owners.of(one, Partitioner.MURMUR3, new byte[] {1})).hasSize(2);
    assertThat(one.describe()).isEqualTo("ring coverage not checked");
    refused(unlisted.subList(0, 1), topology("3"), QUORUM, "fewer nodes than");

    List<SavedNode> oneLost = new ArrayList<>(unlisted.subList(0, 3));
    RingNode lost = new RingNode("lost", null, null, List.of());
    oneLost.add(new SavedNode(lost, null, false, List.of(), List.of()));
    refused(oneLost, topology("1"), QUORUM, "the node lost");
  }

  @Test
  void aClusterOfFewerNodesThanItsFactorIsWhole() {
    assertThat(cover(saved(RING.subList(0, 1), 0), topology("3"), QUORUM).share()).hasValue(1);
  }

  @Test
  void aBadTokenNamesItsNode() {
    List<RingNode> ring = List.of(new RingNode("n0", "dc1", "r", List.of("-1", "1e5")));
    refused(saved(ring, 0), topology("1"), QUORUM, "n0", "'1e5'");
  }

  private static List<RingNode> quarters(String prefix, String center, String rack, long shift) {
    return IntStream.range(0, 4)
        .mapToObj(
            i -> {
              long token = Long.MIN_VALUE + ((long) i << 62) + shift;
              return new RingNode(prefix + i, center, rack, List.of(Long.toString(token)));
            })
        .toList();
  }

  private static List<SavedNode> saved(List<RingNode> ring, Integer... nodes) {
    return new ArrayList<>(
        Stream.of(nodes).map(i -> new SavedNode(ring.get(i), NIGHT, true, ring, file())).toList());
  }

  private static List<DataFile> file() {
    return Owners.oneFile(Partitioner.MURMUR3);
  }

  private static Replication topology(String factor) {
    return Replication.of(Map.of("class", "NetworkTopologyStrategy", "dc1", factor));
  }

  private static Coverage cover(List<SavedNode> nodes, Replication replication, Replicas replicas) {
    return Coverage.of("ks.t", nodes, replication, replicas);
  }

  private static void refused(
      List<SavedNode> nodes, Replication replication, Replicas replicas, String... causes) {
    assertThatThrownBy(() -> cover(nodes, replication, replicas))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContainingAll(causes);
  }
}
