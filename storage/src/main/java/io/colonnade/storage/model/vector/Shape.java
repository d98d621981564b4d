package io.colonnade.storage.model.vector;

import java.io.Serializable;
import java.util.Map;

/**
 * How much of a value is read, and in which form.
 *
 * @param asText the whole value as exact text
 * @param parts for a struct, the fields kept, by number, or none to keep all; for a collection, the
 *     shapes of its element (0), or of its key (0) and value (1), where they are not whole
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
