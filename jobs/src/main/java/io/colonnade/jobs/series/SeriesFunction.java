package io.colonnade.jobs.series;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.Set;
import org.apache.spark.sql.types.StructType;

/** Turns one key's values, in time order, into rows. Equal functions must give equal rows. */
public interface SeriesFunction extends Serializable {
  /** The columns of a row, which follow the key in the result. */
  StructType columns();

  /** The columns of doubles that the result has in the type of the input's values. */
  Set<String> valueColumns();

  /** The state of one task, which takes one series after another. */
  Fold start(ZoneId zone, FoldOutput output);
}
