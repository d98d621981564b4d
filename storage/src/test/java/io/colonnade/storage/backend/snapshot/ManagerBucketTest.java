package io.colonnade.storage.backend.snapshot;

import static io.colonnade.storage.backend.snapshot.Backups.open;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Simulated buckets: Cassandra's SSTables, laid out as Scylla Manager's source lays them out. */
class ManagerBucketTest {
  private static final String FIRST = "sm_20260101020000UTC";
  private static final String SECOND = "sm_20260102020000UTC";
  private static final String THIRD = "sm_20260103020000UTC";
  private static final String ID = "0123456789abcdef0123456789abcdef";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Three SSTables of the same name, which hold one, two and three rows. */
  private static final List<Path> NIGHTS = new ArrayList<>();

  @TempDir Path root;
  private String cluster = "c";
  private String replicationType = "vnodes";
  private int replicas = 1;

  @BeforeAll
  static void writeSSTables() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("managed");
    for (int night = 1; night <= 3; night++) {
      node.execute("CREATE TABLE managed.t%d (k int PRIMARY KEY, v int)".formatted(night));
      for (int key = 0; key < night; key++) {
        node.execute("INSERT INTO managed.t%d (k, v) VALUES (?, ?)".formatted(night), key, night);
      }
      NIGHTS.add(node.snapshot("managed", "t" + night));
    }
  }

  @Test
  void eachBackupReadsItsOwnVersionOfAnOverwrittenFile() throws IOException {
    save("a", FIRST, 1, "");
    save("a", SECOND, 2, "");
    save("a", THIRD, 3, "");
    assertThat(rows(FIRST)).containsExactly(List.of("0", "1"));
    assertThat(rows(SECOND)).containsExactlyInAnyOrder(List.of("0", "2"), List.of("1", "2"));
    assertThat(rows("latest")).hasSize(3);
    Table table = open(root, FIRST).table("ks", "t");
    assertThat(table.pin().ttlInstant()).isEqualTo(Instant.parse("2026-01-01T02:00:00Z"));
    assertThat(table.id()).hasToString("01234567-89ab-cdef-0123-456789abcdef");
    assertThat(Snapshots.provenance(table).coverage()).isEqualTo("not checked");
    assertThatThrownBy(() -> open(root, null).keyspaces())
        .hasMessageContainingAll(FIRST, SECOND, THIRD);
    assertThatThrownBy(() -> open(files("a"), null).keyspaces())
        .hasMessageContainingAll("many Scylla Manager backups", FIRST);
    assertThatThrownBy(() -> open(root.resolve("backup"), FIRST).keyspaces())
        .hasMessageContaining("Give the path " + root);

    Files.delete(files("a").resolve("nb-1-big-Data.db." + SECOND));
    assertThatThrownBy(() -> rows(FIRST)).hasMessageContaining("damaged or was overwritten");
    Files.delete(files("a").resolve("nb-1-big-Data.db"));
    assertThatThrownBy(() -> rows(THIRD)).hasMessageContaining("nb-1-big-Data.db is missing");
  }

  @Test
  void theSchemaMayBeJsonOrAnArchiveOfScripts() throws IOException {
    save("a", FIRST, 1, "");
    save("a", SECOND, 2, "");
    for (String tag : List.of(FIRST, SECOND)) {
      ReadOnlyBackend backup = open(root, tag);
      assertThat(backup.table("ks", "t").schema().columns().get(0).name()).isEqualTo("k");
      assertThat(backup.keyspace("ks")).containsEntry("dc1", "1");
    }
  }

  @Test
  void aNodeThatDidNotFinishOrWasSkippedIsMissing() throws IOException {
    replicas = 2;
    for (String tag : List.of(FIRST, SECOND, THIRD)) {
      save("a", tag, 3, "");
    }
    save("b", FIRST, 3, "");
    save("b", THIRD, 3, ".tmp");
    assertThat(rows(FIRST)).hasSize(3);
    assertThatThrownBy(() -> rows(SECOND)).hasMessageContaining("lacks the node b");
    assertThatThrownBy(() -> rows(THIRD)).hasMessageContaining("lacks the node b");
    assertThatThrownBy(() -> rows("latest"))
        .hasMessageContainingAll("incomplete", "b did not finish");
    assertThat(Backups.rows(open(root, THIRD, Replicas.ONE).table("ks", "t"))).hasSize(3);
    // A retention hold keeps the temporary manifest beside the finished one.
    save("b", THIRD, 3, "");
    assertThat(rows("latest")).hasSize(3);
  }

  @Test
  void tokensDecideWhichRowsCountUnlessTheTableHasTablets() throws IOException {
    // Node a owns only the token 1, so with vnodes its three rows are leftovers.
    save("a", FIRST, 3, "");
    save("b", FIRST, 1, "");
    assertThat(rows(FIRST)).containsExactly(List.of("0", "1"));
    replicationType = "tablets";
    save("a", SECOND, 3, "");
    save("b", SECOND, 1, "");
    assertThat(rows(SECOND)).hasSize(3);
  }

  @Test
  void backupsOfSeveralClustersAreNamedWithTheirCluster() throws IOException {
    save("a", FIRST, 1, "");
    cluster = "d";
    save("a", FIRST, 2, "");
    save("a", SECOND, 3, "");
    assertThatThrownBy(() -> rows(FIRST)).hasMessageContainingAll("c/" + FIRST, "d/" + FIRST);
    assertThatThrownBy(() -> rows("latest")).hasMessageContaining("several clusters");
    assertThat(rows("c/latest")).hasSize(1);
    assertThat(rows("d/" + FIRST)).hasSize(2);
    assertThat(rows(SECOND)).hasSize(3);
  }

  /** The property is the folder pkg/downloader/testdata of a checkout of Scylla Manager. */
  @Test
  @Tag("slow")
  @EnabledIfSystemProperty(named = "colonnade.scyllaManager", matches = ".+")
  void theBackupsInScyllaManagersOwnTestDataAreRead() {
    String bucket = System.getProperty("colonnade.scyllaManager");
    List<ReadOnlyBackend.Listed> backups = open(bucket, null).backups();
    assertThat(backups)
        .extracting(ReadOnlyBackend.Listed::nodes)
        .containsExactly(1, 1, 1, 1, 1, 3, 6);
    for (ReadOnlyBackend.Listed listed : backups.subList(0, 5)) {
      ReadOnlyBackend backup = open(bucket, listed.name(), Replicas.ANY);
      for (String keyspace : backup.keyspaces()) {
        backup.tables(keyspace).forEach(table -> Backups.rows(backup.table(keyspace, table)));
      }
      Table roles = backup.table("system_auth", "roles");
      assertThat(roles.schema().columns().get(0).name()).isEqualTo("role");
      assertThat(Backups.rows(roles)).extracting(row -> row.get(0)).contains("cassandra");
      // Only one node of this cluster's three is in the data.
      assertThatThrownBy(() -> open(bucket, listed.name()).table("system_auth", "roles"))
          .hasMessageContaining("fewer nodes");
    }
    assertThatThrownBy(() -> open(bucket, backups.get(6).name()).table("system_auth", "roles"))
        .hasMessageContaining("is missing");
  }

  private List<List<String>> rows(String tag) {
    return Backups.rows(open(root, tag).table("ks", "t"));
  }

  private Path files(String node) {
    return root.resolve(
        "backup/sst/cluster/%s/dc/dc1/node/%s/keyspace/ks/table/t/%s".formatted(cluster, node, ID));
  }

  /** Uploads a night's SSTable. A different file of the same name is kept under this tag. */
  private void save(String node, String tag, int night, String manifestSuffix) throws IOException {
    List<String> names = new ArrayList<>();
    long size = 0;
    Path folder = Files.createDirectories(files(node));
    try (Stream<Path> all = Files.list(NIGHTS.get(night - 1))) {
      for (Path file : all.filter(any -> any.toString().contains("-big-")).toList()) {
        String name = file.getFileName().toString().replaceFirst("-\\w+-big-", "-1-big-");
        Path target = folder.resolve(name);
        if (Files.exists(target) && Files.mismatch(file, target) >= 0) {
          Files.move(target, folder.resolve(name + "." + tag));
        }
        if (!Files.exists(target)) {
          Folders.copy(file, target);
        }
        names.add(name);
        size += Files.size(file);
      }
    }
    Map<String, Object> manifest =
        new HashMap<>(Map.of("version", "v2", "rack", "r", "schema", saveSchema(tag)));
    manifest.put("tokens", List.of(node.equals("a") ? 1 : -1));
    manifest.put(
        "index",
        List.of(
            Map.of(
                "keyspace",
                "ks",
                "table",
                "t",
                "version",
                ID,
                "files",
                names,
                "size",
                size,
                "replication_type",
                replicationType)));
    String name =
        "backup/meta/cluster/%s/dc/dc1/node/%s/task_1_tag_%s_manifest.json.gz%s"
            .formatted(cluster, node, tag, manifestSuffix);
    try (OutputStream out = gzip(name)) {
      JSON.writeValue(out, manifest);
    }
  }

  /** The first backup has its schema in the older form. */
  private String saveSchema(String tag) throws IOException {
    List<String> statements =
        List.of(
            "CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'dc1': '%d'};"
                .formatted(replicas),
            "CREATE TABLE ks.t (k int, v int, PRIMARY KEY (k));");
    String name =
        "backup/schema/cluster/%s/task_1_tag_%s_schema%s"
            .formatted(cluster, tag, tag.equals(FIRST) ? ".tar.gz" : "_with_internals.json.gz");
    try (OutputStream out = gzip(name)) {
      if (tag.equals(FIRST)) {
        byte[] script = String.join("\n", statements).getBytes(UTF_8);
        TarArchiveEntry entry = new TarArchiveEntry("ks.cql");
        entry.setSize(script.length);
        TarArchiveOutputStream archive = new TarArchiveOutputStream(out);
        archive.putArchiveEntry(entry);
        archive.write(script);
        archive.closeArchiveEntry();
        archive.finish();
      } else {
        JSON.writeValue(
            out,
            statements.stream().map(cql -> Map.of("keyspace", "ks", "cql_stmt", cql)).toList());
      }
    }
    return name;
  }

  private OutputStream gzip(String name) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return new GZIPOutputStream(Files.newOutputStream(file));
  }
}
