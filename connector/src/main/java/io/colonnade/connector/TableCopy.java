package io.colonnade.connector;

import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A copy of a table's raw cells that has not run yet, from {@link Maintenance#prepareCopy}. */
public final class TableCopy {
  /**
   * What a copy did. The target may show less than was written, since the later write wins.
   *
   * @param rows the rows that were written
   * @param checked false if the target could not be searched for hidden rows; a note says why
   * @param hiddenByDeletions the rows that the target does not show at all
   * @param hiddenByNewerCells the rows that it shows without some copied value
   */
  public record Result(
      long rows, boolean checked, long hiddenByDeletions, long hiddenByNewerCells) {
    public long hidden() {
      return hiddenByDeletions + hiddenByNewerCells;
    }
  }

  private final SparkSession spark;
  private final String from;
  private final String to;
  private @Nullable String condition;
  private boolean asNew;
  private Consumer<String> notes = LoggerFactory.getLogger(Maintenance.class)::warn;

  TableCopy(SparkSession spark, String from, String to) {
    this.spark = spark;
    this.from = from;
    this.to = to;
  }

  /** Copies only some rows: a condition in Spark SQL on the source's primary key. */
  public TableCopy where(String keyCondition) {
    condition = keyCondition;
    return this;
  }

  /** Writes the live rows at the present time, so that they win. Their cells expire as before. */
  public TableCopy asNew() {
    asNew = true;
    return this;
  }

  /** Takes remarks in place of the log, such as on each option that the target rejected. */
  public TableCopy notes(Consumer<String> sentences) {
    notes = sentences;
    return this;
  }

  public Result run() {
    Result result = new CopyRun(spark, from, to, condition, asNew, notes).run();
    spark.catalog().refreshTable(to);
    return result;
  }
}
