package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.backend.cluster.session.Page;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;

/** Adapts a task's page size. It grows while rows are small, and shrinks after a failure. */
final class PageSize {
  private static final int TARGET_BYTES = 1 << 20;

  /** The assumed size of a variable-width row until a page has been seen. */
  private static final int GUESSED_BYTES = 10 << 10;

  private static final int GROWTH = 10;
  private static final int SHRINKAGE = 4;

  private final int maxRows;
  private int rows;

  /**
   * A limit that a failure lowers. It recovers slowly, so that the failure does not recur at once.
   */
  private int ceiling;

  PageSize(int maxRows, TableSchema schema) {
    this.maxRows = maxRows;
    this.ceiling = maxRows;
    int rowBytes = 0;
    boolean fixed = true;
    for (Column column : schema.columns()) {
      int width = column.type() instanceof ScalarType scalar ? scalar.width() : -1;
      fixed &= width >= 0;
      rowBytes += Integer.BYTES + width;
    }
    this.rows = Math.max(1, Math.min(maxRows, TARGET_BYTES / (fixed ? rowBytes : GUESSED_BYTES)));
  }

  int rows() {
    return rows;
  }

  void observe(Page page) {
    ceiling = (int) Math.min(maxRows, ceiling + 1L + ceiling / 8);
    if (page.rows() > 0) {
      long fitting = (long) TARGET_BYTES * page.rows() / (page.end() - page.start());
      long trusted = Math.max(rows, (long) GROWTH * page.rows());
      rows = (int) Math.max(1, Math.min(ceiling, Math.min(fitting, trusted)));
    }
  }

  /** Shrinks the page size after a request for {@code failedRows} rows has failed. */
  void shrink(int failedRows) {
    ceiling = Math.max(1, Math.min(ceiling, failedRows / SHRINKAGE));
    rows = Math.min(rows, ceiling);
  }
}
