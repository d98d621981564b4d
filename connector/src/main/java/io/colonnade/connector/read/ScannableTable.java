package io.colonnade.connector.read;

import java.util.UUID;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Marks Colonnade's tables, so that optimizer rules and writes can recognise them in a plan. */
public interface ScannableTable extends SupportsRead {
  /** As {@link io.colonnade.storage.table.Table#liveId}. */
  @Nullable UUID liveId();

  @Override
  ColonnadeScanBuilder newScanBuilder(CaseInsensitiveStringMap options);
}
