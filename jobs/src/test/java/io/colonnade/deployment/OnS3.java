package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.Maintenance;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.deployment.RequestLog.Request;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Run by {@link FileSystemsIT}. Each table has the same number of simulated readings. */
final class OnS3 {
  private static final int READINGS = 3_000_000;
  private static final String CQL = "pet int, at int, rate int, PRIMARY KEY (pet, at)";
  private static final Map<String, Integer> PETS =
      Map.of("wide", 60, "medium", 2_000, "narrow", 300_000);
  private static final Path STORE = Folders.temporary();
  private static final Path SNAPSHOT = Folders.temporary();

  @AutoClose private static ObjectStore s3;
  private static SparkSession spark;
  private static int copies;

  @BeforeAll
  static void makeTables() throws IOException {
    s3 = new ObjectStore();
    Map<String, String> settings = new HashMap<>(s3.settings());
    settings.putAll(Sparks.catalog("wc", STORE));
    spark = Sparks.withExtensions(settings);
    spark.sql("CREATE NAMESPACE wc.pets");
    PETS.forEach(
        (table, pets) -> {
          String name = "wc.pets." + table;
          spark.sql("CREATE TABLE %s TBLPROPERTIES ('cql' = '%s')".formatted(name, CQL));
          spark.sql(
              "INSERT INTO %s SELECT int(id div %d), int(id %% %2$d), hash(id) FROM range(%d)"
                  .formatted(name, READINGS / pets, READINGS));
          Maintenance.sstables(spark, name, SNAPSHOT.toString(), "nb");
        });
  }

  /**
   * Every case reads a new copy, so that no metadata is cached. Hadoop 3.5 fetches a small index
   * whole.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # table | most requests | most bytes, in tables | query
          wide   | 80 | 1.2  | SELECT sum(hash(*)) FROM %s
          medium | 80 | 1.2  | SELECT sum(hash(*)) FROM %s
          narrow | 80 | 1.2  | SELECT sum(hash(*)) FROM %s
          wide   | 80 | 1.2  | SELECT sum(hash(*)) FROM (SELECT pet, max(rate) FROM %s GROUP BY pet)
          wide   | 80 | 1.2  | SELECT sum(x) FROM (SELECT lag(rate) OVER (PARTITION BY pet ORDER BY at) x FROM %s)
          medium | 80 | 1.2  | SELECT sum(x) FROM (SELECT lag(rate) OVER (PARTITION BY pet ORDER BY at) x FROM %s)
          narrow | 80 | 1.2  | SELECT sum(x) FROM (SELECT lag(rate) OVER (PARTITION BY pet ORDER BY at) x FROM %s)
          wide   | 80 | 1.2  | SELECT sum(hash(*)) FROM %s WHERE at BETWEEN 5 AND 8
          medium | 80 | 1.2  | SELECT sum(hash(*)) FROM %s WHERE at BETWEEN 5 AND 8
          narrow | 80 | 1.2  | SELECT sum(hash(*)) FROM %s WHERE at BETWEEN 5 AND 8
          medium | 80 | 1.2  | SELECT sum(hash(*)) FROM (SELECT pet, max(at) FROM %s GROUP BY pet)
          narrow | 80 | 1.2  | SELECT sum(hash(*)) FROM (SELECT DISTINCT pet FROM %s)
          wide   | 40 | 0.15 | SELECT sum(hash(*)) FROM %s WHERE pet = 7 AND at BETWEEN 30000 AND 30100
          narrow | 40 | 0.15 | SELECT sum(hash(*)) FROM %s WHERE pet = 7
          """)
  void readsAreFewAndLarge(String table, int mostRequests, double mostTables, String query)
      throws IOException, InterruptedException {
    Path files = SNAPSHOT.resolve("pets").resolve(table);
    String copy = s3.upload(files, "copy-" + ++copies);
    s3.requests().take();

    spark
        .read()
        .format("colonnade")
        .option("cql", CQL)
        .load(copy)
        .createOrReplaceTempView("remote");
    List<Row> answer = spark.sql(query.formatted("remote")).collectAsList();

    List<Request> requests = s3.requests().take();
    long bytes = requests.stream().mapToLong(Request::bytes).sum();
    System.out.printf(
        "%d requests for %,d of %,d bytes: %s%n",
        requests.size(), bytes, size(files), query.formatted(table));
    assertThat(answer).isEqualTo(spark.sql(query.formatted("wc.pets." + table)).collectAsList());
    assertThat(requests.size()).isBetween(1, mostRequests);
    assertThat(bytes).isLessThan((long) (mostTables * size(files)));
  }

  @Test
  void aCopyOfAStoreIsReadButNeverWritten() throws IOException, InterruptedException {
    spark.conf().set("spark.sql.catalog.s3", Sparks.CATALOG);
    spark.conf().set("spark.sql.catalog.s3.path", s3.upload(STORE, "store"));
    s3.requests().take();

    assertThat(spark.table("s3.pets.wide").count()).isEqualTo(READINGS);
    for (String statement :
        List.of(
            "INSERT INTO s3.pets.wide VALUES (1, 1, 1)",
            "DELETE FROM s3.pets.wide WHERE pet = 1",
            "TRUNCATE TABLE s3.pets.wide",
            "ALTER TABLE s3.pets.wide ADD COLUMN more int",
            "DROP TABLE s3.pets.wide",
            "DROP NAMESPACE s3.pets CASCADE",
            "CREATE NAMESPACE s3.more",
            "CREATE TABLE s3.pets.more PARTITIONED BY (k) TBLPROPERTIES ('clustering_key' = '') AS SELECT 1 k")) {
      assertThatThrownBy(() -> spark.sql(statement), statement)
          .hasMessageContaining("a commit on s3a would not be atomic");
    }
    assertThatThrownBy(() -> Maintenance.compact(spark, "s3.pets.wide"))
        .hasMessageContaining("would not be atomic");
    assertThatThrownBy(
            () ->
                spark
                    .range(1)
                    .write()
                    .format("colonnade")
                    .option("cql", "id bigint PRIMARY KEY")
                    .save(s3.path("new")))
        .hasMessageContaining("would not be atomic");
    assertThat(s3.requests().take()).extracting(Request::method).isSubsetOf("GET", "HEAD");
  }

  private static long size(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
