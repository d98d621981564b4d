package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.FileRange;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * What the sheets of an .xlsx file share (ECMA-376, part 1).
 *
 * @param sheets the names of their entries
 * @param strings the texts that cells refer to by number
 * @param dateStyles for each style, whether it shows a number as a date or a time
 * @param dayZero the day that dates count from
 */
record Workbook(
    List<String> sheets, List<String> strings, List<Boolean> dateStyles, LocalDate dayZero) {
  private static final long MAX_CHARACTERS = 1 << 27;
  private static final int COST_OF_AN_ITEM = 16;
  private static final long MILLIS_A_DAY = 86_400_000;
  private static final double LAST_DAY = 2_900_000;
  private static final Pattern BUILT_IN_DATE =
      Pattern.compile("1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8]");
  private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|\\\\.");
  private static final Pattern DATE_LETTER = Pattern.compile("(?i)[ydhs]");

  static Workbook read(FileRange file, Configuration conf) throws IOException {
    List<String> sheets = new ArrayList<>();
    List<String> strings = List.of();
    List<Boolean> dateStyles = List.of();
    boolean from1904 = false;
    try (Archive archive = new Archive(file, conf)) {
      for (String entry = archive.next(); entry != null; entry = archive.next()) {
        if (entry.matches("xl/worksheets/[^/]+\\.xml")) {
          sheets.add(entry);
        } else if (entry.equalsIgnoreCase("xl/sharedStrings.xml")) {
          strings = strings(archive.xml());
        } else if (entry.equals("xl/styles.xml")) {
          dateStyles = dateStyles(archive.xml());
        } else if (entry.equals("xl/workbook.xml")) {
          for (Xml xml = archive.xml(); xml.next(); ) {
            from1904 |= xml.starts("workbookPr") && xml.attribute("date1904").matches("1|true");
          }
        }
      }
    }
    return new Workbook(
        sheets,
        strings,
        dateStyles,
        from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30));
  }

  private static List<String> strings(Xml xml) throws IOException {
    List<String> strings = new ArrayList<>();
    long size = 0;
    while (xml.next()) {
      if (xml.starts("si")) {
        String text = richText(xml, "si");
        strings.add(text);
        size += COST_OF_AN_ITEM + text.length();
        if (size > MAX_CHARACTERS) {
          throw new IOException("the workbook holds too much text. Save the sheet as CSV");
        }
      }
    }
    return strings;
  }

  /** The runs of text up to the end of an element, without the hints for pronouncing them. */
  static String richText(Xml xml, String element) throws IOException {
    StringBuilder text = new StringBuilder();
    boolean phonetic = false;
    while (xml.next() && !xml.ends(element)) {
      phonetic |= xml.starts("rPh");
      if (xml.ends("t") && !phonetic && text.length() < Short.MAX_VALUE) {
        text.append(xml.text());
      }
    }
    return Cells.strip(text.toString());
  }

  private static List<Boolean> dateStyles(Xml xml) throws IOException {
    Map<String, Boolean> custom = new HashMap<>();
    List<Boolean> styles = new ArrayList<>();
    boolean ofCells = false;
    while (xml.next() && !xml.ends("cellXfs")) {
      ofCells |= xml.starts("cellXfs");
      if (xml.starts("numFmt")) {
        String code = LITERAL.matcher(xml.attribute("formatCode")).replaceAll("");
        custom.put(xml.attribute("numFmtId"), DATE_LETTER.matcher(code).find());
      } else if (ofCells && xml.starts("xf")) {
        String format = xml.attribute("numFmtId");
        styles.add(custom.getOrDefault(format, BUILT_IN_DATE.matcher(format).matches()));
      }
    }
    return styles;
  }

  /** A number's text: a date, a time of day or both if its style says so. */
  String number(String value, int style) {
    double days = Double.parseDouble(value);
    if (style >= dateStyles.size() || !dateStyles.get(style) || !(days >= 0 && days < LAST_DAY)) {
      return value.contains("E")
          ? BigDecimal.valueOf(days).stripTrailingZeros().toPlainString()
          : value;
    }
    long millis = Math.round(days * MILLIS_A_DAY);
    LocalDateTime time = dayZero.atStartOfDay().plus(Duration.ofMillis(millis));
    if (millis < MILLIS_A_DAY) {
      return time.toLocalTime().toString();
    }
    return millis % MILLIS_A_DAY == 0 ? time.toLocalDate().toString() : time.toString();
  }
}
