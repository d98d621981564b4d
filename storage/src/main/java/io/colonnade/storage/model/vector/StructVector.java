package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.CqlType.Struct;
import io.colonnade.storage.model.schema.Parts;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Holds tuples and user types. Each field that is kept has a child vector with the same indexes.
 */
public final class StructVector extends Vector {
  private final Parts parts;
  private final int[] kept;
  private final Vector[] children;

  StructVector(Struct type, Shape shape) {
    parts = new Parts(type);
    kept =
        IntStream.range(0, type.fields().size())
            .filter(field -> shape.parts().isEmpty() || shape.parts().containsKey(field))
            .toArray();
    children = new Vector[kept.length];
    Arrays.setAll(children, i -> Vector.of(type.fields().get(kept[i]), shape.part(kept[i])));
  }

  public int childCount() {
    return children.length;
  }

  /** The vector of one of the kept fields, which are in the type's order. */
  public Vector child(int index) {
    return children[index];
  }

  @Override
  public void append(byte[] source, int offset, int length) {
    if (length <= 0) {
      appendNull();
      return;
    }
    parts.reset(source, offset, length);
    int child = 0;
    while (child < kept.length && parts.next()) {
      if (parts.index() == kept[child]) {
        children[child++].append(source, parts.offset(), parts.length());
      }
    }
    endEntry();
  }

  /**
   * Adds an entry from the values just appended to the children. Children that got none get a null.
   */
  public void endEntry() {
    reserve(1);
    size++;
    for (Vector child : children) {
      if (child.size < size) {
        child.appendNull();
      }
    }
  }

  @Override
  public void appendNull() {
    endEntry();
    setNull(size - 1);
  }

  @Override
  public void clear() {
    super.clear();
    for (Vector child : children) {
      child.clear();
    }
  }

  @Override
  public long bytesUsed() {
    return bytesUsed(children);
  }

  @Override
  void appendValueFrom(Vector source, int index) {
    for (int child = 0; child < children.length; child++) {
      children[child].appendFrom(((StructVector) source).children[child], index);
    }
    endEntry();
  }

  @Override
  void grow(int capacity) {}
}
