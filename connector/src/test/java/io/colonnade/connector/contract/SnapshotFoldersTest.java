package io.colonnade.connector.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.FakeBucket;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How often a backup's folders are listed, and which files are read when they change. */
class SnapshotFoldersTest {
  private static final String JOIN = "SELECT k, p.v, o.v FROM %s p JOIN %s o USING (k)";

  @TempDir static Path data;
  private static String pets;
  private static String owners;
  private static String weights;
  private static int buckets;

  /** The backup has the schema's live files, and of the tables only their snapshots. */
  @BeforeAll
  static void backUp() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("nights");
    """
    CREATE TABLE nights.pets (k int PRIMARY KEY, v bigint)
    CREATE TABLE nights.owners (k int PRIMARY KEY, v text)
    CREATE TABLE nights.weights (k int PRIMARY KEY, v double)
    INSERT INTO nights.pets (k, v) VALUES (1, 10)
    INSERT INTO nights.owners (k, v) VALUES (1, 'Ann')
    INSERT INTO nights.weights (k, v) VALUES (1, 1.5)"""
        .lines()
        .forEach(node::execute);
    node.snapshotKeyspace("nights", "monday");
    node.execute("TRUNCATE nights.pets");
    node.execute("INSERT INTO nights.pets (k, v) VALUES (1, 20)");
    node.snapshotKeyspace("nights", "tuesday");
    pets = copySnapshots(node, "pets");
    owners = copySnapshots(node, "owners");
    weights = copySnapshots(node, "weights");
    node.flush("system_schema");
    for (String table : List.of("keyspaces", "tables", "columns")) {
      Path files = node.snapshot("system_schema", table);
      Folders.copy(
          files, data.resolve(node.dataDirectory().relativize(files.getParent().getParent())));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aJoinMakesOnePassOverEachTable(boolean extensions, boolean catalog) {
    // A new bucket's metadata is not cached.
    String bucket = "fake://bucket" + ++buckets + "/";
    Map<String, String> settings = new HashMap<>(FakeBucket.settings(data));
    settings.putAll(catalog("backup", bucket, "monday"));
    SparkSession spark = extensions ? Sparks.withExtensions(settings) : Sparks.newSession(settings);
    FakeBucket.takeRequests();

    // Newer Sparks load the table of a temporary view again, so the format's are not made views.
    Dataset<Row> joined =
        catalog
            ? spark.sql(JOIN.formatted("backup.nights.pets", "backup.nights.owners"))
            : reader(spark)
                .load(bucket + pets + "/snapshots/monday")
                .join(reader(spark).load(bucket + owners + "/snapshots/monday"), "k");
    assertThat(joined.collectAsList()).map(Row::toString).containsExactly("[1,10,Ann]");

    List<String> requests = FakeBucket.takeRequests();
    for (String table : List.of(pets, owners)) {
      String folder = "/" + table + "/snapshots/monday";
      assertThat(requests)
          .filteredOn(request -> request.startsWith("list") && request.contains(table))
          .containsExactlyElementsOf(
              catalog
                  ? List.of("list /" + table + "/snapshots", "list " + folder)
                  : List.of("list " + folder));
      assertThat(requests)
          .filteredOn(request -> request.startsWith("stat") && request.contains(table))
          .containsExactly("stat " + folder + "/manifest.json");
      assertThat(requests)
          .filteredOn(
              request -> request.startsWith("open " + folder) && !request.endsWith("Data.db"))
          .doesNotHaveDuplicates();
      // The task that has the row opens the data to confirm its split's border, and to read.
      assertThat(requests)
          .filteredOn(("open " + folder + "/nb-1-big-Data.db")::equals)
          .hasSizeBetween(1, 2);
    }
  }

  @Test
  void eachLaterQueryListsOnceAndReadsNoDefinition() {
    SparkSession spark = Sparks.withExtensions(FakeBucket.settings(data));
    String folder = "/" + pets + "/snapshots/monday";
    Dataset<Row> kept = reader(spark).load("fake://later" + folder);
    assertThat(kept.count()).isEqualTo(1);
    FakeBucket.takeRequests();

    assertThat(kept.as("a").join(kept.as("b"), "k").count()).isEqualTo(1);

    assertThat(FakeBucket.takeRequests())
        .filteredOn(request -> !request.endsWith("Data.db"))
        .containsExactly("list " + folder);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeptDataFrameFollowsItsFolderOrSaysThatItChanged(boolean queried, @TempDir Path scratch) {
    SparkSession spark = Sparks.newSession(Map.of());
    Path latest = replace(scratch.resolve("t/snapshots/latest"), pets, "monday");
    Dataset<Row> kept = reader(spark).load(latest.toString());
    Dataset<Row> other = reader(spark).load(latest.toString());
    if (queried) {
      assertThat(Answers.of(kept)).containsExactly("1|10");
      assertThat(Answers.of(other)).containsExactly("1|10");
    }

    replace(latest, pets, "tuesday");
    assertThat(Answers.of(kept)).containsExactly("1|20");

    replace(latest, weights, "monday");
    for (Dataset<Row> stale : List.of(kept, other)) {
      assertThatThrownBy(() -> Answers.of(stale))
          .hasMessageContainingAll("has changed", "load it again");
    }
  }

  @Test
  void aBackupOfSnapshotsAloneIsRefusedWithoutTheRightTag(@TempDir Path scratch) {
    Path renamed = Folders.copy(data.resolve(pets), scratch.resolve("pets"));
    for (String tag : new String[] {null, "mondya"}) {
      for (String folder : List.of(data + "/" + pets, data + "/*/pets-*", renamed.toString())) {
        assertListsTags(() -> reader(Sparks.shared()).option("snapshot", tag).load(folder));
        assertListsTags(
            () -> Sparks.newSession(catalog("b", folder, tag)).sql("SHOW NAMESPACES IN b"));
      }
      for (String directory : List.of(data.toString(), data + "*")) {
        assertListsTags(
            () -> Sparks.newSession(catalog("b", directory, tag)).table("b.nights.pets"));
      }
    }
    assertListsTags(
        () ->
            Sparks.newSession(catalog("b", data.toString(), "mondya"))
                .sql("SHOW TABLES IN b.nights"));
    for (String path :
        List.of(pets + "/snapshots", pets + "/snapshots/mondya", "*/pets-*/snapshots/mondya")) {
      assertListsTags(() -> reader(Sparks.shared()).load(data + "/" + path));
    }
    SparkSession spark = Sparks.newSession(catalog("b", renamed.toString(), "monday"));
    assertThat(Answers.of(spark.table("b.nights.pets"))).containsExactly("1|10");
  }

  @Test
  void oneSSTableIsReadByItsPath() {
    String file = data + "/" + pets + "/snapshots/monday/nb-1-big-Data.db";
    assertThat(Answers.of(reader(Sparks.shared()).load(file))).containsExactly("1|10");
  }

  /** The two nights' files get the same names and times, and have the same lengths. */
  @Test
  void eachCatalogAndReadUsesItsOwnEndpoint(@TempDir Path scratch) throws IOException {
    Map<String, String> nights = Map.of("prod", "monday", "test", "tuesday");
    Map<String, String> settings = new HashMap<>();
    for (String name : nights.keySet()) {
      Path folder = replace(scratch.resolve(name + "/t"), pets, nights.get(name));
      Files.delete(folder.resolve("manifest.json"));
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Path same = Path.of(file.toString().replaceFirst("-\\d+-big-", "-1-big-"));
          Files.setLastModifiedTime(Files.move(file, same), FileTime.fromMillis(0));
        }
      }
      settings.putAll(catalog(name, "fake://shared/t", null));
      FakeBucket.settings(folder.getParent())
          .forEach((key, value) -> settings.put("spark.sql.catalog." + name + "." + key, value));
    }
    SparkSession spark = Sparks.newSession(settings);

    assertThat(Answers.of(spark.sql(JOIN.formatted("prod.nights.pets", "test.nights.pets"))))
        .containsExactly("1|10|20");
    DataFrameReader test = reader(spark).options(FakeBucket.settings(scratch.resolve("test")));
    assertThat(Answers.of(test.load("fake://shared/t"))).containsExactly("1|20");
  }

  private static void assertListsTags(Runnable read) {
    assertThatThrownBy(read::run).hasMessageContaining("[monday, tuesday]");
  }

  private static DataFrameReader reader(SparkSession spark) {
    return spark.read().format("colonnade");
  }

  private static Map<String, String> catalog(String name, String path, String tag) {
    String key = "spark.sql.catalog." + name;
    Map<String, String> settings = new HashMap<>(Map.of(key, Sparks.CATALOG, key + ".path", path));
    if (tag != null) {
      settings.put(key + ".snapshot", tag);
    }
    return settings;
  }

  private static Path replace(Path folder, String table, String tag) {
    Folders.delete(folder);
    return Folders.copy(data.resolve(table + "/snapshots/" + tag), folder);
  }

  private static String copySnapshots(CassandraNode node, String table) {
    Path folder = node.dataDirectory().relativize(node.tableDirectory("nights", table));
    for (String tag : List.of("monday", "tuesday")) {
      Path snapshot = folder.resolve("snapshots").resolve(tag);
      Folders.copy(node.dataDirectory().resolve(snapshot), data.resolve(snapshot));
    }
    return folder.toString();
  }
}
