package io.colonnade.connector.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What docs/snapshots.md promises, through Spark. */
class SnapshotUsageTest {
  private static final Path ROOT = Path.of(System.getProperty("colonnade.root"));

  @TempDir static Path nodes;
  private static CassandraNode node;
  private static SparkSession spark;

  @BeforeAll
  static void backUp() throws IOException {
    node = CassandraNode.shared();
    node.createKeyspace("clinic");
    """
    CREATE TABLE clinic.rates (pet text, minute int, rate int, PRIMARY KEY (pet, minute))
    CREATE INDEX ON clinic.rates (rate)
    INSERT INTO clinic.rates (pet, minute, rate) VALUES ('Rex', 1, 90) USING TIMESTAMP 5
    INSERT INTO clinic.rates (pet, minute, rate) VALUES ('Tom', 1, 140) USING TIMESTAMP 6
    CREATE TYPE clinic.spot (lat int, far varint)
    CREATE TYPE clinic.visit (vet text, at frozen<spot>)
    CREATE TABLE clinic.visits (k int PRIMARY KEY, last visit, past list<frozen<visit>>, named map<text, frozen<visit>>)
    INSERT INTO clinic.visits (k, last, past, named) VALUES (1, {vet: 'a', at: {lat: 2, far: $}}, [{vet: 'b', at: {lat: 3, far: $}}], {'n': {at: {lat: 4, far: $}}})
    UPDATE clinic.visits SET last.vet = 'c' WHERE k = 2"""
        .replace("$", "9".repeat(50))
        .lines()
        .forEach(node::execute);
    node.snapshotKeyspace("clinic", "night");
    node.execute("UPDATE clinic.rates SET rate = 60 WHERE pet = 'Rex' AND minute = 2");
    node.flush("clinic");
    node.flush("system_schema");
    for (String name : List.of("node1", "node2")) {
      Folders.copy(
          node.dataDirectory().resolve("clinic"),
          Files.createDirectory(nodes.resolve(name)).resolve("clinic"));
    }
    Map<String, String> settings = new HashMap<>(Sparks.catalog("backup", nodes.resolve("node*")));
    settings.put("spark.sql.catalog.backup.snapshot", "night");
    settings.putAll(Sparks.catalog("live", node.dataDirectory()));
    spark = Sparks.newSession(settings);
  }

  @Test
  void theExamplesRun() throws IOException {
    Path data = node.dataDirectory();
    Dataset<Row> one =
        spark.read().format("colonnade").load(data + "/clinic/rates-*/snapshots/night");
    Dataset<Row> all =
        spark
            .read()
            .format("colonnade")
            .option("snapshot", "night")
            .load(nodes + "/*/clinic/rates-*");
    Dataset<Row> unexpired = spark.read().option("asOf", "now").table("backup.clinic.rates");

    for (Dataset<Row> rates : List.of(one, all, unexpired)) {
      assertThat(Answers.of(rates)).containsExactlyInAnyOrder("Rex|1|90", "Tom|1|140");
    }
    assertThat(one.queryExecution().explainString(ExplainMode.fromString("formatted")))
        .contains("asOf");
    String source =
        Files.readString(
            ROOT.resolve(
                "connector/src/test/java/" + getClass().getName().replace('.', '/') + ".java"));
    assertThat(examples("java").flatMap(String::lines))
        .isNotEmpty()
        .allSatisfy(line -> assertThat(source).containsIgnoringWhitespaces(line));
    assertThat(examples("sql").flatMap(sql -> Answers.of(spark.sql(sql)).stream()))
        .containsExactlyInAnyOrderElementsOf(
            Answers.of(
                node.execute(
                    "SELECT pet, rate, writetime(rate), ttl(rate), token(pet) FROM clinic.rates WHERE minute = 1 ALLOW FILTERING")));
  }

