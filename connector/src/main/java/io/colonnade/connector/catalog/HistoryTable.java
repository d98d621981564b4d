package io.colonnade.connector.catalog;

import io.colonnade.connector.ddl.TableViews;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.backend.store.log.Commit;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.unsafe.types.UTF8String;

/** The commits of a store's table, one a row. */
record HistoryTable(StoreTable table) implements SupportsRead {

  private static final StructType COLUMNS =
      new StructType()
          .add("version", DataTypes.LongType, false)
          .add("time", DataTypes.TimestampType, false)
          .add("operation", DataTypes.StringType, false)
          .add("files", DataTypes.IntegerType, false)
          .add("bytes", DataTypes.LongType, false);

  @Override
  public String name() {
    return table.schema().qualifiedName() + "." + TableViews.HISTORY;
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5, and columns() derives from it.
  public StructType schema() {
    return COLUMNS;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return () ->
        new LocalScan() {
          @Override
          public InternalRow[] rows() {
            return table.history().stream().map(HistoryTable::row).toArray(InternalRow[]::new);
          }

          @Override
          public StructType readSchema() {
            return COLUMNS;
          }
        };
  }

  private static InternalRow row(Commit commit) {
    return new GenericInternalRow(
        new Object[] {
          commit.version(),
          DateTimeUtils.instantToMicros(commit.time()),
          UTF8String.fromString(commit.operation()),
          commit.files(),
          commit.bytes()
        });
  }
}
