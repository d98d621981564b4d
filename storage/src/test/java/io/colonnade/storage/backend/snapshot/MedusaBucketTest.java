package io.colonnade.storage.backend.snapshot;

import static io.colonnade.storage.backend.snapshot.Backups.HADOOP;
import static io.colonnade.storage.backend.snapshot.Backups.countAndSum;
import static io.colonnade.storage.backend.snapshot.Backups.open;
import static io.colonnade.storage.backend.snapshot.Backups.rates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.FakeBucket;
import io.colonnade.storage.testing.Folders;
import io.colonnade.storage.testing.SampleBackups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bucket that Medusa wrote. The expected figures are the cluster's own, at consistency ALL. */
class MedusaBucketTest {
  private static final String RATES = "clinic/heartrate_v2-4df7ecc006a911f29ecb29dbbd7ad4ba";
  private static final List<Long> MONDAY = List.of(10_000L, 994_259L);
  private static final List<Long> TUESDAY = List.of(9_929L, 989_451L);
  private static final ObjectMapper JSON = new ObjectMapper();

  private static Path bucket;

  @BeforeAll
  static void unpack() {
    bucket = SampleBackups.medusa();
  }

  @ParameterizedTest
  @CsvSource({
    "monday, 10000, 994259, 20, 780, 30, 525",
    "tuesday, 9929, 989451, 21, 935, 20, 1410"
  })
  void eachBackupGivesWhatTheClusterHeld(
      String name, long readings, long rates, long owners, long ages, long counters, long visits) {
    ReadOnlyBackend backup = open(bucket, name);
    assertThat(backup.tables("clinic"))
        .containsExactly("heartrate_v2", "invoices", "owners", "sessions", "visit_counts");
    assertThat(rates(backup)).containsExactly(readings, rates);
    assertThat(countAndSum(backup.table("clinic", "owners"), "age")).containsExactly(owners, ages);
    assertThat(countAndSum(backup.table("clinic", "visit_counts"), "visits"))
        .containsExactly(counters, visits);
    assertThat(Backups.rows(backup.table("clinic", "sessions"))).hasSize(12);
    assertThat(Backups.rows(backup.table("clinic", "invoices"))).isEmpty();
  }

  @Test
  void aTableHasItsIdItsDroppedColumnsAndTheBackupsTime() {
    Table owners = open(bucket, "monday").table("clinic", "owners");
    assertThat(owners.id()).isEqualTo(UUID.fromString("4f69cc40-06a9-11f2-9ecb-29dbbd7ad4ba"));
    assertThat(owners.pin().ttlInstant()).isEqualTo(Instant.ofEpochSecond(1798893553));
    assertThat(open(bucket, "tuesday").table("clinic", "owners").schema().dropped())
        .extracting(drop -> drop.column().name())
        .containsExactly("fax");
    assertThat(open(bucket, "monday").keyspace("clinic")).containsEntry("dc1", "2");
    assertThat(open(bucket, "monday").table("clinic", "nothing")).isNull();
  }

  @Test
  void anIncompleteBackupIsRefusedUnlessFewerReplicasAreAskedFor() {
    assertThatThrownBy(() -> rates(open(bucket, "thursday")))
        .hasMessageContaining("127.0.0.14")
        .hasMessageContaining("replicas");
    assertThatThrownBy(() -> rates(open(bucket, "latest", Replicas.ANY)))
        .hasMessageContainingAll("thursday", "incomplete", "127.0.0.14", "wednesday");
    assertThat(rates(open(bucket, "thursday", Replicas.ONE)).get(0)).isPositive();
    assertThat(open(bucket, null).backups())
        .extracting(listed -> listed.name() + " " + listed.nodes() + " " + listed.missing())
        .containsExactly(
            "monday 4 []", "tuesday 4 []", "wednesday 4 []", "thursday 3 [127.0.0.14]");
  }

  @Test
  void aWrongPathOrNameIsRefusedWithTheBackups() {
    String all = "monday, tuesday, wednesday, thursday";
    assertThatThrownBy(() -> open(bucket, null).keyspaces()).hasMessageContaining(all);
    assertThatThrownBy(() -> open(bucket, "Monday").keyspaces()).hasMessageContaining(all);
    assertThatThrownBy(() -> Snapshots.table(List.of(bucket.toString()), HADOOP, null, "monday"))
        .hasMessageContaining("keyspace and table");
    assertThatThrownBy(() -> open(bucket.getParent(), "monday").keyspaces())
        .hasMessageContaining("Give the path " + bucket);
    for (String shared : List.of("/127.0.0.11/data", "/*/data", "/*/data/" + RATES)) {
      assertThatThrownBy(() -> open(bucket + shared, null).keyspaces(), shared)
          .hasMessageContainingAll("many Medusa backups", "monday", "thursday");
    }
    assertThatThrownBy(
            () -> Snapshots.table(List.of(bucket + "/*/data/" + RATES), HADOOP, null, null))
        .hasMessageContaining("many Medusa backups");
  }

  @Test
  void aMovedBucketIsReadAndLatestIsItsNewestBackup() throws IOException {
    Path moved = Files.move(SampleBackups.medusa(), Folders.temporary().resolve("else where"));
    Folders.delete(moved.resolve("index/backup_index/thursday"));
    ReadOnlyBackend full = open(moved, "latest");
    assertThat(full.backupName()).isEqualTo("wednesday");
    assertThat(rates(open(moved, "tuesday"))).isEqualTo(TUESDAY);
    // A full backup is also a set of plain data directories, and needs none of the shared files.
    List<Long> plain = rates(open(bucket + "/127*/wednesday/data", null));
    Folders.delete(moved.resolve("127.0.0.11/data"));
    assertThat(rates(full)).isEqualTo(plain);
  }

