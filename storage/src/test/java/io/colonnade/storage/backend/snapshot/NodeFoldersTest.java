package io.colonnade.storage.backend.snapshot;

import static io.colonnade.storage.backend.snapshot.Backups.HADOOP;
import static io.colonnade.storage.backend.snapshot.Backups.open;
import static io.colonnade.storage.backend.snapshot.Backups.rates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.Folders;
import io.colonnade.storage.testing.SampleBackups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies of the data directories of a real ring of four nodes, with two replicas. */
class NodeFoldersTest {
  private static final String RATES = "clinic/heartrate_v2-4df7ecc006a911f29ecb29dbbd7ad4ba";

  private static Path bucket;
  private static List<Long> whole;
  @TempDir Path nodes;

  @BeforeAll
  static void unpack() {
    bucket = SampleBackups.medusa();
    whole = rates(open(bucket, "wednesday"));
  }

  @BeforeEach
  void copyNodes() {
    for (int node = 1; node <= 4; node++) {
      for (String folder : List.of("system", "system_schema", RATES)) {
        Folders.copy(
            bucket.resolve("127.0.0.1" + node + "/wednesday/data/" + folder),
            nodes.resolve("n" + node + "/disk1/" + folder));
      }
    }
  }

  @Test
  void theSystemTablesTellWhichNodesAreMissing() {
    assertThat(rates(open(nodes + "/*/disk1", null))).isEqualTo(whole);
    assertThat(coverage(open(nodes + "/*/disk1", null))).startsWith("100%");
    String one = nodes + "/n1/disk1";
    assertThatThrownBy(() -> rates(open(one, null)))
        .hasMessageContainingAll("127.0.0.12", "127.0.0.13", "127.0.0.14");
    assertThatThrownBy(() -> table(one + "/" + RATES)).hasMessageContaining("127.0.0.12");
    assertThatThrownBy(() -> rates(open(one, null, Replicas.ONE)))
        .hasMessageContaining("127.0.0.12");
    assertThat(rates(open(one, null, Replicas.ANY)).get(0)).isBetween(1L, whole.get(0) - 1);
    assertThat(coverage(open(one, null, Replicas.ANY))).matches("\\d\\d(\\.\\d+)?%.*");
    assertThat(open(one, null).table("system", "local")).isNotNull();
  }

  @Test
  void aNodeMayHaveSeveralDataDirectories() throws IOException {
    Files.createDirectories(nodes.resolve("n2/disk2/clinic"));
    Files.move(nodes.resolve("n2/disk1/" + RATES), nodes.resolve("n2/disk2/" + RATES));
    assertThat(rates(open(nodes + "/*/disk*", null))).isEqualTo(whole);
    assertThatThrownBy(() -> rates(open(nodes + "/*/disk1", null)))
        .hasMessageContaining("127.0.0.12");
  }

  @Test
  void withoutSystemTablesAnEmptyOrMistypedNodeFolderIsStillRefused() throws IOException {
    for (int node = 1; node <= 4; node++) {
      Folders.delete(nodes.resolve("n" + node + "/disk1/system"));
    }
    assertThat(rates(open(nodes + "/*/disk1", null))).isEqualTo(whole);
    assertThat(coverage(open(nodes + "/*/disk1", null))).startsWith("not checked");
    assertThatThrownBy(() -> rates(open(nodes + "/{n1,n2,m3,n4}/disk1", null)))
        .hasMessageContaining("m3");
    Files.move(nodes.resolve("n3/disk1"), nodes.resolve("n3/dsik1"));
    assertThatThrownBy(() -> rates(open(nodes + "/*/disk1", null)))
        .hasMessageContaining(nodes + "/n3");
    assertThatThrownBy(() -> table(nodes + "/*/disk1/" + RATES))
        .hasMessageContaining(nodes + "/n3");
    Files.createDirectory(nodes.resolve("n3/disk1"));
    assertThatThrownBy(() -> rates(open(nodes + "/*/disk1", null)))
        .hasMessageContaining(nodes + "/n3/disk1");
    assertThat(rates(open(nodes + "/*/disk1", null, Replicas.ANY)).get(0)).isPositive();
  }

  @Test
  void aFolderThatIsNoNodeDoesNoHarmIfTheRingIsWhole() throws IOException {
    Files.createDirectory(nodes.resolve("logs"));
    assertThat(rates(open(nodes + "/*/disk1", null))).isEqualTo(whole);
  }

  @Test
  void snapshotsOfDifferentDaysAreRefused() throws IOException {
    for (int node = 1; node <= 4; node++) {
      Files.writeString(
          nodes.resolve("n" + node + "/disk1/" + RATES + "/manifest.json"),
          "{\"files\": [], \"created_at\": \"2027-01-0%dT02:00:00Z\"}"
              .formatted(node == 3 ? 5 : 2));
    }
    assertThatThrownBy(() -> rates(open(nodes + "/*/disk1", null)))
        .hasMessageContainingAll("127.0.0.13", "2027-01-05", "2027-01-02");
    for (int node = 1; node <= 4; node++) {
      Folders.delete(nodes.resolve("n" + node + "/disk1/system"));
    }
    assertThatThrownBy(() -> rates(open(nodes + "/*/disk1", null)))
        .hasMessageContainingAll("n3", "2027-01-05", "2027-01-02");
  }

  private static Table table(String path) {
    return Snapshots.table(List.of(path), HADOOP, null, null);
  }

  private static String coverage(ReadOnlyBackend backup) {
    return Snapshots.provenance(backup.table("clinic", "heartrate_v2")).coverage();
  }
}
