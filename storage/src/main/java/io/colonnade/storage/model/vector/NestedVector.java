package io.colonnade.storage.model.vector;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;

/** Holds values whose parts are in child vectors. */
public abstract sealed class NestedVector extends Vector permits CollectionVector, StructVector {
  final Parts parts;
  final Vector[] children;

  NestedVector(CqlType type, int children) {
    this.parts = new Parts(type);
    this.children = new Vector[children];
  }

  public final int childCount() {
    return children.length;
  }

  /** One of a struct's kept fields, in the type's order, or a collection's elements or values. */
  public final Vector child(int index) {
    return children[index];
  }

  @Override
  public final void append(byte[] source, int offset, int length) {
    if (length <= 0) {
      appendNull();
      return;
    }
    parts.reset(source, offset, length);
    appendParts(source);
    endEntry();
  }

  /** Appends to the children what {@link #parts} finds. */
  abstract void appendParts(byte[] source);

  /** Adds an entry made of what was appended to the children since the last one. */
  public abstract void endEntry();

  @Override
  public final void clear() {
    super.clear();
    for (Vector child : children) {
      child.clear();
    }
  }

  @Override
  public final long bytesUsed() {
    return super.bytesUsed() + bytesUsed(children);
  }
}
