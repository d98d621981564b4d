package io.colonnade.storage.model.schema;

import java.io.Serializable;
import java.util.List;

/** The rows of a partition between two positions. */
public record Slice(Position start, Position end) implements Serializable {
  /** The slices of an unrestricted clustering. */
  public static final List<Slice> ALL = List.of(new Slice(Position.FIRST, Position.LAST));
}
