package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.util.Throwables.getStackTrace;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.backend.cluster.Cluster;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.NodeAdmin;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reaching clusters from Spark: an open one, and one with roles, masks and guardrails. */
class ClusterAccessTest {
  private static final String PASSWORD = "spark.cassandra.auth.password";
  private static final String SECRET = "-secret";

  private static CassandraNode locked;
  private static Map<String, String> login;
  private Map<String, String> settings;
  private SparkSession spark;

  @BeforeAll
  static void start() {
    locked =
        CassandraNode.builder()
            .login()
            .yaml("authorizer", "CassandraAuthorizer")
            .yaml("permissions_validity", "1h")
            .yaml("dynamic_data_masking_enabled", true)
            .format("oa")
            .start();
    for (CassandraNode node : new CassandraNode[] {locked, CassandraNode.shared()}) {
      node.createKeyspace("surgery");
      node.execute("CREATE TABLE surgery.pets (k int PRIMARY KEY, name text)");
      node.execute("CREATE INDEX ON surgery.pets (name)");
    }
    locked.execute("CREATE TABLE surgery.bills (k int PRIMARY KEY)");
    locked.execute("CREATE ROLE vet WITH LOGIN = true AND PASSWORD = 'vet" + SECRET + "'");
    locked.execute("GRANT SELECT ON surgery.pets TO vet");
    locked.execute("GRANT MODIFY ON surgery.pets TO vet");
    locked.execute("INSERT INTO surgery.pets (k, name) VALUES (1, 'Rex')");
    CassandraNode.shared().execute("INSERT INTO surgery.pets (k, name) VALUES (1, 'Tom')");
    locked.createKeyspace("ward");
    for (String role : List.of("owner", "clerk")) {
      locked.execute(
          "CREATE ROLE %s WITH LOGIN = true AND PASSWORD = '%s'".formatted(role, SECRET));
    }
    locked.execute("GRANT ALL ON KEYSPACE ward TO owner");
    locked.execute("GRANT CREATE, DROP, SELECT, MODIFY ON KEYSPACE ward TO clerk");
    login = new HashMap<>(locked.settings());
    login.put("spark.cassandra.auth.username", "vet");
    login.put(PASSWORD, "vet" + SECRET);
  }

  @AfterAll
  static void stop() {
    locked.close();
  }

  @BeforeEach
  void openSession() {
    settings = new HashMap<>(CassandraNode.shared().settings());
    settings.put("spark.sql.catalog.open", Sparks.CATALOG);
    settings.put("spark.sql.catalog.locked", Sparks.CATALOG);
    login.forEach((key, value) -> settings.put("spark.sql.catalog.locked." + key, value));
    login.forEach((key, value) -> settings.put("second/" + key, value));
    for (String role : List.of("owner", "clerk")) {
      String catalog = "spark.sql.catalog." + role;
      settings.put(catalog, Sparks.CATALOG);
      locked.settings().forEach((key, value) -> settings.put(catalog + "." + key, value));
      settings.put(catalog + ".spark.cassandra.auth.username", role);
      settings.put(catalog + "." + PASSWORD, SECRET);
    }
    settings.put("spark.colonnade.confirm.truncate", "true");
    spark = Sparks.newSession(settings);
  }

  @Test
  void oneQueryReadsTwoClusters() {
    String join = "SELECT * FROM open.surgery.pets JOIN locked.surgery.pets USING (k)";

    assertThat(Rows.of(spark.sql(join))).containsExactly("1|Tom|Rex");
    assertThat(Rows.of(pets().load().union(pets().option("cluster", "second").load())))
        .containsExactly("1|Rex", "1|Tom");
  }

  @Test
  void aRoleNeedsNoGrantOnSystemTables() {
    assertThat(Rows.of(spark.sql("SELECT k FROM locked.surgery.pets WHERE name = 'Rex'")))
        .containsExactly("1");
    refused(
        () -> spark.table("locked.surgery.bills").count(), "surgery.bills", "SELECT permission");
  }

