package io.colonnade.jobs.cli;

import io.colonnade.connector.options.Secrets;
import io.colonnade.jobs.files.LocalDisk;
import io.colonnade.storage.ColonnadeException;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that shape the Spark session. */
public final class SessionOptions {
  private static final String MASTER = "spark.master";
  private static final String REDACTION = "spark.redaction.regex";
  private static final String SPARKS_REDACTION = "(?i)secret|password|token|access[.]?key";
  private static final String TIME_ZONE = "spark.sql.session.timeZone";

  @Option(
      names = "--zone",
      order = 1000,
      paramLabel = "ZONE",
      defaultValue = "UTC",
      description = "The zone of days, hours and times without an offset. Default: UTC.")
  ZoneId zone;

  @Option(
      names = "--conf",
      order = 1001,
      paramLabel = "KEY=VALUE",
      description = "A Spark setting, such as spark.cassandra.auth.username=analyst.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--conf-file",
      order = 1002,
      paramLabel = "FILE",
      description = "More settings, as in spark-defaults.conf: the place for a password.")
  @Nullable Path file;

  public ZoneId zone() {
    return zone;
  }

  /** The settings as command-line arguments. */
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    settings().forEach((key, value) -> arguments.add("--conf=" + key + "=" + value));
    return arguments;
  }

  private Map<String, String> settings() {
    Map<String, String> all = new LinkedHashMap<>();
    if (file != null) {
      Properties properties = new Properties();
      try {
        properties.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
      } catch (IOException | IllegalArgumentException e) {
        throw new ColonnadeException("Cannot read --conf-file %s: %s".formatted(file, e), e);
      }
      properties.forEach((key, value) -> all.put(key.toString(), value.toString().strip()));
    }
    // The key is not shown, as it may be a password on a line of its own.
    if (all.keySet().stream().anyMatch(SessionOptions::isBare)) {
      throw bare("A line of --conf-file " + file, "NAME");
    }
    for (String key : settings.keySet()) {
      if (isBare(key)) {
        throw bare("--conf " + key, key);
      }
    }
    all.putAll(settings);
    if (all.containsKey(TIME_ZONE)) {
      throw new ColonnadeException("Give the zone with --zone, not as " + TIME_ZONE);
    }
    return all;
  }

  /** Spark would accept and ignore a connector's option, such as asOf, without its prefix. */
  private static boolean isBare(String key) {
    return !key.contains(".");
  }

  private static ColonnadeException bare(String where, String option) {
    return new ColonnadeException(
        "%s names no Spark setting. Give an option of the connector as spark.colonnade.%s"
            .formatted(where, option));
  }

  /** A new session. Spark runs locally unless {@code spark-submit} or a setting names a master. */
  public SparkSession start(String name) {
    Map<String, String> all = settings();
    SparkSession spark =
        (SparkSession.getDefaultSession().isDefined()
                ? SparkSession.getDefaultSession().get()
                : SparkSession.builder().config(sparkConf(name, all)).getOrCreate())
            .newSession();
    all.forEach(
        (key, value) -> {
          if (!key.equals(REDACTION) && !value.equals(spark.conf().get(key, null))) {
            spark.conf().set(key, value);
          }
        });
    spark.conf().set(TIME_ZONE, zone.getId());
    // Otherwise Spark would replace text such as ${name}, even inside quotes.
    spark.conf().set("spark.sql.variable.substitute", false);
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    SparkSession.setActiveSession(spark);
    return spark;
  }

  /** Spark would otherwise leave an empty spark-warehouse wherever a command is run. */
  private static String temporaryFolder() {
    File folder = new File(System.getProperty("java.io.tmpdir"), "colonnade-" + UUID.randomUUID());
    folder.deleteOnExit();
    return folder.toString();
  }

  private static SparkConf sparkConf(String name, Map<String, String> settings) {
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    if (!conf.contains(MASTER)) {
      conf.set(MASTER, "local[*]")
          .setIfMissing("spark.ui.enabled", "false")
          .setIfMissing("spark.driver.host", "localhost")
          .setIfMissing("spark.sql.warehouse.dir", temporaryFolder())
          .setIfMissing("spark.hadoop.fs.file.impl", LocalDisk.ForSpark.class.getName())
          .setIfMissing(
              "spark.sql.shuffle.partitions",
              String.valueOf(4 * Runtime.getRuntime().availableProcessors()));
    }
    // Spark writes these settings to its event log before the connector can hide any.
    conf.set(REDACTION, conf.get(REDACTION, SPARKS_REDACTION) + "|" + Secrets.PATTERN);
    return conf.setIfMissing("spark.app.name", name)
        .setIfMissing("spark.sql.extensions", "io.colonnade.connector.ColonnadeExtensions")
        .setIfMissing("spark.sql.sources.v2.bucketing.enabled", "true");
  }
}
