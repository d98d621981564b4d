package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.catalyst.Trees;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import io.colonnade.storage.view.PartitionsTable;
import io.colonnade.storage.view.RawTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The views of SSTables, against what a node was told to write and what it left on its disk. */
class SSTableViewsTest {
  private static final String ITEMS = "c, kind, name, value, timestamp, ttl";

  @TempDir static Path temporary;
  private static CassandraNode node;
  private static SparkSession spark;
  private static Path snapshot;
  private static Instant started;

  @BeforeAll
  static void writeTwoFiles() {
    started = Instant.now().minusSeconds(1);
    node = CassandraNode.shared();
    node.createKeyspace("inside");
    node.execute(
        "CREATE TABLE inside.t (k int, c int, s text static, v text, old int, m map<text, int>,"
            + " PRIMARY KEY (k, c)) WITH compression = {'enabled': false}");
    node.disableCompaction("inside", "t");
    for (int c = 1; c <= 6; c++) {
      node.execute("INSERT INTO inside.t (k, c) VALUES (1, " + c + ") USING TIMESTAMP 10");
    }
    execute(
        "UPDATE inside.t USING TIMESTAMP 11 SET v = 'first', old = 7 WHERE k = 1 AND c = 1",
        "UPDATE inside.t USING TIMESTAMP 12 SET s = 'shared' WHERE k = 1",
        "INSERT INTO inside.t (k, c, v) VALUES (2, 1, 'gone') USING TIMESTAMP 10 AND TTL 5000",
        "UPDATE inside.t USING TIMESTAMP 10 SET s = 'alone' WHERE k = 3");
    node.flush("inside", "t");
    execute(
        "DELETE v FROM inside.t USING TIMESTAMP 20 WHERE k = 1 AND c = 1",
        "DELETE FROM inside.t USING TIMESTAMP 21 WHERE k = 1 AND c = 2",
        "DELETE FROM inside.t USING TIMESTAMP 22 WHERE k = 1 AND c >= 3 AND c < 5",
        "DELETE FROM inside.t USING TIMESTAMP 9 WHERE k = 1 AND c >= 5",
        "UPDATE inside.t USING TIMESTAMP 24 SET m = {'a': 1} WHERE k = 1 AND c = 6",
        "DELETE m['b'] FROM inside.t USING TIMESTAMP 25 WHERE k = 1 AND c = 6",
        "DELETE FROM inside.t USING TIMESTAMP 30 WHERE k = 2");
    node.flush("inside", "t");
    node.execute("ALTER TABLE inside.t DROP old");
    snapshot = node.snapshot("inside", "t");

    Map<String, String> settings = new HashMap<>(node.settings());
    settings.put("spark.sql.catalog.live", Sparks.CATALOG);
    settings.putAll(Sparks.catalog("wc", temporary.resolve("store")));
    spark = Sparks.newSession(settings);
  }

  @Test
  void rawShowsEverythingThatWasWrittenAndItsFile() throws IOException {
    List<Path> files = dataFiles();
    Dataset<Row> partition = view("raw").where("k = 1");

    assertThat(items(partition, files.get(0)))
        .containsExactlyInAnyOrder(
            "null|cell|s|shared|12|null",
            "1|row_marker|null|null|10|null",
            "1|cell|old|7|11|null",
            "1|cell|v|first|11|null",
            "2|row_marker|null|null|10|null",
            "3|row_marker|null|null|10|null",
            "4|row_marker|null|null|10|null",
            "5|row_marker|null|null|10|null",
            "6|row_marker|null|null|10|null");
    assertThat(items(partition, files.get(1)))
        .containsExactlyInAnyOrder(
            "1|cell_tombstone|v|null|20|null",
            "2|row_tombstone|null|null|21|null",
            "null|range_tombstone|null|from (3) inclusive to (5) exclusive|22|null",
            "null|range_tombstone|null|from (5) inclusive to the end|9|null",
            "6|collection_tombstone|m|null|23|null",
            "6|cell|m['a']|1|24|null",
            "6|cell_tombstone|m['b']|null|25|null");
  }

