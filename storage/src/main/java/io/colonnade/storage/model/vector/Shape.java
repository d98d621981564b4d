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
 * @param serialized with {@code asText}, the value is read as its CQL bytes instead of as text
 * @param absentIsEmpty a collection is never null: an absent one has no elements
 */
public record Shape(
    boolean asText, Map<Integer, Shape> parts, boolean serialized, boolean absentIsEmpty)
    implements Serializable {
  public static final Shape WHOLE = new Shape(false, Map.of());
  public static final Shape TEXT = new Shape(true, Map.of());
  public static final Shape SERIALIZED = new Shape(true, Map.of(), true, false);

  public Shape {
    parts = Map.copyOf(parts);
  }

  public Shape(boolean asText, Map<Integer, Shape> parts) {
    this(asText, parts, false, false);
  }

  public Shape withAbsentAsEmpty() {
    return new Shape(asText, parts, serialized, true);
  }

  Shape part(int index) {
    return parts.getOrDefault(index, WHOLE);
  }
}
