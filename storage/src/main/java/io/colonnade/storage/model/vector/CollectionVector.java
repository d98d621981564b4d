package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import java.util.Arrays;

/** Holds lists, sets, CQL vectors and maps. Each entry is a range of the child vectors. */
public final class CollectionVector extends NestedVector {
  private final boolean emptyIsNull;
  private final boolean absentIsEmpty;

  private int[] offsets = new int[INITIAL_CAPACITY + 1];

  CollectionVector(CqlType type, Shape shape) {
    super(type, type instanceof CqlType.MapOf ? 2 : 1);
    absentIsEmpty = shape.absentIsEmpty();
    emptyIsNull = type.isMultiCell() && !absentIsEmpty;

    Arrays.setAll(children, i -> Vector.of(Parts.typeOf(type, i), shape.part(i)));
  }

  /** The elements, or a map's keys. */
  public Vector elements() {
    return children[0];
  }

  /** A map's values. */
  public Vector mapValues() {
    return children[1];
  }

  public int offset(int index) {
    return offsets[index];
  }

  public int length(int index) {
    return offsets[index + 1] - offsets[index];
  }

  @Override
  void appendParts(byte[] source) {
    while (parts.next()) {
      children[parts.index() & (children.length - 1)].append(
          source, parts.offset(), parts.length());
    }
  }

  @Override
  public void endEntry() {
    reserve(1);
    offsets[++size] = children[0].size;
    if (emptyIsNull && length(size - 1) == 0) {
      setNull(size - 1);
    }
  }

  @Override
  public void appendNull() {
    endEntry();
    if (!absentIsEmpty) {
      setNull(size - 1);
    }
  }

  @Override
  void appendValueFrom(Vector source, int index) {
    CollectionVector from = (CollectionVector) source;
    for (int child = 0; child < children.length; child++) {
      for (int i = from.offsets[index]; i < from.offsets[index + 1]; i++) {
        children[child].appendFrom(from.children[child], i);
      }
    }
    endEntry();
  }

  @Override
  void grow(int capacity) {
    offsets = Arrays.copyOf(offsets, capacity + 1);
  }
}