  @Test
  void rawTellsWhenThingsExpireAndWhenTheyWereDeleted() {
    String now = "BETWEEN %d AND unix_timestamp() + 1".formatted(started.getEpochSecond());

    assertThat(
            Rows.of(
                view("raw")
                    .where("k = 2")
                    .selectExpr(
                        "kind",
                        "timestamp",
                        "ttl",
                        "unix_seconds(expires_at) - 5000 " + now,
                        "unix_seconds(deleted_at) " + now)))
        .containsExactlyInAnyOrder(
            "row_marker|10|5000|true|null",
            "cell|10|5000|true|null",
            "partition_tombstone|30|null|null|true");
  }

  @Test
  void filtersAndAggregatesGiveWhatSparkComputesFromAllRows() {
    Dataset<Row> raw = view("raw");
    raw.createOrReplaceTempView("pushed");
    spark.createDataFrame(raw.collectAsList(), raw.schema()).createOrReplaceTempView("plain");

    for (String query :
        List.of(
            "SELECT k, count(*), max(timestamp), min(c) FROM %s GROUP BY k",
            "SELECT DISTINCT k FROM %s",
            "SELECT k, c, kind FROM %s WHERE k IN (1, 2, 9) AND (c = 2 OR c IS NULL)",
            "SELECT c FROM %s WHERE k = 1 ORDER BY c DESC LIMIT 5",
            "SELECT count(*) FROM %s")) {
      assertThat(Rows.of(spark.sql(query.formatted("pushed"))))
          .as(query)
          .isEqualTo(Rows.of(spark.sql(query.formatted("plain"))));
    }
  }

  @Test
  void aKeyIsLookedUp() {
    for (String name : List.of("raw", "partitions")) {
      Dataset<Row> query = view(name).where("k = 2");
      query.collectAsList();
      SparkPlan scan =
          Trees.find(query.queryExecution().executedPlan(), BatchScanExec.class).get(0);

      assertThat(scan.metrics().apply("partitionsRead").value()).as(name).isOne();
    }
  }

  @Test
  void partitionsCountLiveRowsAndStoredTombstones() throws IOException {
    assertThat(Rows.of(view("partitions").select("k", "rows", "tombstones", "files")))
        .containsExactlyInAnyOrder(
            "1|" + liveRows(1) + "|6|2", "2|" + liveRows(2) + "|1|2", "3|" + liveRows(3) + "|0|1");
    List<Path> files = dataFiles();
    assertThat(Rows.of(view("partitions").selectExpr("sum(bytes)", "max_by(k, bytes)")))
        .containsExactly(Files.size(files.get(0)) + Files.size(files.get(1)) + "|1");
  }

