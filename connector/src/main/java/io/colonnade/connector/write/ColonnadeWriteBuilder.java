package io.colonnade.connector.write;

import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.table.Table;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;

/** Builds an append or an overwrite. Rows are upserted, so a stream's updates are appends too. */
public final class ColonnadeWriteBuilder
    implements SupportsTruncate, SupportsStreamingUpdateAsAppend {

  /**
   * Where a write goes.
   *
   * @param alwaysByName columns are matched by name, whatever Spark's command says
   * @param replacesTable the write puts a new table in the place of one that may exist
   * @param checkOverwrite throws if the table's rows may not be replaced
   */
  public record Target(
      Table table, boolean alwaysByName, boolean replacesTable, Runnable checkOverwrite) {}

  private final Target target;
  private final WriteOptions options;
  private final LogicalWriteInfo info;
  private boolean overwrite;

  public ColonnadeWriteBuilder(Target target, WriteOptions options, LogicalWriteInfo info) {
    this.target = target;
    this.options = options;
    this.info = info;
  }

  @Override
  public WriteBuilder truncate() {
    target.checkOverwrite().run();
    overwrite = true;
    return this;
  }

  @Override
  public Write build() {
    // The version to replace is fixed now, because Spark asks for the writers only after the
    // query's shuffles. Fixing it then would silently discard what was committed in between.
    return new ColonnadeWrite(target.table().pinForWrite(), target, options, info, overwrite);
  }
}
