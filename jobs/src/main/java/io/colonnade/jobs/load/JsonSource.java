package io.colonnade.jobs.load;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.connector.pushdown.Fields;
import io.colonnade.jobs.ingest.formats.BadLineException;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON file. Numbers stay text, so that no digit is lost on the way. */
abstract class JsonSource implements FieldSource {
  private static final JsonFactory JSON =
      // Python writes a missing number as NaN.
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** Stands for the value of a name that one object has twice. */
  enum Marker {
    REPEATED
  }

  /** The one JSON value in some text. */
  static @Nullable Object parse(String text) throws IOException {
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      Object value = read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "more follows the first value");
      }
      return value;
    }
  }

  /** Whether a line is a whole object, as in JSON Lines. */
  static boolean isObject(String line) {
    try {
      return parse(line) instanceof Map;
    } catch (IOException malformed) {
      return false;
    }
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        Object value = read(parser);
        fields.put(name, fields.containsKey(name) ? Marker.REPEATED : value);
      }
      return fields;
    }
    if (parser.isExpectedStartArrayToken()) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(parser));
      }
      return elements;
    }
    return parser.hasToken(JsonToken.VALUE_NULL) ? null : parser.getText();
  }

  private static Fields fieldsOf(@Nullable Object value) {
    if (!(value instanceof Map<?, ?> object)) {
      throw new BadLineException("it is not one JSON object");
    }
    return new Fields(
        object.keySet().stream().map(String::valueOf).toList(), new ArrayList<>(object.values()));
  }

  /** One object on each line, so that a malformed one spoils no other. */
  static final class ByLine extends JsonSource {
    private final Lines source;
    private String text = "";
    private long lines;

    ByLine(FileRange range, Configuration conf) throws IOException {
      source = new Lines(range, conf);
    }

    @Override
    public boolean next() throws IOException {
      String line = source.next();
      if (line != null) {
        text = line;
        lines++;
      }
      return line != null;
    }

    @Override
    public @Nullable Fields fields() {
      try {
        return text.isBlank() ? null : fieldsOf(parse(text));
      } catch (IOException malformed) {
        throw new BadLineException("it is not one JSON object");
      }
    }

    @Override
    public String text() {
      return text;
    }

    @Override
    public long lines() {
      return lines;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }

  /** Arrays of objects, or objects over several lines. Nothing after a syntax error can be read. */
  static final class Streamed extends JsonSource {
    private static final ObjectMapper PRINTER = new ObjectMapper();

    private final JsonParser parser;
    private @Nullable Object value;
    private long line;

    Streamed(FileRange range, Configuration conf) throws IOException {
      parser = JSON.createParser(range.text(conf));
    }

    @Override
    public boolean next() throws IOException {
      try {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.END_ARRAY
            || (token == JsonToken.START_ARRAY
                && parser.getParsingContext().getParent().inRoot())) {
          token = parser.nextToken();
        }
        line = parser.currentTokenLocation().getLineNr();
        value = read(parser);
        return token != null;
      } catch (JsonProcessingException e) {
        String reason =
            e.getOriginalMessage()
                .replaceFirst("(?s)\\s*\\((start marker|for \\w+ starting) at.*", "");
        throw new IOException(
            "line %d %s"
                .formatted(
                    parser.currentLocation().getLineNr(),
                    reason.contains("UTF-8")
                        ? BadLineException.NOT_UTF_8
                        : "is not JSON: " + reason),
            e);
      }
    }

    @Override
    public Fields fields() {
      return fieldsOf(value);
    }

    @Override
    public String text() {
      return PRINTER.valueToTree(value).toString();
    }

    @Override
    public long lines() {
      return line;
    }

    @Override
    public void close() throws IOException {
      parser.close();
    }
  }
}
