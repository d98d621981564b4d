package io.colonnade.jobs.ingest.exports;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;

/** Fitbit's Takeout: an array of objects such as {"dateTime": "...", "value": {"bpm": 70}}. */
final class FitbitRecords extends ExportRecords {
  private static final JsonFactory JSON = new JsonFactory();

  private final JsonParser parser;

  FitbitRecords(InputStream source) throws IOException {
    super(source);
    parser = JSON.createParser(source);
  }

  @Override
  public boolean next() throws IOException {
    try {
      return readObject();
    } catch (JsonProcessingException e) {
      throw new IOException(
          "line %d is not JSON, or the file is cut short"
              .formatted(parser.currentLocation().getLineNr()),
          e);
    }
  }

  private boolean readObject() throws IOException {
    String time = "";
    String rate = "";
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token == JsonToken.END_OBJECT && parser.getParsingContext().inArray()) {
        return found(parser.currentLocation().getLineNr(), 0, time, rate);
      }
      if (token.isScalarValue() && "dateTime".equals(parser.currentName())) {
        time = parser.getText();
      } else if (token.isScalarValue() && "bpm".equals(parser.currentName())) {
        rate = parser.getText();
      }
    }
    return false;
  }
}
