package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.Cells;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.RecordFormat;
import io.colonnade.jobs.ingest.formats.Records;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** The one sheet of an .xlsx file that has readings under a header. */
public record WorkbookFormat(Columns columns, String sheet, long headerRow)
    implements RecordFormat {
  private static final int HEAD_ROWS = 100;
  private static final int ENTRIES_SEARCHED = 20;

  private record Header(String sheet, long row, List<String> names, int likeness) {}

  /** Whether a ZIP file is a workbook. */
  public static boolean suits(FileRange file, Configuration conf) throws IOException {
    try (Archive archive = new Archive(file, conf)) {
      for (int i = 0; i < ENTRIES_SEARCHED; i++) {
        String entry = archive.next();
        // Passing over Apple's entries would mean inflating gigabytes.
        if (entry == null || entry.startsWith("xl/") || entry.startsWith("apple_health_export/")) {
          return entry != null && entry.startsWith("xl/");
        }
      }
      return false;
    }
  }

  public static WorkbookFormat recognise(
      String name, FileRange file, Configuration conf, ColumnChoice choice) throws IOException {
    Workbook workbook = Workbook.read(file, conf);
    List<Header> headers = new ArrayList<>();
    for (String sheet : workbook.sheets()) {
      try (SheetRecords rows = SheetRecords.open(workbook, new Archive(file, conf), sheet, 0, 0)) {
        header(sheet, rows, choice).ifPresent(headers::add);
      }
    }
    if (headers.stream().filter(header -> Columns.namesReadings(header.names, choice)).count()
        > 1) {
      throw new ColonnadeException(
          name + " has readings on several sheets. Save each as a file of its own");
    }
    Header header =
        headers.stream()
            .max(
                Comparator.comparing((Header h) -> Columns.namesReadings(h.names, choice))
                    .thenComparingInt(Header::likeness))
            .orElseThrow(
                () ->
                    new ColonnadeException(
                        name + " has no sheet that can be read. Save it as .xlsx or CSV"));
    return new WorkbookFormat(Columns.find(name, header.names, choice), header.sheet, header.row);
  }

  private static Optional<Header> header(String sheet, SheetRecords rows, ColumnChoice choice)
      throws IOException {
    Header best = null;
    for (int i = 0; i < HEAD_ROWS && rows.next(); i++) {
      List<String> names = List.copyOf(rows.cells().subList(0, Cells.width(rows.cells())));
      int likeness = Columns.likeness(names, choice);
      if (best == null || likeness > best.likeness) {
        best = new Header(sheet, rows.lines(), names, likeness);
      }
    }
    return Optional.ofNullable(best);
  }

  @Override
  public Records open(FileRange range, Configuration conf) throws IOException {
    Workbook workbook = Workbook.read(range, conf);
    return SheetRecords.open(
        workbook, new Archive(range, conf), sheet, headerRow, columns.names().size());
  }

  @Override
  public boolean splittable() {
    return false;
  }
}
