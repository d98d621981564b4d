package io.colonnade.storage.backend.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Layouts made from three snapshots of one table, which hold the rows 1, 2 and 3 in one file each.
 */
class SnapshotsTest {
  private static final Configuration HADOOP = new Configuration();
  private static final String CQL = "k int PRIMARY KEY, v text";
  private static final String FOLDER = "t-0123456789abcdef0123456789abcdef";
  private static final List<Path> SNAPSHOTS = new ArrayList<>();
  private static Instant started;

  @TempDir Path root;

  @BeforeAll
  static void write() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("layouts");
    node.execute("CREATE TABLE layouts.t (" + CQL + ") WITH compression = {'enabled': false}");
    started = Instant.now().minusSeconds(1);
    for (int row = 1; row <= 3; row++) {
      node.execute("TRUNCATE layouts.t");
      node.execute("INSERT INTO layouts.t (k, v) VALUES (?, 'v')", row);
      SNAPSHOTS.add(node.snapshot("layouts", "t"));
    }
  }

  @Test
  void aSnapshotKnowsItsSchemaAndTime() {
    Table table = open(SNAPSHOTS.get(1), SNAPSHOTS.get(0));
    assertThat(table.schema().qualifiedName()).isEqualTo("layouts.t");
    assertThat(keys(table)).containsExactly("1", "2");
    assertThat(table.pin().ttlInstant())
        .isEqualTo(open(SNAPSHOTS.get(0)).pin().ttlInstant())
        .isBetween(started, open(SNAPSHOTS.get(1)).pin().ttlInstant());
    assertThatThrownBy(table::truncate).hasMessageContaining("only ever read");
  }

  @Test
  void aTableKeepsTheServersIdWhereverItIsCopied() throws IOException {
    CassandraNode node = CassandraNode.shared();
    UUID id =
        node.execute("SELECT id FROM system_schema.tables WHERE keyspace_name = 'layouts'")
            .one()
            .getUuid(0);
    Path moved = Folders.copy(SNAPSHOTS.get(0), root.resolve("moved"));

    assertThat(open(node.tableDirectory("layouts", "t")).id()).isEqualTo(id);
    assertThat(open(moved).id()).isEqualTo(id);
    assertThat(Snapshots.table(List.of(moved.toString()), HADOOP, CQL, null).id()).isEqualTo(id);
    Files.delete(moved.resolve("schema.cql"));
    assertThat(open(moved).id()).isNull();
  }

  @Test
  void replicasWithEqualFileNamesMergeOnce() throws IOException {
    for (int node = 1; node <= 3; node++) {
      Path folder = root.resolve("node" + node + "/ks/" + FOLDER);
      copy(1, folder, "nb-1-big-");
      copy(node, folder, "nb-3gfe_0z6h_1gq5c22jbtjif9dodd-big-");
    }
    Table table = open(root.resolve("node*/ks/t-*"), root.resolve("node1/ks/" + FOLDER));
    assertThat(keys(table)).containsExactly("1", "2", "3");
    assertThat(table.schema().columns()).extracting(Column::name).containsExactly("key", "v");
    Instant before = TableSnapshot.now();
    assertThat(table.pin().ttlInstant()).isAfterOrEqualTo(before);
    assertThat(keys(DataDirectory.open(root + "/node*", HADOOP, null, null).table("ks", "t")))
        .containsExactly("1", "2", "3");
  }

  @Test
  void otherDataInALiveFolderIsLeftOut() throws IOException {
    copy(1, root, "nb-1-big-");
    for (String folder : List.of("snapshots/old", "backups", ".t_v_idx", "upload", "staging")) {
      copy(2, root.resolve(folder), "nb-2-big-");
    }
    copy(3, root, "me-3-big-");
    Files.move(root.resolve("me-3-big-TOC.txt"), root.resolve("me-3-big-TOC.txt.tmp"));
    copy(3, root, "me-4-big-");
    Files.writeString(
        Files.createDirectory(root.resolve("pending_delete")).resolve("sstables-4-4.log"),
        "me-4-big-TOC.txt\n");
    Files.writeString(root.resolve("nb-1-big-SAI+aa+GroupComplete.db"), "");
    Files.writeString(root.resolve("._nb-1-big-Data.db"), "");
    assertThat(keys(open(root))).containsExactly("1");
    assertThat(keys(Snapshots.table(List.of(root.toString()), HADOOP, null, "old")))
        .containsExactly("2");
    assertThatThrownBy(() -> Snapshots.table(List.of(root.toString()), HADOOP, null, "../backups"))
        .hasMessageContaining("it has [old]");
  }

  @Test
  void whatScyllaDbSetsAsideButStillServesIsRead() throws IOException {
    List<String> folders = List.of("staging", "quarantine", "upload");
    for (int row = 1; row <= 3; row++) {
      Path folder = root.resolve(folders.get(row - 1));
      copy(row, folder, "nb-1-big-");
      Files.createFile(folder.resolve("nb-1-big-Scylla.db"));
    }

    assertThat(keys(open(root))).containsExactly("1", "2");
  }

  @Test
  void aRowPastTheLimitIsRefusedBeforeItIsRead() throws IOException {
    copy(1, root, "nb-1-big-");
    Files.delete(root.resolve("nb-1-big-CRC.db"));
    Files.delete(root.resolve("nb-1-big-Digest.crc32"));
    try (RandomAccessFile data =
        new RandomAccessFile(root.resolve("nb-1-big-Data.db").toFile(), "rw")) {
      // After the key, the deletion and the row's flags comes its size. The file stays sparse.
      data.seek(2 + 4 + 12 + 1);
      data.write(0xF0);
      data.writeInt(1 << 30);
      data.setLength((1 << 30) + 100);
    }

    assertThatThrownBy(() -> keys(open(root)))
        .hasMessageContainingAll("nb-1-big-Data.db", "the limit is " + (1 << 30));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "nb_", "bti-da_"})
  void aTransactionLogDecidesWhichFilesCount(String version) throws Exception {
    for (int row = 1; row <= 3; row++) {
      copy(row, root, "nb-" + row + "-big-");
    }
    Path log = root.resolve(version + "txn_compaction_55be0a10-2c1e-11ef-9a4b-0123456789ab.log");
    String begun = logLine("ADD", "/data/nb-3-big-") + logLine("REMOVE", "/data/nb-1-big-");
    String commit = logLine("COMMIT", "");
    Table table = open(root);
    for (String unfinished :
        List.of(begun, begun + logLine("ABORT", ""), begun + commit.substring(0, 9))) {
      Files.writeString(log, unfinished);
      assertThat(keys(table)).containsExactly("1", "2");
    }
    Files.writeString(log, begun + commit);
    Files.delete(root.resolve("nb-1-big-Data.db"));
    assertThat(keys(table)).containsExactly("2", "3");
    Files.writeString(log, begun.replace("nb-1", "nb-2") + commit);
    assertThatThrownBy(() -> open(root)).hasMessageContaining(log + " is damaged at line 2");
  }

  @Test
  void aMissingFileIsAnError() throws IOException {
    copy(1, root, "nb-1-big-");
    copy(2, root, "nb-2-big-");
    Files.writeString(
        root.resolve("manifest.json"),
        "{\"files\": [\"nb-1-big-Data.db\", \".idx/nb-5-big-Data.db\", \"nb-7-big-Data.db\"]}");
    assertThatThrownBy(() -> open(root))
        .hasMessageContainingAll("nb-7-big-Data.db is missing", "several data directories");
    copy(3, root.resolve("disk2"), "nb-7-big-");
    assertThat(keys(open(root, root.resolve("disk2")))).containsExactly("1", "2", "3");
    Files.writeString(root.resolve("manifest.json"), "{\"files\": [\"nb-1");
    assertThatThrownBy(() -> open(root)).hasMessageContaining("manifest.json is damaged");
    Files.delete(root.resolve("manifest.json"));
    TableSnapshot pinned = open(root).pin();
    Files.delete(root.resolve("nb-2-big-Data.db"));
    assertThatThrownBy(() -> TextRows.of(pinned)).hasMessageContaining("nb-2-big-Data.db");
    assertThatThrownBy(() -> open(root)).hasMessageContaining("nb-2-big-Data.db is missing");
    assertThat(keys(open(root.resolve("nb-1-big-Data.db")))).containsExactly("1");
  }

  @Test
  void aDiskThatHoldsNothingNeedsNoSnapshotButANodeWithFilesDoes() throws IOException {
    copy(1, root.resolve("disk1/ks/" + FOLDER + "/snapshots/night"), "nb-1-big-");
    Files.createDirectories(root.resolve("disk2/ks/" + FOLDER + "/backups"));
    DataDirectory disks = DataDirectory.open(root + "/disk*", HADOOP, "night", null);
    assertThat(keys(disks.table("ks", "t"))).containsExactly("1");

    copy(2, root.resolve("disk2/ks/" + FOLDER), "nb-2-big-");
    assertThatThrownBy(
            () -> DataDirectory.open(root + "/disk*", HADOOP, "night", null).table("ks", "t"))
        .hasMessageContainingAll("disk2", "has no snapshot 'night'");
  }

  @Test
  void aScriptDefinesTheTablesOfADirectoryThatItNames() throws IOException {
    copy(1, root.resolve("ks/" + FOLDER), "nb-1-big-");
    copy(2, root.resolve("ks/other" + FOLDER), "nb-1-big-");
    DataDirectory directory =
        DataDirectory.open(
            root.toString(), HADOOP, null, "\uFEFFCREATE\u00A0TABLE ks.t (" + CQL + ");\r\n");

    assertThat(directory.table("ks", "t").schema().columns())
        .extracting(Column::name)
        .containsExactly("k", "v");
    assertThat(directory.table("ks", "othert").schema().columns())
        .extracting(Column::name)
        .containsExactly("key", "v");
  }

  @Test
  void aFileOfAnUnknownVersionIsNeverSkipped() throws IOException {
    copy(1, root, "nb-1-big-");
    Files.writeString(root.resolve("ks-t-ka-1-Data.db"), "");
    assertThatThrownBy(() -> open(root)).hasMessageContaining("ks-t-ka-1-Data.db");
  }

  @Test
  void aFileReplacedInPlaceIsReadAnew() throws IOException {
    Table table = null;
    for (int row = 1; row <= 3; row++) {
      for (Path file : copy(row, root, "nb-1-big-")) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
      }
      table = table == null ? open(root) : table;
      assertThat(keys(table)).containsExactly("" + row);
    }
  }

  @Test
  void aWrongPathIsNoEmptyTable() throws IOException {
    copy(1, root.resolve("ks/" + FOLDER + "/snapshots/night"), "nb-1-big-");
    assertThatThrownBy(() -> open(root.resolve("nowhere*")))
        .hasMessageContaining("no folder or Data.db file at");
    assertThatThrownBy(() -> Snapshots.table(List.of(root + "/ks"), HADOOP, CQL, null))
        .hasMessageContaining("only folders");
    assertThatThrownBy(() -> Snapshots.table(List.of(root + "/ks/" + FOLDER), HADOOP, CQL, null))
        .hasMessageContaining("one of [night]");
    assertThatThrownBy(() -> open(Files.createDirectory(root.resolve("empty"))))
        .hasMessageContaining("holds no SSTables");
  }

  @Test
  void aStoresOwnFilesAreNoSnapshot() throws IOException {
    Path files = root.resolve("_data/write");
    copy(1, files, "nb-1-big-");
    assertThat(keys(open(files))).containsExactly("1");

    Files.createDirectory(root.resolve("_manifest"));
    for (Path path : List.of(files, files.resolve("nb-1-big-Data.db"), root.resolve("*/w*"))) {
      assertThatThrownBy(() -> open(path)).hasMessageContaining("load " + root + " instead");
    }
  }

  @Test
  void theOptionCqlKeepsTheMasksOfTheScript() throws IOException {
    copy(1, root, "nb-1-big-");
    Files.writeString(
        root.resolve("schema.cql"),
        "CREATE TABLE t (id int MASKED WITH DEFAULT PRIMARY KEY, v text MASKED WITH DEFAULT)");

    assertThat(Snapshots.table(List.of(root.toString()), HADOOP, CQL, null).schema().masks())
        .containsOnlyKeys("k", "v");
  }

  @Test
  void halfABackupIsNoEmptyTable() throws IOException {
    Path table = root.resolve("ks/" + FOLDER);
    copy(1, table.resolve("backups"), "nb-1-big-");
    assertThatThrownBy(() -> Snapshots.table(List.of(table.toString()), HADOOP, CQL, null))
        .hasMessageContaining("only incremental backups");
    Files.createDirectories(table.resolve("snapshots/night"));
    assertThatThrownBy(() -> Snapshots.table(List.of(table.toString()), HADOOP, CQL, "night"))
        .hasMessageContaining("not a finished snapshot");
  }

  @Test
  void aGlobNeitherMergesNightsNorPassesOverANode() throws IOException {
    Path first = root.resolve("node1/ks/" + FOLDER + "/snapshots");
    copy(1, first.resolve("monday"), "nb-1-big-");
    copy(2, first.resolve("tuesday"), "nb-2-big-");
    copy(3, root.resolve("node2/ks/" + FOLDER + "/snapshots/monday"), "nb-1-big-");
    Files.createDirectories(root.resolve("node2-disk2/ks/" + FOLDER));
    Path all = root.resolve("*/ks/t-*/snapshots");

    assertThat(keys(open(all.resolve("monday")))).containsExactly("1", "3");
    assertThatThrownBy(() -> open(all.resolve("tuesday")))
        .hasMessageContainingAll("node2", "has no snapshot 'tuesday'; it has [monday]");
    assertThatThrownBy(() -> open(all.resolve("*")))
        .hasMessageContaining("matches the snapshots [monday, tuesday]");
    assertThat(keys(open(first.resolve("monday"), first.resolve("tuesday"))))
        .containsExactly("1", "2");
  }

  @Test
  void aLaterQueryFindsTheFoldersAnew() throws IOException {
    copy(1, root.resolve("node1/ks/" + FOLDER), "nb-1-big-");
    Table byGlob = open(root.resolve("*/ks/t-*"));
    Table byName = DataDirectory.open(root + "/*", HADOOP, null, null).table("ks", "t");
    copy(2, root.resolve("node2/ks/" + FOLDER), "nb-1-big-");

    assertThat(keys(byGlob)).containsExactly("1", "2");
    assertThat(keys(byName)).containsExactly("1", "2");

    Folders.delete(root.resolve("node1/ks"));
    Folders.delete(root.resolve("node2/ks"));
    assertThatThrownBy(byGlob::pin).hasMessageContaining("no folder");
    assertThatThrownBy(byName::pin).hasMessageContaining("changed since it was loaded");
  }

  @Test
  void namesakesAreNeverMerged() throws IOException {
    copy(1, root.resolve("ks/" + FOLDER), "nb-1-big-");
    Path dropped = root.resolve("ks/" + FOLDER.replace('0', 'f'));
    copy(2, dropped.resolve("snapshots/dropped-1"), "nb-1-big-");
    assertThat(keys(open(root.resolve("ks/t-*")))).containsExactly("1");
    copy(2, dropped, "nb-1-big-");
    assertThatThrownBy(() -> open(root.resolve("ks/t-*")))
        .hasMessageContaining("different tables that had the name t");
  }

  @Test
  void theLatestOfSeveralScriptsIsUsedAndConflictsAreRefused() throws IOException {
    copy(1, root.resolve("a"), "nb-1-big-");
    copy(2, root.resolve("b"), "nb-1-big-");
    Files.writeString(root.resolve("a/schema.cql"), CQL);
    Files.writeString(root.resolve("b/schema.cql"), CQL + ", added int");
    assertThat(open(root.resolve("*")).schema().columns()).hasSize(3);
    String typed = "CREATE TYPE u (a int%s); " + CQL + ", added frozen<u>";
    Files.writeString(root.resolve("a/schema.cql"), typed.formatted(", b int"));
    Files.writeString(root.resolve("b/schema.cql"), typed.formatted(""));
    assertThat(open(root.resolve("*")).schema().column("added").type().parts()).hasSize(2);
    Files.writeString(root.resolve("a/schema.cql"), CQL + ", other int");
    assertThatThrownBy(() -> open(root.resolve("*")))
        .hasMessageContaining("define different tables");
    Files.writeString(root.resolve("a/schema.cql"), "CREATE TABLE t (");
    assertThatThrownBy(() -> open(root.resolve("*")))
        .hasMessageContainingAll("a/schema.cql", "line 1");
    assertThat(keys(Snapshots.table(List.of(root + "/*"), HADOOP, CQL, null)))
        .containsExactly("1", "2");
  }

  @Test
  void oddCharactersInAPathStayAPath() throws IOException {
    Path folder = root.resolve("night [1] 12:00 %41 #?");
    copy(1, folder, "nb-1-big-");
    assertThat(keys(open(folder))).containsExactly("1");
  }

  @Test
  void anyHadoopFileSystemServes() throws IOException {
    copy(1, root, "nb-1-big-");
    copy(2, root, "nb-2-big-");
    Configuration mounted = new Configuration();
    mounted.set("fs.viewfs.mounttable.backups.link./t", root.toUri().toString());
    mounted.setBoolean("fs.viewfs.impl.disable.cache", true);
    assertThat(keys(Snapshots.table(List.of("viewfs://backups/t"), mounted, null, null)))
        .containsExactly("1", "2");
  }

  private static Table open(Path... paths) {
    return Snapshots.table(Stream.of(paths).map(Path::toString).toList(), HADOOP, null, null);
  }

  private static List<String> keys(Table table) {
    return TextRows.of(table).stream().map(row -> row.get(0)).sorted().toList();
  }

  private static List<Path> copy(int row, Path folder, String prefix) throws IOException {
    List<Path> copies = new ArrayList<>();
    try (Stream<Path> files = Files.list(SNAPSHOTS.get(row - 1))) {
      for (Path file : files.filter(file -> file.toString().contains("-big-")).toList()) {
        Path target =
            Files.createDirectories(folder)
                .resolve(file.getFileName().toString().replaceFirst(".*-big-", prefix));
        copies.add(Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING));
      }
    }
    return copies;
  }

  /** A line as Cassandra's own class, which is not public, writes it. */
  private static String logLine(String kind, String path) throws ReflectiveOperationException {
    Class<?> record = Class.forName("org.apache.cassandra.db.lifecycle.LogRecord");
    Class<?> type = Class.forName(record.getName() + "$Type");
    Object constant =
        Stream.of(type.getEnumConstants())
            .filter(value -> value.toString().equals(kind))
            .findFirst()
            .orElseThrow();
    Constructor<?> constructor =
        record.getDeclaredConstructor(type, String.class, long.class, int.class);
    constructor.setAccessible(true);
    return constructor.newInstance(constant, path, 1_700_000_000_123L, 8) + "\n";
  }
}
