package io.colonnade.jobs.ingest.exports;

import io.colonnade.jobs.ingest.formats.FileRange;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Apple Health's export.xml, in which each Record is one value of some measure. */
final class AppleHealthRecords extends ExportRecords {
  private final Xml xml;

  AppleHealthRecords(Xml xml) {
    super(xml);
    this.xml = xml;
  }

  /** The entry is known by its content, since its name is in the phone's language. */
  static AppleHealthRecords inArchive(FileRange file, Configuration conf) throws IOException {
    Archive archive = new Archive(file, conf);
    try {
      for (String entry = archive.next(); entry != null; entry = archive.next()) {
        if (entry.endsWith(".xml") && !entry.startsWith("__MACOSX/")) {
          Xml xml = archive.xml();
          if (xml.root().equals("HealthData")) {
            return new AppleHealthRecords(xml);
          }
        }
      }
      throw new IOException("it is a ZIP archive, and neither Apple Health's nor .xlsx. Unpack it");
    } catch (IOException e) {
      archive.close();
      throw e;
    }
  }

  @Override
  public boolean next() throws IOException {
    while (xml.next()) {
      if (xml.starts("Record")) {
        return found(
            xml.line(),
            0,
            xml.attribute("startDate"),
            xml.attribute("value"),
            xml.attribute("type"));
      }
    }
    return false;
  }
}
