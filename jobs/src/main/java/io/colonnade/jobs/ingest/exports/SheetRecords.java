package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.Cells;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The rows of a worksheet that are not empty. */
final class SheetRecords extends ExportRecords {
  private static final int MAX_COLUMNS = 1 << 14;
  private static final int LETTERS = 26;

  private final Workbook workbook;
  private final Xml xml;
  private final long rowsAboveData;
  private final int width;
  private long row;

  /** Rows are padded to {@code width} cells. */
  private SheetRecords(Workbook workbook, Xml xml, long rowsAboveData, int width) {
    super(xml);
    this.workbook = workbook;
    this.xml = xml;
    this.rowsAboveData = rowsAboveData;
    this.width = width;
  }

  static SheetRecords open(
      Workbook workbook, Archive archive, String sheet, long rowsAboveData, int width)
      throws IOException {
    try {
      for (String entry = archive.next(); entry != null; entry = archive.next()) {
        if (entry.equals(sheet)) {
          return new SheetRecords(workbook, archive.xml(), rowsAboveData, width);
        }
      }
      throw new IOException("it changed while it was read");
    } catch (IOException e) {
      archive.close();
      throw e;
    }
  }

  @Override
  public boolean next() throws IOException {
    try {
      while (xml.next()) {
        if (xml.starts("row")) {
          String number = xml.attribute("r");
          row = number.isEmpty() ? row + 1 : Long.parseLong(number);
          List<String> cells = readRow();
          if (row > rowsAboveData && Cells.width(cells) > 0) {
            return found(row, 0, cells.toArray(String[]::new));
          }
        }
      }
      return false;
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new IOException("row " + row + " of the workbook is damaged", e);
    }
  }

  private List<String> readRow() throws IOException {
    List<String> cells = new ArrayList<>();
    while (xml.next() && !xml.ends("row")) {
      if (xml.starts("c")) {
        // Empty cells are left out, so a cell says where it is, as in "C7".
        int column = 0;
        for (char letter : xml.attribute("r").toCharArray()) {
          column =
              letter >= 'A'
                  ? Objects.checkIndex(column * LETTERS + letter - 'A', MAX_COLUMNS) + 1
                  : column;
        }
        pad(cells, column - 1);
        cells.add(Objects.checkIndex(cells.size(), MAX_COLUMNS), readCell());
      }
    }
    pad(cells, width);
    return cells;
  }

  private static void pad(List<String> cells, int size) {
    while (cells.size() < size) {
      cells.add("");
    }
  }

  private String readCell() throws IOException {
    String type = xml.attribute("t");
    String style = xml.attribute("s");
    if (type.equals("inlineStr")) {
      return Workbook.richText(xml, "c");
    }
    String value = "";
    while (xml.next() && !xml.ends("c")) {
      value = xml.ends("v") ? Cells.strip(xml.text()) : value;
    }
    if (value.isEmpty()) {
      return value;
    }
    return switch (type) {
      case "s" -> workbook.strings().get(Integer.parseInt(value));
      case "", "n" -> workbook.number(value, style.isEmpty() ? 0 : Integer.parseInt(style));
      default -> value;
    };
  }
}
