package io.colonnade.connector.read;

import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Spark's settings for bucketed scans. Before 4.2, two of them make a join without a shuffle impose
 * its list of partitions on every bucketed scan below it, even one that is only broadcast, which
 * then skips its other buckets. The list may be another source's or a cached plan's, and a scan is
 * not shown its query, so under those settings no buckets are safe.
 */
public final class Bucketing {
  private static final String ENABLED = "spark.sql.sources.v2.bucketing.enabled";
  private static final String PUSH_VALUES = "spark.sql.sources.v2.bucketing.pushPartValues.enabled";
  private static final String KEY_SUBSETS =
      "spark.sql.sources.v2.bucketing.allowJoinKeysSubsetOfPartitionKeys.enabled";
  private static final Pattern IMPOSING_VERSIONS = Pattern.compile("(3|4\\.[01])\\..*");

  private Bucketing() {}

  /** Makes buckets usable in the session, by those settings that the user has not made. */
  public static void enable() {
    SQLConf settings = SQLConf.get();
    if (!settings.contains(ENABLED)) {
      settings.setConfString(ENABLED, "true");
    }
    if (settings.v2BucketingEnabled() && !isUsable() && !settings.contains(PUSH_VALUES)) {
      settings.setConfString(PUSH_VALUES, "false");
    }
  }

  static boolean isUsable() {
    SQLConf settings = SQLConf.get();
    boolean imposed =
        (settings.v2BucketingPushPartValuesEnabled()
                || Boolean.parseBoolean(settings.getConfString(KEY_SUBSETS, "false").strip()))
            && IMPOSING_VERSIONS.matcher(SparkSession.active().version()).matches();
    return settings.v2BucketingEnabled() && !imposed;
  }
}
