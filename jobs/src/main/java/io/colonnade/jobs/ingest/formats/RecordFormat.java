package io.colonnade.jobs.ingest.formats;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;

/** The format and columns of one file. */
public interface RecordFormat extends Serializable {
  Columns columns();

  Records open(FileRange range, Configuration conf) throws IOException;
}
