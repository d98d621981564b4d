package io.colonnade.connector.extension.series;

import io.colonnade.connector.extension.series.Code.Value;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;

/** The code of one window function. {@code cursor} is always the name of a {@link WindowCursor}. */
interface WindowCall {
  /** Reads columns of the row that has some number. */
  @FunctionalInterface
  interface Rows {
    Map<ExprId, Value> read(String row, List<Attribute> columns, StringBuilder out);
  }

  List<Attribute> inputs();

  /** Whether a row's result may depend on later rows. */
  boolean looksAhead();

  /** Starts a partition. */
  String enter(String cursor);

  /**
   * The body of a method that sets {@link #result} for the cursor's row and returns true, or
   * returns false if it needs more rows. It may be called any number of times for a row.
   */
  String compute(String cursor, Rows rows);

  Value result();

  /** The number of the first row that may still be read. */
  String oldest(String cursor);
}