  @Test
  void whatIsWrongIsNamed() throws IOException {
    refused(() -> pets().options(login).option(PASSWORD, "bad" + SECRET).load(), "login of vet");
    refused(() -> pets().options(locked.settings()).load(), "needs a login");
    refused(() -> pets().option("keyspace", "clinik").load().count(), "no keyspace clinik");
    refused(() -> pets().option("table", "pest").load().count(), "no table surgery.pest");
    refused(() -> spark.sql("SELECT * FROM open.surgery.pest"), "`surgery`.`pest` cannot be found");
    refused(() -> pets().option(PASSWORD + "s", "bad" + SECRET).load(), PASSWORD + "?");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String host = "127.0.0.1:" + silent.getLocalPort();
      DataFrameReader reader = pets().option("spark.cassandra.connection.timeoutMS", 300);
      refused(() -> reader.option("host", host).load(), "Cannot connect", host);
    }
  }

  @Test
  void theLogNamesAKeyWithoutEffectAndNoPassword() {
    String log =
        logOf(
            () ->
                pets()
                    .options(login)
                    // A session of its own, so that the login is in this log too.
                    .option("spark.cassandra.connection.timeoutMS", 59_000)
                    .option("spark.cassandra.output.batch.grouping.key", "none")
                    .load()
                    .write()
                    .insertInto("locked.surgery.pets"));

    assertThat(log)
        .contains("spark.cassandra.output.batch.grouping.key has no effect", "Running task")
        .doesNotContain(SECRET);
  }

  @Test
  void anOverwriteThatAGuardrailWouldStopHalfWayChangesNothing() {
    locked.execute("CREATE TABLE ward.beds (k int PRIMARY KEY, v int)");
    locked.execute("INSERT INTO ward.beds (k, v) VALUES (1, 1)");
    Runnable overwrite = () -> spark.sql("INSERT OVERWRITE owner.ward.beds SELECT 2, 2");
    Runnable replace =
        () ->
            spark.sql(
                "REPLACE TABLE owner.ward.beds TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, v int') AS SELECT 2 k, 2 v");
    Runnable truncateFirst =
        () ->
            spark
                .sql("SELECT 2 k, 2 v")
                .write()
                .mode("overwrite")
                .option("spark.cassandra.output.truncateFirst", true)
                .option("writetime", 5)
                .insertInto("owner.ward.beds");

    guarded(
        (g, on) -> g.setUserTimestampsEnabled(!on),
        () -> keepsBeds("user_timestamps", overwrite, replace, truncateFirst));
    guarded(
        (g, on) -> g.setDropTruncateTableEnabled(!on),
        () -> keepsBeds("drop_truncate", overwrite, replace));
    guarded(
        (g, on) -> g.setReadConsistencyLevelsDisallowedCSV(on ? "LOCAL_QUORUM" : ""),
        () -> keepsBeds("read_consistency", overwrite));
    spark.conf().set("spark.cassandra.output.consistency.level", "ALL");
    guarded(
        (g, on) -> g.setWriteConsistencyLevelsDisallowedCSV(on ? "ALL" : ""),
        () -> keepsBeds("write_consistency", overwrite, truncateFirst));

    locked.execute("CREATE TABLE surgery.rota (k int PRIMARY KEY)");
    locked.execute("GRANT SELECT ON surgery.rota TO clerk");
    locked.execute("GRANT CREATE ON KEYSPACE surgery TO clerk");
    refused(() -> spark.sql("INSERT OVERWRITE clerk.surgery.rota SELECT 1"), "MODIFY", "unchanged");
  }

  @Test
  void anOverwriteFitsItsPagesToTheGuardrail() {
    locked.execute("CREATE TABLE ward.cots (k int PRIMARY KEY, v int)");

    guarded(
        (g, on) -> g.setPageSizeThreshold(-1, on ? 100 : -1),
        () -> spark.sql("INSERT OVERWRITE owner.ward.cots VALUES (1, 1), (2, null)"));

    assertThat(Rows.of(spark.table("owner.ward.cots"))).containsExactly("1|1", "2|null");
  }

  @Test
  void masksFollowTheirColumnsOrTheCopyIsRefused(@TempDir Path folder) {
    locked.execute(
        "CREATE TABLE ward.notes (k int PRIMARY KEY, note text MASKED WITH mask_replace('not shown'))");
    locked.execute("CREATE TABLE ward.bare (k int PRIMARY KEY, note text)");
    locked.execute("INSERT INTO ward.notes (k, note) VALUES (1, 'clear')");
    Sparks.catalog("store", folder).forEach(spark.conf()::set);

    Maintenance.copy(spark, "owner.ward.notes", "owner.ward.copied");
    spark.sql(
        "REPLACE TABLE owner.ward.copied TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, note text') AS SELECT * FROM owner.ward.copied");
    assertThat(Rows.of(spark.table("clerk.ward.copied"))).containsExactly("1|not shown");
    assertThat(Rows.of(spark.table("owner.ward.copied"))).containsExactly("1|clear");

    Cluster cluster =
        Cluster.connect(
            Map.of(
                "spark.cassandra.connection.host",
                locked.host() + ":" + locked.port(),
                "spark.cassandra.auth.username",
                "cassandra",
                PASSWORD,
                "cassandra"));
    Table notes = cluster.table("ward", "notes");
    TableWrite overwrite =
        notes.write(
            new WriteRequest(notes.schema().columns(), true, false, false, false, 1, null, true));
    overwrite.start();
    assertThat(
            locked
                .execute("SELECT table_name FROM system_schema.column_masks")
                .map(row -> row.getString(0)))
        .anyMatch(name -> name.startsWith("colonnade_"));
    overwrite.abort(List.of());

    for (String target : List.of("owner.ward.bare", "store.ward.notes", "open.surgery.notes")) {
      refused(
          () -> Maintenance.copy(spark, "owner.ward.notes", target), "note", "output.dropMasks");
    }
    refused(
        () ->
            Maintenance.sstables(spark, "owner.ward.notes", folder.resolve("out").toString(), "nb"),
        "output.dropMasks");
    spark.conf().set("spark.cassandra.output.dropMasks", "true");
    Maintenance.copy(spark, "owner.ward.notes", "store.ward.notes");
    assertThat(Rows.of(spark.table("store.ward.notes"))).containsExactly("1|clear");
  }

  @Test
  void aMaskIsNeverWrittenAsData() {
    locked.execute("CREATE TABLE ward.cards (k int PRIMARY KEY, pin text MASKED WITH DEFAULT)");
    locked.execute("INSERT INTO ward.cards (k, pin) VALUES (1, '1234')");
    locked.execute("GRANT SELECT_MASKED ON ward.cards TO clerk");
    locked.execute("CREATE TABLE ward.locks (k int PRIMARY KEY, pin text MASKED WITH DEFAULT)");

    refused(() -> Maintenance.copy(spark, "clerk.ward.cards", "clerk.ward.stars"), "pin", "UNMASK");
    for (String verb : List.of("OVERWRITE", "INTO")) {
      refused(
          () ->
              spark.sql(
                  "INSERT %s clerk.ward.cards SELECT * FROM clerk.ward.cards".formatted(verb)),
          "pin",
          "UNMASK");
    }
    refused(() -> spark.sql("UPDATE clerk.ward.cards SET pin = pin || '5'"), "pin", "UNMASK");
    refused(() -> spark.sql("DELETE FROM clerk.ward.cards WHERE pin <> '1234'"), "pin", "UNMASK");
    assertThat(Rows.of(spark.table("owner.ward.cards"))).containsExactly("1|1234");

    // The node has cached the role's permissions, and goes on masking after the grant.
    assertThat(Rows.of(spark.table("clerk.ward.locks"))).isEmpty();
    locked.execute("GRANT UNMASK ON ward.locks TO clerk");
    refused(() -> Maintenance.copy(spark, "clerk.ward.locks", "clerk.ward.stars"), "pin", "UNMASK");
  }

  @Test
  void pushdownOnAMaskedKeyChangesNoAnswer() {
    locked.execute(
        "CREATE TABLE ward.stays (who text MASKED WITH mask_inner(1, null), day int, age int static, v int, PRIMARY KEY (who, day))");
    locked.execute("GRANT SELECT_MASKED ON ward.stays TO clerk");
    for (int i = 0; i < 18; i++) {
      locked.execute(
          "INSERT INTO ward.stays (who, day, age, v) VALUES (?, ?, ?, ?)",
          (i % 6 < 4 ? "a" : "b") + i % 6,
          i / 6,
          i % 6,
          i);
    }
    SparkSession session = Sparks.withExtensions(settings);
    List<String> queries =
        List.of(
            "SELECT who, count(*), sum(age), max(day) FROM t GROUP BY who",
            "SELECT DISTINCT who FROM t",
            "SELECT * FROM t WHERE who = 'b*'",
            "SELECT * FROM t WHERE day IN (0, 2)",
            "SELECT who, max(day) FROM t GROUP BY who");

    for (String query : queries) {
      session
          .read()
          .option("pushdown", false)
          .table("clerk.ward.stays")
          .createOrReplaceTempView("t");
      List<String> unpushed = Rows.of(session.sql(query));
      session.read().option("splitCount", 1).table("clerk.ward.stays").createOrReplaceTempView("t");
      assertThat(Rows.of(session.sql(query))).as(query).isNotEmpty().isEqualTo(unpushed);
    }
    assertThat(Rows.of(session.sql(queries.get(0)))).containsExactly("a*|12|18|2", "b*|6|27|2");
  }

  @Test
  void aKeyOnlyRowThatExpiresAfter2038StillExpiresInItsCopy() {
    locked.execute("CREATE TABLE ward.tags (k int PRIMARY KEY)");
    locked.execute("INSERT INTO ward.tags (k) VALUES (1) USING TTL 600000000");
    locked.execute("INSERT INTO ward.tags (k) VALUES (2)");

    Maintenance.copy(spark, "owner.ward.tags", "owner.ward.later_tags");

    LongFunction<List<Integer>> keysAfter =
        seconds ->
            locked
                .session()
                .execute(
                    SimpleStatement.newInstance("SELECT k FROM ward.later_tags")
                        .setNowInSeconds((int) (Instant.now().getEpochSecond() + seconds)))
                .map(row -> row.getInt(0))
                .all();
    assertThat(keysAfter.apply(599_999_000)).containsExactlyInAnyOrder(1, 2);
    assertThat(keysAfter.apply(600_000_100)).containsExactly(2);
  }

  private static void guarded(
      BiConsumer<NodeAdmin.Guardrails, Boolean> guardrail, Runnable action) {
    locked.guardrails(all -> guardrail.accept(all, true));
    try {
      action.run();
    } finally {
      locked.guardrails(all -> guardrail.accept(all, false));
    }
  }

  private static void keepsBeds(String guardrail, Runnable... writes) {
    for (Runnable write : writes) {
      refused(write::run, guardrail);
      assertThat(locked.execute("SELECT k FROM ward.beds").map(row -> row.getInt(0)))
          .containsExactly(1);
      assertThat(
              locked
                  .execute("SELECT table_name FROM system_schema.tables")
                  .map(row -> row.getString(0)))
          .noneMatch(name -> name.startsWith("colonnade_"));
    }
  }

  private DataFrameReader pets() {
    return spark.read().format("colonnade").option("keyspace", "surgery").option("table", "pets");
  }

  private static void refused(ThrowingCallable action, String... words) {
    assertThatThrownBy(action)
        .hasMessageContainingAll(words)
        .satisfies(error -> assertThat(getStackTrace(error)).doesNotContain(SECRET));
  }

  /** All that Spark, the driver and Colonnade log at any level. */
  private static String logOf(Runnable action) {
    StringWriter text = new StringWriter();
    WriterAppender appender =
        WriterAppender.createAppender(
            PatternLayout.createDefaultLayout(), null, text, "capture", false, true);
    appender.start();
    LoggerContext context = LoggerContext.getContext(false);
    Configuration configuration = context.getConfiguration();
    for (String name : new String[] {"io.colonnade", "com.datastax", "org.apache.spark"}) {
      LoggerConfig logger = new LoggerConfig(name, Level.ALL, false);
      logger.addAppender(appender, null, null);
      configuration.removeLogger(name);
      configuration.addLogger(name, logger);
    }
    context.updateLoggers();
    try {
      action.run();
    } finally {
      context.reconfigure();
    }
    return text.toString();
  }
}