  @Test
  void aFileThatIsMissingOrWasOverwrittenIsNamed() throws IOException {
    Path copy = SampleBackups.medusa();
    Path folder = copy.resolve("127.0.0.12/data/" + RATES);
    Files.write(folder.resolve("nb-1-big-Summary.db"), new byte[3], StandardOpenOption.APPEND);
    assertThat(rates(open(copy, "monday"))).isEqualTo(MONDAY);
    Path data = folder.resolve("nb-1-big-Data.db");
    Files.write(data, new byte[3], StandardOpenOption.APPEND);
    assertThatThrownBy(() -> rates(open(copy, "monday")))
        .hasMessageContainingAll(data.toString(), "overwritten");
    Files.delete(data);
    assertThatThrownBy(() -> rates(open(copy, "monday")))
        .hasMessageContaining(data + " is missing");
    Path manifest =
        Files.writeString(copy.resolve("index/backup_index/monday/manifest_127.0.0.11.json"), "[{");
    assertThatThrownBy(() -> rates(open(copy, "monday"))).hasMessageContaining(manifest.toString());
  }

  @Test
  void withoutSystemTablesTheCqlDefinesATableAndEveryNodeIsNeeded() throws IOException {
    Path copy = SampleBackups.medusa();
    for (Path manifest : indexFiles(copy, "manifest_")) {
      ArrayNode kept = JSON.createArrayNode();
      JSON.readTree(manifest.toFile())
          .forEach(
              section -> {
                if (section.get("keyspace").asText().equals("clinic")) {
                  kept.add(section);
                }
              });
      JSON.writeValue(manifest.toFile(), kept);
    }
    assertThat(rates(open(copy, "monday"))).isEqualTo(MONDAY);
    assertThatThrownBy(() -> rates(open(copy, "thursday"))).hasMessageContaining("127.0.0.14");
  }

  @Test
  void oldTokenMapsWithoutRacksStillTellWhichNodesAreMissing() throws IOException {
    Path copy = SampleBackups.medusa();
    for (Path map : indexFiles(copy, "tokenmap_")) {
      ObjectNode hosts = (ObjectNode) JSON.readTree(map.toFile());
      hosts.forEach(host -> ((ObjectNode) host).remove(List.of("dc", "rack")));
      JSON.writeValue(map.toFile(), hosts);
    }
    assertThat(rates(open(copy, "tuesday"))).isEqualTo(TUESDAY);
    assertThatThrownBy(() -> rates(open(copy, "thursday"))).hasMessageContaining("127.0.0.14");
  }

  @Test
  void aSecondDataCentreHasATokenMapOfItsOwn() throws IOException {
    Path copy = SampleBackups.medusa();
    Path index = copy.resolve("index/backup_index/monday");
    Files.writeString(
        index.resolve("tokenmap_far_1.json"),
        """
        {"far_1": {"tokens": [1], "dc": "dc2", "rack": "r"}, "far_2": {"tokens": [2], "dc": "dc2", "rack": "r"}}""");
    Files.writeString(index.resolve("manifest_far_1.json"), "[]");
    Files.createFile(index.resolve("started_far_1_1798893560.timestamp"));
    Files.createFile(index.resolve("finished_far_1_1798893590.timestamp"));
    assertThat(open(copy, null).backups().get(0).missing()).containsExactly("far_2");
    assertThat(rates(open(copy, "monday"))).isEqualTo(MONDAY);
  }

  @Test
  void nodesThatWereSavedDaysApartAreRefusedWithTheirTimes() throws IOException {
    Path copy = SampleBackups.medusa();
    Path index = copy.resolve("index/backup_index/monday");
    Files.move(
        index.resolve("started_127.0.0.14_1798893563.timestamp"),
        index.resolve("started_127.0.0.14_1799093563.timestamp"));
    assertThatThrownBy(() -> rates(open(copy, "monday")))
        .hasMessageContainingAll("127.0.0.14", "2027-01-04", "2027-01-02");
  }

  @Test
  void describingTheFilesTakesOneListingForEachNode() {
    Configuration remote = new Configuration(HADOOP);
    FakeBucket.settings(bucket).forEach(remote::set);
    SnapshotOptions monday = new SnapshotOptions("monday", null, Replicas.QUORUM);
    FakeBucket.takeRequests();
    Table table =
        Snapshots.open("fake://bucket/", new FileTree(remote), monday)
            .table("clinic", "heartrate_v2");
    assertThat(FakeBucket.takeRequests())
        .filteredOn(request -> request.contains(RATES))
        .hasSize(4)
        .allMatch(request -> request.startsWith("list "));
    assertThat(countAndSum(table, "heart_rate")).isEqualTo(MONDAY);
    Snapshots.open("fake://bucket/", new FileTree(remote), monday).tables("clinic");
    assertThat(FakeBucket.takeRequests()).noneMatch(request -> request.contains("manifest_"));
  }

  private static List<Path> indexFiles(Path root, String prefix) throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve("index/backup_index"))) {
      return files.filter(file -> file.getFileName().toString().startsWith(prefix)).toList();
    }
  }
}
