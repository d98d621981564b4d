package io.colonnade.storage.backend.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.CassandraVersion;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What ScyllaDB and Cassandra 3.0 write differently. Neither runs here, so a later Cassandra's
 * files are edited into their form; the expected rows are still that server's.
 */
class OtherWritersTest {
  private static final String MARSHAL = "org.apache.cassandra.db.marshal.";
  private static final String PLAIN = " compression = {'enabled': false}";

  /** The key's length, an int key and the partition's deletion. */
  private static final int FIRST_ROW = 2 + 4 + 12;

  @TempDir Path root;

  @Test
  void aLaterMarkerVoidsAShadowableDeletion() throws IOException {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("shadows");
    for (int marker : new int[] {19, 20, 21}) {
      checkShadowing(node, "t" + marker, marker);
    }
  }

  private void checkShadowing(CassandraNode node, String table, int marker) throws IOException {
    String name = "shadows." + table;
    node.execute(
        "CREATE TABLE " + name + " (k int, c int, a int, b int, PRIMARY KEY (k, c)) WITH" + PLAIN);
    node.execute("DELETE FROM " + name + " USING TIMESTAMP 20 WHERE k = 1 AND c = 2");
    Path deletion = node.snapshot("shadows", table);
    node.execute("TRUNCATE " + name);
    node.execute("UPDATE " + name + " USING TIMESTAMP 10 SET a = 3 WHERE k = 1 AND c = 2");
    node.execute("UPDATE " + name + " USING TIMESTAMP 30 SET b = 4 WHERE k = 1 AND c = 2");
    node.execute("INSERT INTO " + name + " (k, c) VALUES (1, 2) USING TIMESTAMP " + marker);
    Path cells = node.snapshot("shadows", table);
    Path cassandras = edit(deletion, "Data.db", data -> extend(data, 0, 0x02));
    Path scyllas = edit(deletion, "Data.db", data -> extend(data, 0x10, 0x80));

    node.importSSTables("shadows", table, cassandras, true);

    List<List<String>> expected = TextRows.of(node.execute("SELECT * FROM " + name));
    assertThat(expected).containsExactly(List.of("1", "2", marker > 20 ? "3" : "null", "4"));
    assertThat(TextRows.of(open(cells, cassandras))).isEqualTo(expected);
    assertThat(TextRows.of(open(scyllas, cells))).isEqualTo(expected);
  }

  @Test
  void userTypesThatAScriptLacksComeFromTheFiles() throws IOException {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("untyped");
    node.execute("CREATE TYPE untyped.spot (\"X\" int)");
    node.execute("CREATE TYPE untyped.stay (at frozen<spot>)");
    node.execute("CREATE TABLE untyped.t (k int PRIMARY KEY, a frozen<stay>, b spot)");
    node.execute("INSERT INTO untyped.t (k, a, b) VALUES (1, {at: {\"X\": 2}}, {\"X\": 3})");
    Path snapshot = node.snapshot("untyped", "t");

    Table table =
        open(edit(snapshot, "schema.cql", cql -> cql.substring(cql.indexOf("CREATE TABLE"))));

    assertThat(table.schema()).isEqualTo(open(snapshot).schema());
    assertThat(TextRows.of(table)).isEqualTo(TextRows.of(node.execute("SELECT * FROM untyped.t")));
  }

  @Tag("slow")
  @Test
  void headersOfOtherFormsGiveTheSameRows() throws IOException {
    try (CassandraNode node = CassandraNode.builder().version(CassandraVersion.V3_11).start()) {
      node.createKeyspace("old");
      checkCompactTableWithoutHiddenClustering(node);
      checkUserTypesNotMarkedAsFrozen(node);
    }
  }

  private void checkCompactTableWithoutHiddenClustering(CassandraNode node) throws IOException {
    node.execute("CREATE TABLE old.sparse (k int PRIMARY KEY, a int, b text) WITH COMPACT STORAGE");
    node.execute("INSERT INTO old.sparse (k, a, b) VALUES (1, 2, 'b')");
    String clustering = "\1(" + MARSHAL + "UTF8Type";
    Path folder =
        edit(
            node.snapshot("old", "sparse"),
            "Statistics.db",
            bytes -> bytes.replace(clustering, "\0"));
    List<List<String>> expected = TextRows.of(node.execute("SELECT * FROM old.sparse"));

    assertThat(TextRows.of(open(folder))).isEqualTo(expected);
    Files.delete(folder.resolve("schema.cql"));
    assertThat(open(folder).schema().layout()).isEqualTo(TableSchema.Layout.STATIC_COMPACT);
    assertThat(TextRows.of(open(folder))).isEqualTo(expected);
  }

  private void checkUserTypesNotMarkedAsFrozen(CassandraNode node) throws IOException {
    node.execute("CREATE TYPE old.u (x int)");
    node.execute("CREATE TABLE old.typed (k int PRIMARY KEY, a frozen<u>, b int, c frozen<u>)");
    node.execute("INSERT INTO old.typed (k, a, b, c) VALUES (1, {x: 2}, 3, {x: 4})");
    node.flush("old");
    node.execute("ALTER TABLE old.typed DROP a");
    // Blanks keep each name's length.
    String frozen = MARSHAL + "FrozenType(";
    String blanks = " ".repeat(frozen.length() + 1);
    Path folder =
        edit(
            node.snapshot("old", "typed"),
            "Statistics.db",
            bytes -> bytes.replace(frozen, blanks).replace("))", ")"));

    assertThat(TextRows.of(open(folder)))
        .isEqualTo(TextRows.of(node.execute("SELECT * FROM old.typed")));
  }

  /** Clears flags of the first row, and gives it extended ones. */
  private static String extend(String data, int cleared, int extended) {
    char flags = (char) ((data.charAt(FIRST_ROW) & ~cleared) | 0x80);
    return data.substring(0, FIRST_ROW) + flags + (char) extended + data.substring(FIRST_ROW + 1);
  }

  /** A copy of a snapshot without its checksums, in which one file is changed. */
  private Path edit(Path snapshot, String suffix, UnaryOperator<String> change) throws IOException {
    Path copy =
        Files.createTempDirectory(Files.createDirectories(root.resolve("keyspace")), "table");
    try (Stream<Path> files = Files.list(snapshot)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        String bytes = Files.readString(file, ISO_8859_1);
        if (name.endsWith(suffix)) {
          assertThat(change.apply(bytes)).isNotEqualTo(bytes);
          bytes = change.apply(bytes);
        }
        if (!name.matches(".*(CRC.db|Digest.crc32|TOC.txt)")) {
          Files.writeString(copy.resolve(name), bytes, ISO_8859_1);
        }
      }
    }
    return copy;
  }

  private static Table open(Path... folders) {
    return Snapshots.table(
        Stream.of(folders).map(Path::toString).toList(), new Configuration(), null, null);
  }
}
