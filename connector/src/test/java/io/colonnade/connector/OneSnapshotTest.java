package io.colonnade.connector;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.lineage.Lineage;
import io.colonnade.connector.lineage.TableRead;
import io.colonnade.connector.testing.Sparks;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.CoGroupFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a query reads while its table changes. The catalog {@code other} is another process. */
class OneSnapshotTest {
  @TempDir Path store;
  private SparkSession spark;

  @BeforeEach
  void createTable() {
    spark = Sparks.newSession(catalogs());
    spark.sql("CREATE NAMESPACE wc.k");
    spark.sql("CREATE TABLE wc.k.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v double')");
    spark.sql("INSERT INTO wc.k.t VALUES (1, 1.5)");
  }

  @AfterEach
  void uncache() {
    spark.catalog().clearCache();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyScanOfATableSharesOneVersionAndInstant(boolean extensions) {
    spark = extensions ? Sparks.withExtensions(catalogs()) : spark;
    byPath().createOrReplaceTempView("by_path");
    String query =
        "SELECT k FROM wc.k.t UNION ALL SELECT k FROM other.k.t JOIN by_path USING (k)"
            + " UNION ALL SELECT (SELECT max(k) FROM wc.k.t WHERE v > 0)";
    // Two reads are equal only if they are of the same snapshot.
    List<TableRead> first = Lineage.of(spark.sql(query).queryExecution());
    assertThat(first).hasSizeGreaterThanOrEqualTo(4).containsOnly(first.get(0));

    spark.sql("INSERT INTO other.k.t VALUES (2, 2.5)");
    assertThat(rows(spark.sql(query))).containsExactlyInAnyOrder("1", "2", "1", "2", "2");
    assertThat(rows(spark.sql("SELECT k FROM wc.k.t EXCEPT SELECT k FROM wc.k.t VERSION AS OF 2")))
        .containsExactly("2");
  }

  @Test
  void aDataFrameOfATableThatChangedAsksToBeLoadedAgain() {
    Dataset<Row> kept = spark.table("wc.k.t");
    spark.sql("ALTER TABLE other.k.t DROP COLUMN v");
    assertChanged(kept.select("v"));
    assertChanged(kept.where("v > 1").select("k"));
    assertChanged(kept.selectExpr("max(v)"));
    assertChanged(kept.select("_writetime_v"));
    assertThat(rows(kept.select("k"))).containsExactly("1");

    spark.sql("REPLACE TABLE other.k.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v bigint')");
    spark.sql("INSERT INTO other.k.t VALUES (1, 7)");
    assertChanged(kept.select("v"));

    spark.sql("DROP TABLE other.k.t");
    spark.sql("CREATE TABLE other.k.t TBLPROPERTIES ('cql' = 'k float PRIMARY KEY, v double')");
    assertChanged(kept.select("v"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cache",
        "cache of a shuffle",
        "checkpoint",
        "lazy checkpoint",
        "two checkpoints",
        "rdd"
      })
  void anOverwriteFromAnEarlierReadKeepsLaterCommits(String how) throws Exception {
    UnaryOperator<Dataset<Row>> keep =
        rows ->
            switch (how) {
              case "cache" -> rows.cache();
              case "cache of a shuffle" -> rows.repartition(2).cache();
              case "checkpoint" -> rows.localCheckpoint();
              case "lazy checkpoint" -> rows.localCheckpoint(false);
              case "two checkpoints" -> rows.localCheckpoint().where("k > 0").localCheckpoint();
              default -> spark.createDataFrame(rows.javaRDD(), rows.schema());
            };
    Dataset<Row> early = keep.apply(spark.table("wc.k.t"));
    assertThat(early.count()).isEqualTo(1);
    spark.sql("INSERT INTO other.k.t VALUES (2, 2.5)");

    assertThatThrownBy(() -> early.write().mode("overwrite").insertInto("wc.k.t"))
        .hasMessageContaining("Cannot overwrite");
    var replacement = early.writeTo("wc.k.t").tableProperty("cql", "k int PRIMARY KEY, v double");
    if (how.startsWith("cache")) {
      // Spark drops a table's caches before it replaces it, and so reads it anew.
      replacement.replace();
    } else {
      assertThatThrownBy(replacement::replace).hasMessageContaining("Cannot overwrite");
    }
    assertThat(rows(byPath())).containsExactlyInAnyOrder("1|1.5", "2|2.5");

    spark.catalog().clearCache();
    keep.apply(spark.table("wc.k.t"))
        .withColumn("v", col("v").plus(1))
        .write()
        .mode("overwrite")
        .insertInto("wc.k.t");
    assertThat(rows(byPath())).containsExactlyInAnyOrder("1|2.5", "2|3.5");

    keep.apply(spark.sql("SELECT 9 k, 9d v")).write().mode("overwrite").insertInto("wc.k.t");
    assertThat(rows(byPath())).containsExactly("9|9.0");
  }

  @Test
  void aCachedTableTakesADeleteAndShowsIt() {
    spark.sql("INSERT INTO wc.k.t VALUES (2, 2.5), (3, 3.5)");
    spark.sql("CACHE TABLE wc.k.t");
    spark.table("wc.k.t").createOrReplaceTempView("alias");
    spark.sql("DELETE FROM wc.k.t WHERE k = 1");
    spark.sql("DELETE FROM alias WHERE k = 2");
    assertThat(spark.catalog().isCached("wc.k.t")).isTrue();
    assertThat(rows(spark.table("wc.k.t"))).containsExactly("3|3.5");
    spark.sql("DELETE FROM wc.k.t");
    assertThat(rows(spark.table("wc.k.t"))).isEmpty();
  }

  @Test
  void aTableIsCogroupedWithParquet(@TempDir Path folder) {
    spark.sql("SELECT 1 k, 2d v").write().parquet(folder + "/p");
    CoGroupFunction<Integer, Row, Row, Double> add =
        (key, left, right) ->
            List.of(left.next().getDouble(1) + right.next().getDouble(1)).iterator();
    assertThat(
            byKey(spark.table("wc.k.t"))
                .cogroup(byKey(spark.read().parquet(folder + "/p")), add, Encoders.DOUBLE())
                .collectAsList())
        .containsExactly(3.5);
  }

  @Test
  void aWideTableHasTheMetadataColumnsThatAreAskedFor() throws Exception {
    String columns =
        IntStream.range(0, 300).mapToObj(i -> "c" + i + " int").collect(Collectors.joining(", "));
    spark.sql(
        "CREATE TABLE wc.k.wide TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, " + columns + "')");
    spark.sql("SELECT 1 k, 2 c7").writeTo("wc.k.wide").option("writetime", "44").append();
    assertThat(((SupportsMetadataColumns) load("wide")).metadataColumns())
        .extracting(MetadataColumn::name)
        .containsExactly("_token", "__colonnade_stored_row");
    assertThat(rows(spark.sql("SELECT _WriteTime_c7, _ttl_c7 FROM wc.k.wide")))
        .containsExactly("44|null");
    spark.sql("UPDATE wc.k.wide SET c8 = c7 + 1");
    assertThat(rows(spark.sql("SELECT c8 FROM wc.k.wide"))).containsExactly("3");
    Dataset<Row> wide =
        spark
            .read()
            .format("colonnade")
            .option("metadataColumns", "_writetime_c7")
            .load(store + "/k/wide");
    assertThat(rows(wide.select("_writetime_c7"))).containsExactly("44");
  }

  @Test
  void aWriteThatCannotSeeItsQueryGoesByItsNames() throws Exception {
    writeOutsideAQuery("k int, v double", 2, 2.5);
    writeOutsideAQuery("col1 int, col2 double", 3, 3.5);
    writeOutsideAQuery("k int", 4);
    assertThatThrownBy(() -> writeOutsideAQuery("v int, k double", 5, 5.0))
        .hasMessageContaining("in the table's order, k, v");
    assertThat(rows(byPath())).containsExactlyInAnyOrder("1|1.5", "2|2.5", "3|3.5", "4|null");
  }

  private void writeOutsideAQuery(String columns, Object... values) throws Exception {
    record Info(CaseInsensitiveStringMap options, String queryId, StructType schema)
        implements LogicalWriteInfo {}
    Info info = new Info(CaseInsensitiveStringMap.empty(), "query", StructType.fromDDL(columns));
    BatchWrite write = ((SupportsWrite) load("t")).newWriteBuilder(info).build().toBatch();
    try (var task = write.createBatchWriterFactory(() -> 1).createWriter(0, 0)) {
      task.write(new GenericInternalRow(values));
      write.commit(new WriterCommitMessage[] {task.commit()});
    }
  }

  private Object load(String table) throws Exception {
    ColonnadeCatalog catalog = new ColonnadeCatalog();
    catalog.initialize("wc", new CaseInsensitiveStringMap(Map.of("path", store.toString())));
    return catalog.loadTable(Identifier.of(new String[] {"k"}, table));
  }

  private static KeyValueGroupedDataset<Integer, Row> byKey(Dataset<Row> rows) {
    return rows.groupBy("k").as(Encoders.INT(), Encoders.row(rows.schema()));
  }

  private static void assertChanged(Dataset<Row> query) {
    assertThatThrownBy(query::collectAsList)
        .hasMessageContainingAll("has changed", "load it again");
  }

  private Dataset<Row> byPath() {
    return spark.read().format("colonnade").load(store + "/k/t");
  }

  private Map<String, String> catalogs() {
    Map<String, String> settings = new HashMap<>(Sparks.catalog("wc", store));
    settings.putAll(Sparks.catalog("other", store));
    return settings;
  }

  private static List<String> rows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString("|")).toList();
  }
}
