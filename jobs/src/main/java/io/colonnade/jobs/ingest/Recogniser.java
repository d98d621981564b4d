package io.colonnade.jobs.ingest;

import io.colonnade.jobs.ingest.exports.ExportFormat;
import io.colonnade.jobs.ingest.exports.WorkbookFormat;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.CsvFormat;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.FileStart;
import io.colonnade.jobs.ingest.formats.JsonLinesFormat;
import io.colonnade.jobs.ingest.formats.ParquetFormat;
import io.colonnade.jobs.ingest.formats.RecordFormat;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.jobs.ingest.time.Zones;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Finds a file's format by its content, and checks its columns against its first records. */
record Recogniser(String name, FileRange file, Configuration conf) {
  private static final int RECORDS_SAMPLED = 100_000;

  /** A few pets may well have one reading each, if their ids are no numbers. */
  private static final int FEWEST_RECORD_IDS = 20;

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
    FileStart start = FileStart.of(file, conf);
    if (start.isParquet()) {
      return ParquetFormat.recognise(name, file.path(), conf, choice);
    }
    if (start.isZip()) {
      return WorkbookFormat.suits(file, conf)
          ? WorkbookFormat.recognise(name, file, conf, choice)
          : ExportFormat.ofArchive(name, file, conf, choice);
    }
    Optional<ExportFormat> export = ExportFormat.ofText(name, file, conf, start.text(), choice);
    if (export.isPresent()) {
      return export.get();
    }
    List<String> head = start.lines();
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
