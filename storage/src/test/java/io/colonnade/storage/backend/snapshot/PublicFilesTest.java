package io.colonnade.storage.backend.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** SSTables that other projects publish, whose row counts come from Cassandra's own reader. */
class PublicFilesTest {
  private static final Path ROOT =
      Path.of(System.getProperty("colonnade.root", ".."), "../shared/data/sstables").normalize();
  private static final Configuration HADOOP = new Configuration();

  @BeforeAll
  static void needsTheFiles() {
    assumeTrue(Files.isDirectory(ROOT));
  }

  @TestFactory
  Stream<DynamicTest> everyFolderGivesItsRows() throws IOException {
    return Files.readAllLines(ROOT.resolve("rows.tsv")).stream()
        .map(line -> line.split("\t", -1))
        .map(
            line ->
                DynamicTest.dynamicTest(
                    line[0], () -> assertRows(line[0], Integer.parseInt(line[1]))));
  }

  @Test
  void twoFilesMergeIntoOneRow() {
    for (String folder : List.of("two-files-nb", "two-files-oa")) {
      assertThat(TextRows.of(table(folder, null))).containsExactly(List.of("1", "10", "20"));
    }
  }

  @Test
  void namesComeFromTheScriptOrElseAreMadeUp() {
    assertThat(table("iot", null).schema().qualifiedName()).isEqualTo("baselines.iot");
    assertThat(table("scylla-tools-mc", null).schema().columns())
        .extracting(Column::name)
        .startsWith("key1", "key2", "column1", "column2");
  }

  @Test
  void wrongBoundsInAnOldFileLoseNoRow() {
    Table table = table("cassandra/legacy_mc_inaccurate_min_max", null);
    Values four = Values.of(new byte[] {0, 0, 0, 4});
    List<Slice> slice = List.of(new Slice(new Position(four, false), new Position(four, true)));
    assertThat(TextRows.of(table.pin().plan(TextRows.request(table.schema(), null, slice, 1))))
        .containsExactly(List.of("100", "4", "4", "4", "4"));
  }

  @Test
  void whatElseAScriptHoldsDoesNotMatter(@TempDir Path folder) throws IOException {
    Path scripts = unpack("odd-snapshots.tar.gz", folder).resolve("scripts");
    try (Stream<Path> files = Files.list(scripts)) {
      assertThat(files.filter(file -> file.toString().endsWith(".cql")))
          .hasSize(8)
          .allSatisfy(
              script ->
                  assertThat(TextRows.of(table(scripts + "/t", Files.readString(script))))
                      .containsExactly(List.of("1", "7")));
    }
  }

  @Test
  void aClustersWholeScriptDefinesEachTableThatABackupHas(@TempDir Path folder) throws IOException {
    Path node = unpack("medusa.tar.gz", folder).resolve("bucket/prod/127.0.0.12");
    CqlParser script =
        CqlParser.script(Files.readString(node.resolve("monday/meta/schema.cql")), name -> null);
    try (Stream<Path> folders = Files.walk(node.resolve("data"), 2)) {
      assertThat(folders.filter(table -> table.getFileName().toString().contains("-")))
          .hasSizeGreaterThan(10)
          .allSatisfy(
              table -> {
                String keyspace = table.getParent().getFileName().toString();
                String name = table.getFileName().toString().replaceAll("-.*", "");
                assertThat(script.defines(keyspace, name)).as(name).isTrue();
                assertThat(script.table(keyspace, name).partitionKey()).isNotEmpty();
              });
    }
  }

  private static Path unpack(String archive, Path folder) throws IOException {
    FileUtil.unTar(ROOT.resolve("../backups/" + archive).normalize().toFile(), folder.toFile());
    return folder;
  }

  private static void assertRows(String folder, int count) {
    Table table = table(folder, null);
    List<List<String>> rows = TextRows.of(table);
    assertThat(rows).hasSize(count);
    if (folder.contains("_simple") || folder.contains("_clust")) {
      assertLegacyContent(folder, count);
    }
  }

  private static void assertLegacyContent(String folder, int count) {
    boolean clustered = folder.contains("_clust");
    boolean counter = folder.contains("_counter");
    String cql =
        "pk text, %s val %s, PRIMARY KEY (pk%s) %s"
            .formatted(
                clustered ? "ck text," : "",
                counter ? "counter" : "text",
                clustered ? ", ck" : "",
                folder.endsWith("_compact") ? "WITH COMPACT STORAGE" : "");
    Table table = table(folder, cql);
    List<Values> key = List.of(Values.of("3".getBytes(StandardCharsets.UTF_8)));
    List<List<String>> rows =
        TextRows.of(table.pin().plan(TextRows.request(table.schema(), key, Slice.ALL, 1)));
    assertThat(rows).extracting(row -> row.get(0)).isEqualTo(Collections.nCopies(count / 5, "3"));
    if (counter || !clustered) {
      assertThat(rows)
          .extracting(row -> row.get(row.size() - 1))
          .containsOnly(counter ? "1" : "foo bar baz");
    }
    for (int i = 0; clustered && i < rows.size(); i += 7) {
      Values from = Values.of(rows.get(i).get(1).getBytes(StandardCharsets.UTF_8));
      List<Slice> rest = List.of(new Slice(new Position(from, false), Position.LAST));
      assertThat(TextRows.of(table.pin().plan(TextRows.request(table.schema(), key, rest, 1))))
          .isEqualTo(rows.subList(i, rows.size()));
    }
  }

  private static Table table(String folder, String cql) {
    return Snapshots.table(List.of(ROOT.resolve(folder).toString()), HADOOP, cql, null);
  }
}
