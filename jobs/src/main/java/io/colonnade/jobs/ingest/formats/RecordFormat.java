package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The format and columns of one file. */
public interface RecordFormat extends Serializable {
  Columns columns();

  Records open(FileRange range, Configuration conf) throws IOException;

  /** Whether a range of the file can be read without what comes before it. */
  default boolean splittable() {
    return true;
  }

  /** The format of its times, given the one that the user named. */
  default @Nullable String timeFormat(@Nullable String named) {
    return named;
  }
}
