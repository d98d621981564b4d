package io.colonnade.connector.read;

import java.util.UUID;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A Spark table that Colonnade reads, by which the extensions and writes know it. */
public interface ScannableTable extends SupportsRead {
  /** As {@link io.colonnade.storage.table.Table#liveId}. */
  @Nullable UUID liveId();

  @Override
  ColonnadeScanBuilder newScanBuilder(CaseInsensitiveStringMap options);
}
