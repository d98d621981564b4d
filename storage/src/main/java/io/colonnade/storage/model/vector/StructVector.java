package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.CqlType.Struct;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Holds tuples and user types. Each field that is kept has a child vector with the same indexes.
 */
public final class StructVector extends NestedVector {
  private final int[] kept;

  StructVector(Struct type, Shape shape) {
    super(type, shape.parts().isEmpty() ? type.fields().size() : shape.parts().size());
    kept =
        IntStream.range(0, type.fields().size())
            .filter(field -> shape.parts().isEmpty() || shape.parts().containsKey(field))
            .toArray();

    Arrays.setAll(children, i -> Vector.of(type.fields().get(kept[i]), shape.part(kept[i])));
  }

  @Override
  void appendParts(byte[] source) {
    int child = 0;
    while (child < kept.length && parts.next()) {
      if (parts.index() == kept[child]) {
        children[child++].append(source, parts.offset(), parts.length());
      }
    }
  }

  /** A child that got no value gets a null. */
  @Override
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
  void appendValueFrom(Vector source, int index) {
    for (int child = 0; child < children.length; child++) {
      children[child].appendFrom(((StructVector) source).children[child], index);
    }
    endEntry();
  }

  @Override
  void grow(int capacity) {}
}
