package io.colonnade.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.util.Throwables.getStackTrace;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;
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

/** Reaching clusters from Spark: an open one, and one whose role may use a single table. */
class ClusterAccessTest {
  private static final String PASSWORD = "spark.cassandra.auth.password";
  private static final String SECRET = "-secret";

  private static CassandraNode locked;
  private static Map<String, String> login;
  private SparkSession spark;

  @BeforeAll
  static void start() {
    locked = CassandraNode.builder().login().yaml("authorizer", "CassandraAuthorizer").start();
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
    Map<String, String> settings = new HashMap<>(CassandraNode.shared().settings());
    settings.put("spark.sql.catalog.open", Sparks.CATALOG);
    settings.put("spark.sql.catalog.locked", Sparks.CATALOG);
    login.forEach((key, value) -> settings.put("spark.sql.catalog.locked." + key, value));
    login.forEach((key, value) -> settings.put("second/" + key, value));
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
