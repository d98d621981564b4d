package io.colonnade.connector.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.Rows;
import io.colonnade.connector.testing.Sparks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.EventLoggingListener;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/** Secret options stay out of all that Spark shows or logs of a query. */
class SecretsTest {
  private static final String PATTERN = "spark.sql.redaction.options.regex";
  // Spark hides by itself any value that has a word such as "secret" in it.
  private static final String VALUE = "hunter2";
  private static final List<String> NAMES =
      List.of(
          "fs.azure.account.key.acme.dfs.core.windows.net",
          "fs.azure.sas.data.acme.blob.core.windows.net",
          "fs.gs.auth.service.account.private.key",
          "fs.s3a.encryption.key",
          "fs.s3a.bucket.b.secret.key",
          "dfs.adls.oauth2.credential",
          "spark.cassandra.auth.password",
          "spark.cassandra.connection.ssl.keyStore.password");

  @TempDir Path folder;

  @Test
  void noPlanPropertyOrEventHoldsASecret() throws Exception {
    Map<String, String> secrets = new HashMap<>();
    Map<String, String> settings = new HashMap<>(Sparks.catalog("wc", folder.resolve("store")));
    for (String name : NAMES) {
      secrets.put(name, VALUE);
      settings.put(name, VALUE);
      settings.put("spark.sql.catalog.wc." + name, VALUE);
    }
    settings.put("spark.sql.ui.explainMode", "extended");
    SparkSession spark = Sparks.newSession(settings);
    var before = spark.conf().getAll();
    SparkContext context = spark.sparkContext();
    Path events = Files.createDirectory(folder.resolve("events"));
    var log =
        new EventLoggingListener(
            "app",
            Option.empty(),
            events.toUri(),
            context
                .getConf()
                .set("spark.eventLog.compress", "false")
                .set("spark.eventLog.rolling.enabled", "false"),
            context.hadoopConfiguration());
    log.start();
    context.listenerBus().addToEventLogQueue(log);
    String shown;
    try {
      shown = useEveryWay(spark, secrets);
      context.listenerBus().waitUntilEmpty();
    } finally {
      context.removeSparkListener(log);
      log.stop();
    }

    assertThat(shown).contains("fs.s3a.encryption.key").doesNotContain(VALUE);
    try (Stream<String> lines = Files.lines(events.resolve("app"))) {
      List<String> named = lines.filter(line -> line.contains("fs.s3a.encryption.key")).toList();
      assertThat(named)
          .anyMatch(line -> line.contains("SparkListenerJobStart"))
          .anyMatch(line -> line.contains("SQLExecutionStart"));
    }
    assertThat(Files.readString(events.resolve("app")).split("[,{]", -1))
        .filteredOn(part -> part.contains(VALUE))
        .isEmpty();
    assertThat(spark.conf().getAll()).isEqualTo(before);
  }

  @Test
  void aSessionsOwnPatternIsKeptAndWidened() {
    SparkSession spark = Sparks.newSession(Sparks.catalog("wc", folder));
    spark.conf().set(PATTERN, "mine");
    spark.sql("SHOW NAMESPACES IN wc");
    Map.of("mine", VALUE, "fs.s3a.encryption.key", VALUE, "place", "abfs://c@a.dfs.core.net/keys")
        .forEach(spark.conf()::set);

    assertThat(Rows.of(spark.sql("SET")).toString()).contains("/keys").doesNotContain(VALUE);
  }

  /** Returns the plans and descriptions. */
  private String useEveryWay(SparkSession spark, Map<String, String> secrets) throws Exception {
    String path = folder.resolve("store/pets/t").toString();
    Dataset<Row> data = spark.sql("SELECT 1 k");
    data.write().format("colonnade").options(secrets).option("cql", "k int PRIMARY KEY").save(path);
    data.write().format("colonnade").options(secrets).mode("overwrite").save(path);
    data.writeTo("wc.pets.t").options(secrets).append();
    Dataset<Row> read = spark.read().format("colonnade").options(secrets).load(path);
    read.createOrReplaceTempView("read");
    assertThat(read.collectAsList()).hasSize(1);

    StringBuilder shown = new StringBuilder();
    for (String mode : List.of("", "EXTENDED", "CODEGEN", "COST", "FORMATTED")) {
      shown.append(Rows.of(spark.sql("EXPLAIN " + mode + " INSERT INTO read TABLE wc.pets.t")));
    }
    for (String statement :
        List.of("DESCRIBE EXTENDED", "SHOW TBLPROPERTIES", "SHOW CREATE TABLE")) {
      shown.append(Rows.of(spark.sql(statement + " wc.pets.t")));
    }
    return shown.append(Rows.of(spark.sql("SET"))).toString();
  }
}
