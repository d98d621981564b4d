package io.colonnade.jobs.ingest.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** JSON Lines: one object a line. */
public record JsonLinesFormat(Columns columns) implements RecordFormat {
  private static final JsonFactory JSON =
      // Python writes a missing number as NaN.
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private static final Pattern OPENING = Pattern.compile("\\s*+\\[?\\s*+\\{\\s*+(\"|$)");

  /** Whether an object opens in the first lines, which a bracket or a comment may precede. */
  public static boolean suits(List<String> head) {
    return head.stream()
        .filter(line -> !line.isBlank())
        .limit(2)
        .anyMatch(line -> OPENING.matcher(line).lookingAt());
  }

  /** The columns are the fields of the first lines, since an object may leave some out. */
  public static JsonLinesFormat recognise(String file, List<String> head, ColumnChoice choice) {
    Set<String> names = new LinkedHashSet<>();
    if (head.stream().filter(line -> readFields(line, (name, value) -> names.add(name))).count()
        == 0) {
      throw new ColonnadeException(file + " is not JSON Lines, which has one object on each line");
    }
    return new JsonLinesFormat(Columns.find(file, new ArrayList<>(names), choice));
  }

  /** Hands over each field with its value as written. False if the line is not one object. */
  private static boolean readFields(String line, BiConsumer<String, String> field) {
    try (JsonParser parser = JSON.createParser(line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return false;
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken token = parser.nextToken();
        if (token.isStructStart()) {
          parser.skipChildren();
          field.accept(name, "{...}");
        } else {
          field.accept(name, token == JsonToken.VALUE_NULL ? "" : Cells.strip(parser.getText()));
        }
      }
      return parser.nextToken() == null;
    } catch (IOException malformed) {
      return false;
    }
  }

  @Override
  public Records open(FileRange range, Configuration conf) throws IOException {
    return new Reader(new Lines(range, conf));
  }

  private final class Reader extends LineRecords {
    private final String[] cells = new String[columns.names().size()];

    Reader(Lines source) {
      super(source);
    }

    @Override
    public @Nullable List<String> cells() {
      if (text().isBlank()) {
        return null;
      }
      Arrays.fill(cells, "");
      if (!readFields(text(), this::keep)) {
        throw new BadLineException("it is not one JSON object");
      }
      return Arrays.asList(cells);
    }

    private void keep(String name, String value) {
      int column = columns.names().indexOf(name);
      if (column >= 0) {
        cells[column] = value;
      }
    }
  }
}
