package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of a system table, as text. A collection gives its elements, and a map gives its keys and
 * values in turn. The key's columns have the names that {@link HeaderSchema} makes up for them.
 *
 * @param source the files that it came from, for messages
 */
public record SystemRow(String source, Map<String, List<String>> values) {
  public List<String> list(String column) {
    return values.getOrDefault(column, List.of());
  }

  public @Nullable String optional(String column) {
    return list(column).isEmpty() ? null : list(column).get(0);
  }

  public String text(String column) {
    String value = optional(column);
    if (value == null) {
      throw new ColonnadeException("%s has a row without its %s".formatted(source, column));
    }
    return value;
  }
}
