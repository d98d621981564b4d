package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.FileRange;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The entries of a ZIP file, in their order. */
final class Archive implements Closeable {
  private final ZipInputStream zip;

  Archive(FileRange file, Configuration conf) throws IOException {
    // Latin-1 accepts any name that is not marked as UTF-8.
    zip =
        new ZipInputStream(new BufferedInputStream(file.bytes(conf)), StandardCharsets.ISO_8859_1);
  }

  /** Moves to the next entry and gives its name, or null after the last. */
  @Nullable String next() throws IOException {
    ZipEntry entry = zip.getNextEntry();
    return entry == null ? null : entry.getName();
  }

  /** The current entry. Closing it closes the archive. */
  Xml xml() throws IOException {
    return new Xml(zip);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
