package io.colonnade.jobs.ingest.formats;

import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * The start of a file, which tells its format.
 *
 * @param signature its first bytes, read as Latin-1
 */
public record FileStart(FileRange file, Configuration conf, String signature) {
  private static final int SIGNATURE_BYTES = 16;
  private static final int OPENING_BYTES = 1024;
  private static final int HEAD_LINES = 100;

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

  /** Refuses, by its name, a format that no command reads. */
  public static FileStart of(FileRange file, Configuration conf) throws IOException {
    String signature;
    try (InputStream in = file.bytes(conf)) {
      signature = new String(in.readNBytes(SIGNATURE_BYTES), StandardCharsets.ISO_8859_1);
    }
    for (Map.Entry<String, String> format : OTHER_FORMATS.entrySet()) {
      if (signature.matches("(?s)(" + format.getKey() + ").*")) {
        throw new IOException("it is " + format.getValue());
      }
    }
    return new FileStart(file, conf, signature);
  }

  public boolean isParquet() {
    return signature.startsWith("PAR1");
  }

  public boolean isZip() {
    return signature.startsWith("PK\3\4");
  }

  /** The first characters without their padding. Refuses a file that is not text. */
  public String text() throws IOException {
    String opening;
    try (InputStream in = file.text(conf)) {
      opening = Cells.strip(new String(in.readNBytes(OPENING_BYTES), StandardCharsets.UTF_8));
    }
    if (opening.lines().limit(1).anyMatch(line -> line.indexOf('\0') >= 0)) {
      throw new ColonnadeException(
          file.name()
              + (signature.matches("(?s)(\\xFF\\xFE|\\xFE\\xFF).*")
                  ? " is not UTF-8 text. Pass --encoding UTF-16"
                  : " is binary, in no known format. If it is text, name its encoding, as in"
                      + " --encoding UTF-16LE"));
    }
    return opening;
  }

  /** The lines among which a header must be. */
  public List<String> lines() throws IOException {
    List<String> head = new ArrayList<>();
    try (Lines lines = new Lines(file, conf)) {
      for (String line = lines.next();
          line != null && head.size() < HEAD_LINES;
          line = lines.next()) {
        head.add(line);
      }
    }
    if (head.stream().allMatch(String::isBlank)) {
      throw new ColonnadeException(file.name() + " is empty");
    }
    return head;
  }
}
