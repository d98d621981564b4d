package io.colonnade.jobs.ingest.formats;

import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/** The records of a file that begin in a range of its bytes. */
public record FileRange(Path path, long start, long end) implements Serializable {
  public static FileRange whole(Path path) {
    return new FileRange(path, 0, Long.MAX_VALUE);
  }
}
