package io.colonnade.connector.write.delta;

import io.colonnade.connector.options.Options;
import io.colonnade.connector.read.ColonnadeScanBuilder;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.time.ZoneId;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The table of an UPDATE, MERGE or DELETE, as its catalog presents it. */
public interface DeltaTarget {
  /**
   * The table, opened for one statement.
   *
   * @param pinned the snapshot that the statement reads
   * @param options with those of the session and the catalog
   * @param confirmEmptying throws if the table's rows may not all be deleted
   */
  record Opened(
      Table table, TableSnapshot pinned, Options options, ZoneId zone, Runnable confirmEmptying) {}

  StoredRow storedRow();

  /** As {@link Table#hidesElementTimes}. */
  boolean hidesElementTimes();

  ColonnadeScanBuilder newScanBuilder(CaseInsensitiveStringMap options);

  /**
   * Refuses a view or an earlier version. It must be called while Spark optimizes the statement.
   */
  Opened openToChange(CaseInsensitiveStringMap options);
}
