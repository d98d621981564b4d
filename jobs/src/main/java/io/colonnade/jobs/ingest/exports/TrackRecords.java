package io.colonnade.jobs.ingest.exports;

import java.io.IOException;

/**
 * The points of a TCX or GPX track. What a lap or a file notes outside its points is no reading.
 */
final class TrackRecords extends ExportRecords {
  private final Xml xml;

  TrackRecords(Xml xml) {
    super(xml);
    this.xml = xml;
  }

  @Override
  public boolean next() throws IOException {
    while (xml.next()) {
      if ((xml.starts("Trackpoint") || xml.starts("trkpt")) && readPoint(xml.name())) {
        return true;
      }
    }
    return false;
  }

  /** False for a point of a planned route, which has neither a time nor a rate. */
  private boolean readPoint(String point) throws IOException {
    int line = xml.line();
    String time = "";
    String rate = "";
    while (xml.next() && !xml.ends(point)) {
      if (xml.ends("Time") || xml.ends("time")) {
        time = xml.text().strip();
      } else if (xml.ends("hr") || xml.ends("heartrate")) {
        rate = xml.text().strip();
      } else if (xml.starts("HeartRateBpm")) {
        // The number is in a Value, or in the first version of TCX in the element itself.
        while (xml.next() && xml.starts("Value")) {
          // Its end has the text.
        }
        rate = xml.text().strip();
      }
    }
    return !(time.isEmpty() && rate.isEmpty()) && found(line, 0, time, rate);
  }
}
