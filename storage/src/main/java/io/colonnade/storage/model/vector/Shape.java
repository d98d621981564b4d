package io.colonnade.storage.model.vector;

import java.io.Serializable;
import java.util.Map;

/**
 * Which parts of a value are read, and in which form.
 *
 * @param asText the whole value is read as exact text
 * @param parts for a struct, the shapes of the fields to keep, by number, or empty to keep all. For
 *     a collection, the shape of its element (0), or of its key (0) and value (1). A part that is
 *     read whole may be left out
 */
public record Shape(boolean asText, Map<Integer, Shape> parts) implements Serializable {
  public static final Shape WHOLE = new Shape(false, Map.of());
  public static final Shape TEXT = new Shape(true, Map.of());

  public Shape {
    parts = Map.copyOf(parts);
  }

  Shape part(int index) {
    return parts.getOrDefault(index, WHOLE);
  }
}
