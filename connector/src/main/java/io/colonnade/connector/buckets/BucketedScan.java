package io.colonnade.connector.buckets;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A scan that may be bucketed: the ring is cut into equal token ranges, and task i reads range i.
 */
public interface BucketedScan {
  /** The scan's buckets, or null if it is split in another way. */
  @Nullable Buckets buckets();

  /** The name of the column that decides a row's bucket. Only for a scan that has buckets. */
  String bucketColumn();

  /**
   * If two scans have equal buckets, equal keys are in tasks of the same number.
   *
   * @param keyType a uuid and a text key are both strings to Spark, yet hash different bytes
   */
  record Buckets(int count, String keyType) implements Serializable {
    @Override
    public String toString() {
      return count + " of " + keyType;
    }
  }
}