  @Test
  void aDataDirectoryIsAReadOnlyCatalog() {
    assertThat(Answers.of(spark.sql("SHOW NAMESPACES IN backup"))).containsExactly("clinic");
    assertThat(Answers.of(spark.sql("SHOW TABLES IN backup.clinic").select("tableName")))
        .containsExactly("rates", "visits");
    for (String change :
        List.of(
            "INSERT INTO backup.clinic.rates VALUES ('Ann', 1, 1)",
            "DELETE FROM backup.clinic.rates WHERE pet = 'Rex'",
            "DELETE FROM backup.clinic.rates WHERE rate > 1",
            "UPDATE backup.clinic.rates SET rate = 1",
            "MERGE INTO backup.clinic.rates USING (SELECT * FROM range(1)) ON id = rate WHEN MATCHED THEN DELETE",
            "TRUNCATE TABLE live.clinic.rates",
            "DROP TABLE live.clinic.rates",
            "ALTER TABLE live.clinic.rates DROP COLUMN rate",
            "CREATE TABLE live.clinic.more PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '') AS SELECT 1 AS k",
            "CREATE NAMESPACE live.more")) {
      assertThatThrownBy(() -> spark.sql(change), change).hasMessageContaining("only ever read");
    }
    assertThatThrownBy(
            () ->
                spark
                    .table("live.clinic.rates")
                    .write()
                    .format("colonnade")
                    .mode("overwrite")
                    .save(node.tableDirectory("clinic", "rates").toString()))
        .hasMessageContaining("only ever read");
  }

  @Test
  void eachQueryOfALiveFolderListsItAgain() {
    node.createKeyspace("growing");
    node.execute("CREATE TABLE growing.t (k int PRIMARY KEY, v int)");
    node.flush("system_schema");
    Dataset<Row> folder =
        spark.read().format("colonnade").load(node.tableDirectory("growing", "t").toString());
    assertThat(folder.columns()).containsExactly("k", "v");
    for (int round = 0; round < 3; round++) {
      assertThat(folder.count()).isEqualTo(round);
      node.execute("INSERT INTO growing.t (k, v) VALUES (?, 0)", round);
      node.flush("growing");
      node.compact("growing");
    }
    assertThat(spark.table("live.growing.t").count()).isEqualTo(3);
  }

  @Test
  void theSchemaComesFromTheOptionOrElseTheHeaders() {
    String folders = nodes + "/node?/clinic/rates-*";
    String cql = "name text, at int, rate int, PRIMARY KEY (name, at)";

    assertThat(spark.read().format("colonnade").load(folders).columns())
        .containsExactly("key", "column1", "rate");
    assertThat(
            Answers.of(
                spark
                    .read()
                    .format("colonnade")
                    .option("cql", cql)
                    .load(folders)
                    .where("name = 'Rex' AND at > 1")))
        .containsExactly("Rex|2|60");
  }

  /** Reading {@code far} is an error, so a query that succeeds has not read it. */
  @Test
  void nestedFieldsArePruned() {
    Dataset<Row> visits = spark.table("backup.clinic.visits");

    assertThat(
            Answers.of(
                visits.selectExpr("last.vet", "last.at.lat", "past.vet", "named['n'].at.lat")))
        .containsExactlyInAnyOrder("a|2|[b]|4", "c|null|null|null");
    assertThat(Answers.of(visits.where("last.at.lat = 2").select("k"))).containsExactly("1");
    assertThatThrownBy(() -> visits.select("last.at.far").collectAsList())
        .hasMessageContaining("asString");
  }

  @Test
  void cellsShowTheirTimestamps() {
    assertThat(
            Answers.of(spark.table("backup.clinic.rates.cells").select("pet", "name", "timestamp")))
        .containsExactlyInAnyOrder("Rex|rate|5", "Tom|rate|6");
  }

  @Test
  void damageFailsTheQueryAndNamesTheFile(@TempDir Path scratch) throws IOException {
    Path folder = scratch.resolve("rates");
    Folders.copy(node.tableDirectory("clinic", "rates").resolve("snapshots/night"), folder);
    Dataset<Row> rates = spark.read().format("colonnade").load(folder.toString());
    for (String optional : List.of("TOC.txt", "Summary.db", "Filter.db", "Digest.crc32")) {
      Files.delete(folder.resolve("nb-1-big-" + optional));
      assertThat(rates.count()).isEqualTo(2);
    }
    Path data = folder.resolve("nb-1-big-Data.db");
    byte[] bytes = Files.readAllBytes(data);
    bytes[bytes.length / 2] ^= 1;
    Files.write(data, bytes);

    assertThatThrownBy(rates::count).hasMessageContaining(data.toString());
  }

  private static Stream<String> examples(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(ROOT.resolve("docs/snapshots.md")))
        .results()
        .map(example -> example.group(1));
  }
}
