package io.colonnade.connector.testing;

import io.colonnade.connector.catalyst.Optimizations;
import io.colonnade.storage.testing.Folders;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.jspecify.annotations.Nullable;

/** Sessions on the one small local Spark context of this JVM. Never stop them. */
public final class Sparks {
  public static final String CATALOG = "io.colonnade.connector.ColonnadeCatalog";
  public static final String EXTENSIONS = "io.colonnade.connector.ColonnadeExtensions";

  private static @Nullable SparkSession shared;

  static {
    System.setProperty(Optimizations.STRICT, "true");
  }

  private Sparks() {}

  /** In UTC and without the extensions. To change settings or add catalogs, take a new session. */
  public static synchronized SparkSession shared() {
    if (shared == null) {
      shared =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.ui.enabled", "false")
              // Every sort and hash table clears a page, which by default has tens of megabytes.
              .config("spark.buffer.pageSize", "1m")
              .config("spark.sql.shuffle.partitions", "2")
              .config("spark.sql.session.timeZone", "UTC")
              .config("spark.sql.warehouse.dir", Folders.temporary().toString())
              .getOrCreate();
    }
    return activate(shared);
  }

  /** A session with settings, catalogs and views of its own. */
  public static SparkSession newSession(Map<String, String> settings) {
    return configure(shared().newSession(), settings);
  }

  /** As {@link #newSession}, with Colonnade's extensions installed. */
  @SuppressWarnings("unchecked") // What spark.sql.extensions requires of the class it names.
  public static SparkSession withExtensions(Map<String, String> settings) {
    shared();
    // With no session to reuse, the builder makes a new one on the running context.
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    try {
      var extensions =
          (scala.Function1<SparkSessionExtensions, scala.runtime.BoxedUnit>)
              Class.forName(EXTENSIONS)
                  .asSubclass(scala.Function1.class)
                  .getConstructor()
                  .newInstance();
      return configure(SparkSession.builder().withExtensions(extensions).getOrCreate(), settings);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    } finally {
      SparkSession.setDefaultSession(shared);
    }
  }

  /** The settings of a catalog on a store or a data directory. */
  public static Map<String, String> catalog(String name, Path path) {
    String key = "spark.sql.catalog." + name;
    return Map.of(key, CATALOG, key + ".path", path.toString());
  }

  private static SparkSession configure(SparkSession session, Map<String, String> settings) {
    settings.forEach((key, value) -> session.conf().set(key, value));
    return activate(session);
  }

  private static SparkSession activate(SparkSession session) {
    SparkSession.setActiveSession(session);
    return session;
  }
}
