package io.colonnade.connector.address;

import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.Secrets;
import java.time.ZoneId;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * A Spark session's settings as they were at one moment.
 *
 * @param settings Hadoop's configuration, which also holds all of the session's settings
 */
public record SessionSettings(
    SparkSession spark, Configuration settings, ZoneId zone, boolean caseSensitive) {

  public static SessionSettings active() {
    return of(SparkSession.active());
  }

  public static SessionSettings of(SparkSession spark) {
    Secrets.hide(spark);
    return new SessionSettings(
        spark,
        spark.sessionState().newHadoopConf(),
        DateTimeUtils.getZoneId(spark.conf().get("spark.sql.session.timeZone")),
        Boolean.parseBoolean(spark.conf().get("spark.sql.caseSensitive")));
  }

  /** All the options in force for an operation. */
  public Options layer(Options operation, Options catalog) {
    return OptionParser.layer(operation, catalog, settings);
  }

  Configuration fileSystem(Options options) {
    if (options.fileSystem().isEmpty()) {
      return settings;
    }
    Configuration configuration = new Configuration(settings);
    options.fileSystem().forEach(configuration::set);
    return configuration;
  }
}
