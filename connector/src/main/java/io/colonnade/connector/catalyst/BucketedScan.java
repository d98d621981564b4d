package io.colonnade.connector.catalyst;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A scan whose task number i may hold the rows of the i-th of some equal slices of the ring. */
public interface BucketedScan {
  /** Null if the tasks are cut in another way. */
  @Nullable Buckets buckets();

  /** The name of the column that decides a row's bucket. Only for a scan that has buckets. */
  String bucketColumn();

  /**
   * Where two scans have equal buckets, equal keys are in tasks of the same number.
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
