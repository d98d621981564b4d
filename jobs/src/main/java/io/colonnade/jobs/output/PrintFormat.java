package io.colonnade.jobs.output;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.date_format;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.lower;

import java.io.PrintWriter;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** How rows are printed. Values are spelled as Spark casts them to text, and blobs in hex. */
public enum PrintFormat {
  /** The first rows, aligned and rounded for a person to read. */
  TABLE,
  /**
   * A header and every row, as RFC 4180 has it. Null is an empty cell, and empty text is "". Text
   * that a spreadsheet would run as a formula gets an apostrophe in front.
   */
  CSV,
  /** As {@link #CSV}, for programs: no text is changed. */
  RAW_CSV;

  private static final int TABLE_ROWS = 100;

  /** Prints nothing for a statement that has no result. Remarks go to {@code err}. */
  public void print(Dataset<Row> rows, PrintWriter out, PrintWriter err) {
    String[] names = rows.columns();
    if (names.length == 0) {
      return;
    }
    if (this == TABLE) {
      printTable(rows, out);
    } else if (new CsvPrinter(out, this == CSV).print(names, asText(rows).toLocalIterator())) {
      err.println(
          "Text that would run as a formula got a leading apostrophe; --format raw-csv leaves it out");
    }
    out.flush();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Dataset<Row> asText(Dataset<Row> rows) {
    StructField[] fields = rows.schema().fields();
    // Columns are renamed by position, since a query may give two the same name.
    String[] names =
        IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Column[] texts = new Column[fields.length];
    ZoneId zone =
        ZoneId.of(rows.sparkSession().conf().get("spark.sql.session.timeZone"), ZoneId.SHORT_IDS);
    Arrays.setAll(texts, i -> asText(col(names[i]), fields[i].dataType(), zone));
    return rows.toDF(names).select(texts);
  }

  private static Column asText(Column value, DataType type, ZoneId zone) {
    if (type.equals(DataTypes.BinaryType)) {
      return concat(lit("0x"), lower(hex(value)));
    }
    // Without its offset, an hour would print twice when summer time ends.
    return type.equals(DataTypes.TimestampType) && !zone.normalized().equals(ZoneOffset.UTC)
        ? concat(value.cast("string"), date_format(value, "xxx"))
        : value.cast("string");
  }

  private static void printTable(Dataset<Row> all, PrintWriter out) {
    List<Row> rows = asText(all).takeAsList(TABLE_ROWS + 1);
    if (rows.size() == 1 && Arrays.equals(all.columns(), new String[] {"plan"})) {
      out.println(String.valueOf(rows.get(0).getString(0)).strip());
      return;
    }
    new TablePrinter(out, TablePrinter.terminalWidth())
        .print(all.schema(), rows.subList(0, Math.min(rows.size(), TABLE_ROWS)));
    if (rows.size() > TABLE_ROWS) {
      out.println("(the first " + TABLE_ROWS + " rows; --format csv prints them all)");
    }
  }
}
