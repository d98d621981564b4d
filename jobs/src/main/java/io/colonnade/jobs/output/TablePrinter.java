package io.colonnade.jobs.output;

import io.colonnade.jobs.heartrate.PetIds;
import io.colonnade.jobs.heartrate.Readings;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows of text for a person to read. Nothing is cut to fit a narrow terminal: the columns
 * that do not fit go on in a second table, and a cell that is too long goes on in the next line.
 */
final class TablePrinter {
  private static final String NULL = "NULL";
  private static final int GAP = 2;
  private static final int LEAST_WIDTH = 20;

  /** People type up to this many, as in a GPS position. More are what a division left. */
  private static final int TYPED_DECIMALS = 7;

  private final PrintWriter out;
  private final int width;

  /** The heading, then each row's cell. */
  private record TextColumn(StructField field, List<String> cells, int width) {
    static TextColumn of(StructField field, List<String> values) {
      List<String> cells =
          Stream.concat(Stream.of(field.name()), values.stream()).map(TablePrinter::safe).toList();
      return new TextColumn(
          field, cells, cells.stream().mapToInt(TablePrinter::displayWidth).max().orElse(0));
    }

    TextColumn atMost(int limit) {
      return new TextColumn(field, cells, Math.min(width, limit));
    }

    boolean isTime() {
      return field.dataType().typeName().matches("date|timestamp.*");
    }
  }

  TablePrinter(PrintWriter out, int width) {
    this.out = out;
    this.width = Math.max(width, LEAST_WIDTH);
  }

  /** There is no limit if standard output is a pipe or a file. */
  static int terminalWidth() {
    ExecTerminalProvider stty = new ExecTerminalProvider();
    int width =
        stty.isSystemStream(SystemStream.Output) ? stty.systemStreamWidth(SystemStream.Output) : 0;
    return width > 0 ? width : Integer.MAX_VALUE;
  }

  /** The rows hold text, and the schema has the types that it was cast from. */
  void print(StructType schema, List<Row> rows) {
    List<TextColumn> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      int index = columns.size();
      List<String> values =
          rows.stream().map(row -> row.isNullAt(index) ? NULL : row.getString(index)).toList();
      columns.add(TextColumn.of(field, rounded(field.dataType(), values)));
    }
    List<String> names = List.of(schema.fieldNames());
    int name = names.indexOf(PetIds.ORIGINAL_ID);
    int id = names.indexOf(Readings.PET);
    if (name >= 0 && id >= 0) {
      long named = rows.stream().filter(row -> !row.isNullAt(name)).count();
      if (named > 0) {
        columns.add(0, columns.remove(name));
      }
      if (named > 0 && named == rows.size() && widthOf(columns) > width) {
        columns.remove(id < name ? id + 1 : id);
        printFitted(columns);
        out.println("(without " + Readings.PET + ", for width)");
        return;
      }
    }
    printFitted(columns);
  }

  private void printFitted(List<TextColumn> columns) {
    if (columns.size() == 1 || widthOf(columns) <= width) {
      printBlock(columns.stream().map(column -> column.atMost(width)).toList());
      return;
    }
    List<TextColumn> labels = labels(columns);
    int room = width - widthOf(labels) - GAP;
    List<TextColumn> block = new ArrayList<>(labels);
    for (TextColumn column : columns.subList(labels.size(), columns.size())) {
      if (widthOf(block) + GAP + column.atMost(room).width > width) {
        printBlock(block);
        out.println();
        block = new ArrayList<>(labels);
      }
      block.add(column.atMost(room));
    }
    printBlock(block);
  }

  /** The columns that tell rows apart in each table: the first, and a time that follows it. */
  private List<TextColumn> labels(List<TextColumn> columns) {
    List<TextColumn> both = columns.subList(0, 2);
    return both.get(1).isTime() && widthOf(both) <= width - LEAST_WIDTH
        ? both
        : List.of(columns.get(0).atMost(width / 2));
  }

  private void printBlock(List<TextColumn> block) {
    for (int row = 0; row < block.get(0).cells.size(); row++) {
      int index = row;
      printRow(block, block.stream().map(column -> column.cells.get(index)).toList());
      if (row == 0) {
        printRow(block, block.stream().map(column -> "-".repeat(column.width)).toList());
      }
    }
  }

  private void printRow(List<TextColumn> block, List<String> cells) {
    List<StringBuilder> lines = new ArrayList<>(List.of(new StringBuilder()));
    int start = 0;
    for (int i = 0; i < block.size(); i++) {
      List<AttributedString> parts =
          new AttributedString(cells.get(i)).columnSplitLength(Math.max(block.get(i).width, 1));
      for (int part = 0; part < parts.size(); part++) {
        if (part == lines.size()) {
          lines.add(new StringBuilder());
        }
        StringBuilder line = lines.get(part);
        line.append(" ".repeat(Math.max(start - displayWidth(line), 0))).append(parts.get(part));
      }
      start += block.get(i).width + GAP;
    }
    lines.forEach(line -> out.println(line.toString().stripTrailing()));
  }

  private static int widthOf(List<TextColumn> columns) {
    return columns.stream().mapToInt(column -> column.width + GAP).sum() - GAP;
  }

  /** A Chinese character takes two of a terminal's cells, and an accent none. */
  private static int displayWidth(CharSequence text) {
    return new AttributedString(text).columnLength();
  }

  /** A column with long fractions keeps two decimals, or three digits where that is more. */
  private static List<String> rounded(DataType type, List<String> values) {
    boolean isLong =
        (type.equals(DataTypes.DoubleType) || type.equals(DataTypes.FloatType))
            && values.stream()
                .map(TablePrinter::finite)
                .anyMatch(number -> number != null && number.scale() > TYPED_DECIMALS);
    return isLong ? values.stream().map(TablePrinter::rounded).toList() : values;
  }

  private static String rounded(String text) {
    BigDecimal number = finite(text);
    if (number == null) {
      return text;
    }
    int decimals = Math.max(2, 3 - number.precision() + number.scale());
    return number.scale() > decimals
        ? number.setScale(decimals, RoundingMode.HALF_UP).toString()
        : text;
  }

  private static @Nullable BigDecimal finite(String text) {
    return Character.isDigit(text.charAt(text.length() - 1)) ? new BigDecimal(text) : null;
  }

  /** Control characters are replaced, so that stored text cannot send escape sequences. */
  private static String safe(String text) {
    return text.replace("\n", "\\n").replaceAll("\\p{Cc}", "?");
  }
}
