package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.exports.ExportFormat;
import io.colonnade.jobs.ingest.exports.WorkbookFormat;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.CsvFormat;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.JsonLinesFormat;
import io.colonnade.jobs.ingest.formats.Lines;
import io.colonnade.jobs.ingest.formats.ParquetFormat;
import io.colonnade.jobs.ingest.formats.RecordFormat;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.jobs.ingest.time.Zones;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Finds a file's format by its content, and checks its columns against its first records. */
record Recogniser(String name, FileRange file, Configuration conf) {
  private static final int SIGNATURE_BYTES = 16;
  private static final int OPENING_BYTES = 1024;
  private static final int HEAD_LINES = 100;
  private static final int RECORDS_SAMPLED = 100_000;

  /** A few pets may well have one reading each, if their ids are no numbers. */
  private static final int FEWEST_RECORD_IDS = 20;

  /** Patterns for a file's first bytes, read as Latin-1. */
  private static final Map<String, String> OTHER_FORMATS =
      Map.of(
          "[\\x0C\\x0E].{7}\\.FIT", "a FIT file. Export the activity as TCX or GPX",
          "\\xD0\\xCF\\x11\\xE0", "an old or encrypted Excel workbook. Save it as .xlsx or CSV",
          "%PDF-", "a PDF document",
          "SQLite format", "an SQLite database. Export its readings as CSV",
          "\\x89HDF", "an HDF5 file. Export its readings as CSV",
          "\\x89PNG|\\xFF\\xD8\\xFF", "a picture",
          "\\x1F\\x8B", "compressed with gzip. End its name in .gz, or unpack it",
          "7z\\xBC\\xAF|Rar!\\x1A|\\xFD7zXZ", "a 7z, RAR or xz archive. Unpack it");

  RecordFormat format(ColumnChoice choice) throws IOException {
    RecordFormat format = byContent(choice);
    Columns columns = format.columns();
    if (choice.zoneColumn() == null && columns.isZoneVague() && !holdsZones(format)) {
      return format(choice.withoutZoneColumn());
    }
    if (choice.petColumn() == null && columns.isPetVague() && numbersItsRows(format)) {
      if (choice.pet() != null) {
        return format(choice.withoutPetColumn());
      }
      throw new ColonnadeException(
          ("In %s, %s differs from row to row, as a row number does. Give the whole file to one pet"
                  + " with --pet, or name the column of pets with --pet-column")
              .formatted(name, columns.quoted(columns.pet())));
    }
    if (choice.pet() != null && columns.pet() != Columns.ABSENT) {
      throw new ColonnadeException(
          ("%s names its pets in column %s. Leave out --pet, or add --pet-column '' if all its"
                  + " lines are that one pet's")
              .formatted(name, columns.quoted(columns.pet())));
    }
    return format;
  }

  private RecordFormat byContent(ColumnChoice choice) throws IOException {
    String signature;
    try (InputStream in = file.bytes(conf)) {
      signature = new String(in.readNBytes(SIGNATURE_BYTES), StandardCharsets.ISO_8859_1);
    }
    if (signature.startsWith("PAR1")) {
      return ParquetFormat.recognise(name, file.path(), conf, choice);
    }
    if (signature.startsWith("PK\3\4")) {
      return WorkbookFormat.suits(file, conf)
          ? WorkbookFormat.recognise(name, file, conf, choice)
          : ExportFormat.ofArchive(name, file, conf, choice);
    }
    OTHER_FORMATS.forEach(
        (start, what) -> {
          if (signature.matches("(?s)(" + start + ").*")) {
            throw new ColonnadeException("Cannot read %s: it is %s".formatted(name, what));
          }
        });
    String opening;
    try (InputStream in = file.text(conf)) {
      opening = Cells.strip(new String(in.readNBytes(OPENING_BYTES), StandardCharsets.UTF_8));
    }
    if (opening.lines().limit(1).anyMatch(line -> line.indexOf('\0') >= 0)) {
      throw new ColonnadeException(
          name
              + (signature.matches("(?s)(\\xFF\\xFE|\\xFE\\xFF).*")
                  ? " is not UTF-8 text. Pass --encoding UTF-16"
                  : " is binary, in no known format. If it is text, name its encoding, as in"
                      + " --encoding UTF-16LE"));
    }
    Optional<ExportFormat> export = ExportFormat.ofText(name, file, conf, opening, choice);
    return export.isPresent() ? export.get() : ofLines(choice);
  }

  private RecordFormat ofLines(ColumnChoice choice) throws IOException {
    List<String> head = new ArrayList<>();
    try (Lines lines = new Lines(file, conf)) {
      for (String line = lines.next();
          line != null && head.size() < HEAD_LINES;
          line = lines.next()) {
        head.add(line);
      }
    }
    if (head.stream().allMatch(String::isBlank)) {
      throw new ColonnadeException(name + " is empty");
    }
    return JsonLinesFormat.suits(head)
        ? JsonLinesFormat.recognise(name, head, choice)
        : CsvFormat.recognise(name, head, choice);
  }

  private boolean holdsZones(RecordFormat format) throws IOException {
    try (Records records = format.open(file, conf)) {
      while (records.lines() < RECORDS_SAMPLED && records.next()) {
        String cell = Cells.at(cellsOrNone(records), format.columns().zone());
        if (!cell.isEmpty() && !cell.equals("0")) {
          return Zones.isLikely(cell);
        }
      }
      return false;
    }
  }

  /** Whether hardly any id comes twice while time goes on. A few may, in lines that are copies. */
  private boolean numbersItsRows(RecordFormat format) throws IOException {
    Set<String> ids = new HashSet<>();
    Set<String> times = new HashSet<>();
    int rows = 0;
    try (Records records = format.open(file, conf)) {
      while (rows < RECORDS_SAMPLED && rows - ids.size() <= 10 + rows / 5 && records.next()) {
        List<String> cells = cellsOrNone(records);
        String time = Cells.at(cells, format.columns().time());
        if (time.chars().anyMatch(Character::isDigit)) {
          rows++;
          ids.add(cells.get(format.columns().pet()));
          times.add(Cells.at(cells, format.columns().date()) + time);
        }
      }
    }
    return times.size() > 1
        && rows - ids.size() <= rows / 5
        && (rows >= FEWEST_RECORD_IDS || ids.stream().allMatch(id -> id.matches("[\\d.,]*")));
  }

  private static List<String> cellsOrNone(Records records) throws IOException {
    try {
      return Objects.requireNonNullElse(records.cells(), List.of());
    } catch (BadLineException reportedLater) {
      return List.of();
    }
  }
}
