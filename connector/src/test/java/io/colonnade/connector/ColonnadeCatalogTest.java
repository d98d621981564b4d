package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.testing.Sparks;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColonnadeCatalogTest {
  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void openCatalog() {
    spark = Sparks.newSession(Sparks.catalog("wc", folder.resolve("store")));
    spark.sql("CREATE NAMESPACE wc.pets");
    spark.sql("USE wc.pets");
  }

  @Test
  void createsListsAndDrops() {
    spark.sql("CREATE TABLE Rates (k int) PARTITIONED BY (k)");
    spark.sql("CREATE TABLE IF NOT EXISTS rates (other int) PARTITIONED BY (other)");
    assertThat(rows("SHOW NAMESPACES IN wc")).containsExactly("pets");
    assertThat(rows("SHOW TABLES")).containsExactly("pets|Rates|false");
    assertThat(spark.table("wc.PETS.RATES").columns()).containsExactly("k");
    assertThatThrownBy(() -> spark.sql("CREATE NAMESPACE wc.pets")).hasMessageContaining("exists");
    assertThatThrownBy(() -> spark.sql("DROP NAMESPACE wc.pets")).hasMessageContaining("CASCADE");
    assertThatThrownBy(() -> spark.sql("CREATE TABLE wc.cats.t (k int) PARTITIONED BY (k)"))
        .hasMessageContaining("SCHEMA_NOT_FOUND");
    assertThatThrownBy(() -> spark.sql("DROP TABLE rates.history")).hasMessageContaining("view");

    spark.sql("DROP TABLE rates");
    spark.sql("DROP TABLE IF EXISTS rates");
    assertThatThrownBy(() -> spark.table("rates")).isInstanceOf(AnalysisException.class);
    spark.sql("CREATE TABLE rates (k int) PARTITIONED BY (k)");
    spark.sql("DROP NAMESPACE wc.pets CASCADE");
    assertThat(rows("SHOW NAMESPACES IN wc")).isEmpty();
  }

  @Test
  void describesKeyRolesAndCqlTypes() {
    spark.sql(
        """
        CREATE TABLE t TBLPROPERTIES ('cql' = 'CREATE TABLE other.name (pet uuid, day date,
          time timeuuid, owner text static, tags set<inet>, PRIMARY KEY ((pet, day), time))
          WITH CLUSTERING ORDER BY (time DESC) AND gc_grace_seconds = 60')""");

    assertThat(rows("DESCRIBE t"))
        .startsWith(
            "pet|string|uuid, partition key",
            "day|date|date, partition key",
            "time|string|timeuuid, clustering desc",
            "owner|string|text, static",
            "tags|array<string>|set<inet>");
    assertThat(rows("SHOW TBLPROPERTIES t"))
        .contains("clustering_key|time.desc", "gc_grace_seconds|60");
  }

  @Test
  void showCreateTableRecreatesTheTable() {
    spark.sql(
        """
        CREATE TABLE t (`a.b` int, `"q" x` string, s struct<x: int>, v array<date>)
        PARTITIONED BY (`a.b`) COMMENT 'rates' TBLPROPERTIES ('clustering_key' = '"q" x.desc',
          'caching' = '{keys=ALL}')""");
    List<String> before = rows("DESCRIBE EXTENDED t");
    String statement = rows("SHOW CREATE TABLE t").get(0);

    spark.sql("DROP TABLE t");
    spark.sql(statement);

    String oldId = String.join("", before).replaceFirst("(?s).*,id=([-0-9a-f]+).*", "$1");
    String newId = rows("SHOW TBLPROPERTIES t ('id')").get(0).substring("id|".length());
    assertThat(newId).isNotEqualTo(oldId);
    assertThat(rows("DESCRIBE EXTENDED t"))
        .map(row -> row.replace(newId, oldId))
        .isEqualTo(before)
        .contains("Comment|rates|");
  }

  @Test
  void refusesABadDefinitionByName() {
    Map.of(
            "(k int)",
            "needs a key",
            "(k int) PARTITIONED BY (bucket(4, k))",
            "bucket(4, k) is not one",
            "(k int, time int) PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = 'tim')",
            "Did you mean time?",
            "(k int) PARTITIONED BY (k) TBLPROPERTIES ('clustering' = 'k')",
            "Unknown table property clustering",
            "(k int, v timestamp_ntz) PARTITIONED BY (k)",
            "Column v: CQL has no type",
            "(k int, d int) PARTITIONED BY (d) TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, d int')",
            "another key",
            "(k int, x int) TBLPROPERTIES ('cql' = 'k int PRIMARY KEY')",
            "Column x is not among",
            "(k int) PARTITIONED BY (k) TBLPROPERTIES ('gc_grace_seconds' = '1 AND cdc = true')",
            "must be a number",
            "(k int) PARTITIONED BY (k) TBLPROPERTIES ('caching' = '{a=b} AND cdc = {c=d}')",
            "must be a map",
            "(k int) PARTITIONED BY (k) LOCATION 'elsewhere'",
            "no LOCATION")
        .forEach(
            (definition, reason) ->
                assertThatThrownBy(() -> spark.sql("CREATE TABLE t " + definition))
                    .hasMessageContaining(reason));
    assertThat(rows("SHOW TABLES")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (k int, v int) TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v text')  | declared as int
          (v int, k int) TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v int')   | not in its place
          (key string, name int) TBLPROPERTIES ('family' = 'standard')        | declared as int
          TBLPROPERTIES ('cql' = 'k int PRIMARY KEY', 'value_type' = 'int')   | set family
          (k int COMMENT 'cql: uuid') PARTITIONED BY (k)                      | read as string
          (k int, s int COMMENT 'cql: int static') PARTITIONED BY (k)         | static
          (k interval day) PARTITIONED BY (k)                                 | duration
          (k int) USING csv PARTITIONED BY (k)                                | no csv tables
          (k int) USING parquet PARTITIONED BY (k)                            | no parquet tables
          USING parquet PARTITIONED BY (k) AS SELECT 1 k                      | no parquet tables
          """)
  void refusesADefinitionThatPromisesAnotherTable(String definition, String reason) {
    assertThatThrownBy(() -> spark.sql("CREATE TABLE t " + definition))
        .hasMessageContaining(reason);
    assertThat(rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void aWriterThatNamesNoFormatCreatesATable() {
    spark.sql("SELECT 1 k").write().partitionBy("k").option("clustering_key", "").saveAsTable("t");

    assertThat(rows("SELECT * FROM t")).containsExactly("1");
    assertThatThrownBy(
            () -> spark.sql("CREATE OR REPLACE TABLE t (k int) USING parquet PARTITIONED BY (k)"))
        .hasMessageContaining("no parquet tables");
  }

  @Test
  void aTableMadeFromDataNeedsItsWholeKey() {
    Dataset<Row> data = spark.sql("SELECT id % 3 pet, id hr FROM range(30)");
    String select = " PARTITIONED BY (pet) AS SELECT id % 3 pet, id hr FROM range(30)";
    String path = folder.resolve("saved").toString();
    data.write().partitionBy("pet").option("clustering_key", "hr").saveAsTable("kept");

    for (ThrowingCallable create :
        List.<ThrowingCallable>of(
            () -> spark.sql("CREATE TABLE t" + select),
            () -> spark.sql("REPLACE TABLE kept" + select),
            () -> data.write().format("parquet").partitionBy("pet").saveAsTable("t"),
            () -> data.write().partitionBy("pet").mode("overwrite").saveAsTable("kept"),
            () -> data.write().format("colonnade").partitionBy("pet").save(path),
            () -> data.writeTo("t").partitionedBy(data.col("pet")).create(),
            () ->
                spark
                    .readStream()
                    .format("rate")
                    .load()
                    .writeStream()
                    .partitionBy("value")
                    .toTable("wc.pets.t"))) {
      assertThatThrownBy(create).hasMessageContainingAll("one row for each", "clustering_key");
    }
    assertThat(rows("SHOW TABLES")).containsExactly("pets|kept|false");
    assertThat(spark.table("kept").count()).isEqualTo(30);
    assertThat(Path.of(path)).doesNotExist();
  }

  @Test
  void nothingIsWrittenInsideATablesFolder() throws IOException {
    spark.sql("CREATE TABLE t (k int) PARTITIONED BY (k)");
    Path table = folder.resolve("store/pets/t");
    Path link = Files.createSymbolicLink(folder.resolve("link"), table.resolve("_manifest"));
    Sparks.catalog("inner", table.resolve("store")).forEach(spark.conf()::set);
    Sparks.catalog("above", table.getParent()).forEach(spark.conf()::set);
    String[] before = table.toFile().list();
    Supplier<DataFrameWriter<Row>> writer =
        () ->
            spark.sql("SELECT 1 k").write().format("colonnade").option("cql", "k int PRIMARY KEY");
    Map<String, String> named = Map.of("keyspace", "a", "table", "b");

    for (ThrowingCallable write :
        List.<ThrowingCallable>of(
            () -> writer.get().save(table + "/deep/copy"),
            () -> writer.get().mode("append").save(link + "/copy"),
            () -> writer.get().options(named).save(table + "/store"),
            () -> writer.get().options(named).option("sstables", "nb").save(table.toString()),
            () -> spark.sql("CREATE NAMESPACE inner.a"),
            () -> spark.sql("CREATE NAMESPACE above.t"),
            () -> Maintenance.copy(spark, "wc.pets.t", "inner.a.b"),
            () -> Maintenance.sstables(spark, "wc.pets.t", table + "/out", "nb"))) {
      assertThatThrownBy(write).hasMessageContainingAll(table.toString(), "DROP TABLE");
    }
    assertThat(table.toFile().list()).containsExactlyInAnyOrder(before);
  }

  @Test
  void aSessionsSettingsForClustersLeaveAStoreAlone() {
    spark.sql("CREATE TABLE t (k int, a int, b int) PARTITIONED BY (k)");
    spark.sql("INSERT INTO t VALUES (1, 1, 1), (2, 1, 1)");
    Map.of(
            "output.ttl", "600",
            "output.timestamp", "5",
            "output.ignoreNulls", "true",
            "output.ifNotExists", "true",
            "sql.cluster", "east",
            "connection.hots", "node1")
        .forEach((name, value) -> spark.conf().set("spark.cassandra." + name, value));
    String path = folder.resolve("store/pets/t").toString();
    spark.read().format("colonnade").load(path).createOrReplaceTempView("by_path");

    spark.sql("INSERT INTO t VALUES (1, 2, NULL)");
    spark.sql("INSERT INTO by_path VALUES (2, 2, NULL)");

    assertThat(rows("SELECT a, b, _ttl_a FROM t")).containsExactly("2|null|null", "2|null|null");
  }

  @Test
  void aFormatsSourceIsReachedOnlyThroughItsDataFrame() {
    spark.sql("CREATE TABLE t (k int) PARTITIONED BY (k)");
    String path = folder.resolve("store/pets/t").toString();
    Dataset<Row> source = spark.read().format("colonnade").load(path);
    source.createOrReplaceTempView("mine");
    System.gc();
    spark.sql("INSERT INTO mine VALUES (1)");
    var relation = (DataSourceV2Relation) source.queryExecution().analyzed();
    String name = "colonnade_format." + relation.identifier().get();
    SparkSession other = Sparks.newSession(Map.of());

    for (String statement : List.of("SELECT * FROM ", "TRUNCATE TABLE ")) {
      assertThatThrownBy(() -> other.sql(statement + name).collectAsList())
          .hasStackTraceContaining("serves format");
    }
    assertThat(rows("SELECT * FROM mine")).containsExactly("1");
  }

  @Test
  void aFormatsOptionsAreReleasedWithItsPlans() {
    String secret = String.join("-", "a", "password");
    WeakReference<String> held = new WeakReference<>(secret);
    FormatCatalog.identify(OptionParser.parse(Map.of("spark.cassandra.auth.password", secret)));
    secret = null;

    for (int round = 0; round < 20 && !held.refersTo(null); round++) {
      System.gc();
      FormatCatalog.identify(Options.NONE);
    }
    assertThat(held.get()).isNull();
  }

  @Tag("spark4")
  @Test
  void sparksTimeIsWrittenAsATime() {
    assumeFalse(spark.version().matches("(3|4\\.0)\\..*"), "TIME came with Spark 4.1");
    spark.conf().set("spark.sql.timeType.enabled", "true");
    spark.sql("CREATE TABLE t TBLPROPERTIES ('cql' = 'k time PRIMARY KEY, v list<time>')");
    spark.sql("INSERT INTO t VALUES (TIME'07:01:00.25', array(TIME'00:00:01'))");
    spark.sql("CREATE TABLE own (k time) PARTITIONED BY (k)");

    assertThat(rows("SELECT * FROM t")).containsExactly("25260250000000|[1000000000]");
    assertThat(rows("DESCRIBE own")).contains("k|bigint|time, partition key");
  }

  @Tag("spark4")
  @Test
  void aCollationIsRefusedRatherThanLost() {
    assumeFalse(spark.version().startsWith("3."), "Spark 3 has no collations");
    spark.sql("CREATE TABLE plain (k string, a varchar(9), b char(2)) PARTITIONED BY (k)");

    assertThatThrownBy(
            () -> spark.sql("CREATE TABLE t (k string COLLATE UTF8_LCASE) PARTITIONED BY (k)"))
        .hasMessageContainingAll("Column k", "UTF8_LCASE");
  }

  @Test
  void aMissingKeyspaceIsNamedWithItsPlaceAndTheNearest() {
    for (String statement :
        List.of("SHOW TABLES IN wc.pest", "CREATE TABLE wc.pest.t (k int) PARTITIONED BY (k)")) {
      assertThatThrownBy(() -> rows(statement))
          .isInstanceOf(AnalysisException.class)
          .hasMessageContainingAll("no keyspace pest", folder.toString(), "Did you mean pets?");
    }
    assertThat(spark.catalog().tableExists("wc.pest.t")).isFalse();
  }

  @Test
  void aTablesFolderIsNoCatalog() {
    spark.sql(
        "CREATE TABLE t PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '') AS SELECT 1 k");
    Sparks.catalog("one", folder.resolve("store/pets/t")).forEach(spark.conf()::set);

    assertThatThrownBy(() -> rows("SHOW NAMESPACES IN one"))
        .hasMessageContaining("is the folder of one table");
  }

  @Test
  void aCommentGivesAColumnItsCqlType() {
    spark.sql(
        "CREATE TABLE t (k string COMMENT 'cql: uuid', c int, s int COMMENT 'cql: int static')"
            + " PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = 'c')");

    assertThat(rows("DESCRIBE t")).contains("k|string|uuid, partition key", "s|int|int, static");
  }

  @Test
  void aKeyspaceComesBeforeAViewOfTheSameName() {
    spark.sql(
        "CREATE TABLE lab PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '') AS SELECT 1 k, 2 v");
    assertThat(rows("SELECT name, value FROM lab.cells")).containsExactly("v|2");

    spark.sql("CREATE NAMESPACE wc.lab");
    spark.sql(
        "CREATE TABLE lab.cells PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '') AS SELECT 3 k");
    assertThat(rows("SELECT * FROM lab.cells")).containsExactly("3");
    assertThat(rows("SELECT name, value FROM pets.lab.cells")).containsExactly("v|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../../out", "/a.b", "it's \"so\" `x`", "%2E *{é}"})
  void keyspaceAndTableNamesStayNames(String name) {
    String quoted = "`" + name.replace("`", "``") + "`";
    String table = "wc." + quoted + "." + quoted;
    spark.sql("CREATE NAMESPACE wc." + quoted);
    spark.sql("USE wc." + quoted);
    spark.sql(
        "CREATE TABLE "
            + table
            + " PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '') AS SELECT 1 k, struct(2 AS x) v");
    Maintenance.copy(spark, table, "wc.pets." + quoted);

    assertThat(spark.sql("SHOW TABLES").first().getString(1)).isEqualTo(name);
    // Spark 4.3 itself fails on such a name in first position, while it looks for a catalog of that
    // name.
    String named = spark.version().startsWith("4.3.") ? table : quoted + "." + quoted;
    assertThat(rows("SELECT k, name FROM " + named + ".cells")).containsExactly("1|v");
    spark.sql("DROP NAMESPACE wc." + quoted + " CASCADE");
    assertThat(rows("SELECT * FROM wc.pets." + quoted)).containsExactly("1|{2}");
    assertThat(folder.toFile().list()).containsExactly("store");
    assertThat(folder.resolve("store").toFile().list()).containsExactly("pets");
  }

  @Test
  void filesCanStillBeQueriedByPath() {
    Path parquet = folder.resolve("numbers");
    spark.range(3).write().parquet(parquet.toString());

    assertThat(rows("SELECT sum(id) FROM parquet.`" + parquet + "`")).containsExactly("3");
  }

  @Test
  void aSessionSetsOptionsForSql() {
    spark.sql("CREATE TABLE t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, big varint')");
    String big = "9".repeat(50);
    spark.sql("INSERT INTO t VALUES (1, '" + big + "')");
    assertThatThrownBy(() -> rows("SELECT big FROM t")).hasStackTraceContaining("asString");
    assertThatThrownBy(() -> spark.read().option("asString", "big").table("t").collectAsList())
        .hasMessageContaining("set spark.colonnade.asString first");

    spark.sql("SET spark.colonnade.asString = big, of_another_table");
    assertThat(rows("SELECT big FROM t")).containsExactly(big);

    spark.sql("SET spark.colonnade.allowFiltering = false");
    assertThatThrownBy(() -> rows("SELECT k FROM t WHERE big = '1'")).hasMessageContaining("big");
  }

  @Test
  void aCatalogMustSayWhereItsDataIs() {
    spark.conf().set("spark.sql.catalog.lost", Sparks.CATALOG);
    assertThatThrownBy(() -> rows("SHOW NAMESPACES IN lost")).hasMessageContaining("set path");

    spark.conf().set("spark.sql.catalog.typo", Sparks.CATALOG);
    spark.conf().set("spark.sql.catalog.typo.pth", folder.toString());
    assertThatThrownBy(() -> rows("SHOW NAMESPACES IN typo"))
        .hasMessageContaining("Did you mean path?");
  }

  private List<String> rows(String query) {
    return Rows.inOrder(spark.sql(query));
  }
}
