package io.colonnade.connector.options;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.scheduler.EventLoggingListener;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.util.matching.Regex;

/**
 * Makes Spark hide the secrets among Colonnade's options. Spark prints a write's options in plans
 * and a session's settings in the event log, and gives a source no way to mark one as secret.
 */
public final class Secrets {
  /**
   * Finds the names of secret options, also as a catalog's or Hadoop's settings. Spark tries it on
   * values too, so it must not match a path such as {@code abfs://c@a.dfs.core.windows.net/keys}.
   */
  public static final String PATTERN =
      "(?i:^(spark\\.(hadoop|sql\\.catalog\\.[^.]+)\\.)?d?fs\\.[\\w-]+\\.\\S*"
          + "(key|sas|secret|token|pass|credential|auth|private|sign|header|encryption|connection.string)"
          + "|spark\\.cassandra\\.\\S*password)";

  private static final Logger LOG = LoggerFactory.getLogger(Secrets.class);
  private static final Pattern NAMES = Pattern.compile(PATTERN);
  private static final ConfigEntry<Regex> IN_PLANS = SQLConf.SQL_OPTIONS_REDACTION_PATTERN();

  static {
    // A wider default covers every session, active or not, and changes the settings of none.
    try {
      field(IN_PLANS, "_defaultValue")
          .set(IN_PLANS, IN_PLANS.valueConverter().apply(widen(IN_PLANS.defaultValueString())));
    } catch (ReflectiveOperationException e) {
      LOG.debug("Each session will get its own {}", IN_PLANS.key(), e);
    }
  }

  private Secrets() {}

  /** Hides them from now on. A session's settings change only if it has its own pattern. */
  public static void hide(SparkSession spark) {
    String pattern = spark.conf().get(IN_PLANS.key());
    if (!pattern.contains(PATTERN)) {
      spark.conf().set(IN_PLANS.key(), widen(pattern));
    }
    hide(spark.sparkContext());
  }

  /** The part that needs no session, and so can come before an application's first job. */
  public static void hide(SparkContext context) {
    for (Object listener : context.listenerBus().listeners()) {
      if (listener instanceof EventLoggingListener log) {
        hideFrom(log);
      }
    }
  }

  private static void hideFrom(EventLoggingListener log) {
    try {
      Field settings = field(log, "sparkConf");
      if (!(settings.get(log) instanceof LogSettings)) {
        settings.set(log, new LogSettings((SparkConf) settings.get(log)));
      }
    } catch (ReflectiveOperationException e) {
      LOG.warn("This Spark's event log may show the secrets among a session's settings", e);
    }
  }

  private static String widen(String pattern) {
    return pattern + "|" + PATTERN;
  }

  /** Scala may put the name of the class before that of a private field. */
  private static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field =
        Arrays.stream(owner.getClass().getDeclaredFields())
            .filter(any -> any.getName().endsWith(name))
            .findFirst()
            .orElseThrow(() -> new NoSuchFieldException(name));
    field.setAccessible(true);
    return field;
  }

  /**
   * The event log's own copy of the application's settings. The log lists all of a session's
   * settings with each job, but redacts only those that this contains.
   */
  private static final class LogSettings extends SparkConf {
    private static final long serialVersionUID = 1L;

    LogSettings(SparkConf original) {
      super(false);
      Arrays.stream(original.getAll()).forEach(setting -> set(setting._1(), setting._2()));
      ConfigEntry<Regex> inLog =
          org.apache.spark.internal.config.package$.MODULE$.SECRET_REDACTION_PATTERN();
      set(inLog.key(), widen(original.get(inLog.key(), inLog.defaultValueString())));
    }

    @Override
    public boolean contains(String key) {
      return super.contains(key) || NAMES.matcher(key).find();
    }
  }
}