  @Test
  void replicasShowTheirNodesAndDoNotMultiplyAPartitionsSize() throws IOException {
    List<DataFile> replicas = new ArrayList<>();
    for (String name : List.of("east", "west")) {
      Path copy = Files.createDirectories(temporary.resolve(name + "/inside/t"));
      try (Stream<Path> all = Files.list(snapshot)) {
        for (Path file : all.toList()) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
      ((FileSnapshot) open(copy).pin())
          .dataFiles()
          .forEach(file -> replicas.add(file.onNode(name)));
    }
    Table table = open(snapshot);
    FileScan files = new FileScan(table.schema(), new FileSet(replicas));
    FileSnapshot both = new FileSnapshot(table, files, Instant.now(), () -> false);

    assertThat(TextRows.of(new PartitionsTable(table).show(both)))
        .isEqualTo(TextRows.of(new PartitionsTable(table)));
    assertThat(TextRows.of(new RawTable(table).show(both)))
        .hasSize(2 * (int) view("raw").count())
        .allSatisfy(row -> assertThat(row.get(9)).contains("/" + row.get(10) + "/"));
  }

  @Test
  void filesDescribeEachSSTable() throws IOException {
    Path second = dataFiles().get(1);
    String prefix = second.getFileName().toString().replace("Data.db", "");
    long bytes;
    try (Stream<Path> all = Files.list(snapshot)) {
      bytes =
          all.filter(file -> file.getFileName().toString().startsWith(prefix))
              .mapToLong(file -> file.toFile().length())
              .sum();
    }
    LongSummaryStatistics tokens =
        node.execute("SELECT token(k), token((int) 2) FROM inside.t WHERE k = 1").all().stream()
            .flatMapToLong(row -> LongStream.of(row.getLong(0), row.getLong(1)))
            .summaryStatistics();
    List<String> names = Rows.of(view("files").select("file"));
    String name = names.stream().filter(file -> file.contains(prefix)).findFirst().orElseThrow();

    assertThat(names).hasSize(2).isEqualTo(Rows.of(view("raw").select("file").distinct()));
    assertThat(Rows.of(view("files").where("file = '" + name + "'").drop("file", "node", "rows")))
        .containsExactly(
            "nb|%d|%d|2|9|30|%d|%d"
                .formatted(bytes, Files.size(second), tokens.getMin(), tokens.getMax()));
  }

  @Test
  void aStoreHasTheViewsToo() {
    spark.sql("CREATE NAMESPACE wc.app");
    spark.sql("CREATE TABLE wc.app.t TBLPROPERTIES ('cql' = 'file int PRIMARY KEY, v list<int>')");
    for (String name : List.of("files", "partitions", "raw")) {
      assertThat(spark.table("wc.app.t." + name).count()).isZero();
    }
    spark.sql("INSERT INTO wc.app.t VALUES (1, array(4, 5))");
    String written = Rows.of(spark.sql("SELECT _writetime_v[0] FROM wc.app.t")).get(0);
    spark.sql("DELETE FROM wc.app.t WHERE file = 1");

    assertThat(Rows.of(spark.sql("SELECT value, timestamp FROM wc.app.t.raw WHERE kind = 'cell'")))
        .containsExactly("4|" + written, "5|" + written);
    assertThat(Rows.of(spark.sql("SELECT count(DISTINCT cell_file) FROM wc.app.t.raw")))
        .containsExactly("2");
    assertThat(Rows.of(spark.sql("SELECT file, rows, files FROM wc.app.t.partitions")))
        .containsExactly("1|0|2");
    assertThat(Rows.of(spark.sql("SELECT max_timestamp FROM wc.app.t.files"))).contains(written);
    assertThatThrownBy(() -> spark.sql("DELETE FROM wc.app.t.raw WHERE file = 1"))
        .hasMessageContaining("can only be read");
  }

  @Test
  void aClusterRefusesThemByName() {
    for (String name : List.of("files", "partitions", "raw")) {
      assertThatThrownBy(() -> spark.table("live.inside.t." + name).count())
          .hasMessageContainingAll("view " + name, "inside.t", "live cluster");
    }
  }

  private static Dataset<Row> view(String name) {
    return spark.read().format("colonnade").option("view", name).load(snapshot.toString());
  }

  private static Table open(Path folder) {
    return Snapshots.table(List.of(folder.toString()), new Configuration(), null, null);
  }

  private static List<String> items(Dataset<Row> raw, Path file) {
    return Rows.of(
        raw.where("file LIKE '%/" + file.getFileName() + "'").selectExpr(ITEMS.split(", ")));
  }

  private static int liveRows(int key) {
    return node.execute("SELECT * FROM inside.t WHERE k = " + key).all().size();
  }

  private static List<Path> dataFiles() throws IOException {
    try (Stream<Path> all = Files.list(snapshot)) {
      return all.filter(file -> file.toString().endsWith("-Data.db")).sorted().toList();
    }
  }

  private static void execute(String... statements) {
    for (String statement : statements) {
      node.execute(statement);
    }
  }
}
