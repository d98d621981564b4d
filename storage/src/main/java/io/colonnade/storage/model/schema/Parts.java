package io.colonnade.storage.model.schema;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType.Composite;
import io.colonnade.storage.model.schema.CqlType.ListOf;
import io.colonnade.storage.model.schema.CqlType.MapOf;
import io.colonnade.storage.model.schema.CqlType.SetOf;
import io.colonnade.storage.model.schema.CqlType.Struct;
import io.colonnade.storage.model.schema.CqlType.VectorOf;

/**
 * Iterates over the elements or fields of a serialized value without copying them, and joins parts
 * into a value. A map's parts are its keys and values in turn. A list, set or map is an int32
 * count, then an int32 length and the bytes of each part. {@link CqlType} gives the other layouts.
 */
public final class Parts {
  private static final int MAX_COMPONENT = 0xFFFF;

  private final CqlType type;
  private byte[] bytes = new byte[0];
  private int position;
  private int end;
  private long count;
  private int index;
  private int offset;
  private int length;

  public Parts(CqlType type) {
    this.type = type;
  }

  /** The type of part number {@code index} of a value that has parts. */
  public static CqlType typeOf(CqlType type, int index) {
    if (type instanceof ListOf list) {
      return list.element();
    } else if (type instanceof SetOf set) {
      return set.element();
    } else if (type instanceof MapOf map) {
      return index % 2 == 0 ? map.key() : map.value();
    } else if (type instanceof VectorOf vector) {
      return vector.element();
    }
    return ((Struct) type).fields().get(index);
  }

  /** The type that orders the cells of a multi-cell column. */
  public static CqlType pathType(CqlType type) {
    if (type instanceof ListOf) {
      return ScalarType.TIMEUUID;
    }
    return type instanceof CqlType.UserType ? ScalarType.SMALLINT : typeOf(type, 0);
  }

  /** Adds to {@code target} the value that has these parts. Sets and maps must come sorted. */
  public static void join(CqlType type, Values parts, Values target) {
    boolean counted = isCollection(type);
    int size = counted ? Integer.BYTES : 0;
    for (int i = 0; i < parts.size(); i++) {
      size = Math.addExact(size, framing(type, parts.length(i)) + Math.max(0, parts.length(i)));
    }
    int at = target.reserve(size);
    byte[] out = target.bytes();
    if (counted) {
      BigEndian.putInt(out, at, type instanceof MapOf ? parts.size() / 2 : parts.size());
      at += Integer.BYTES;
    }
    for (int i = 0; i < parts.size(); i++) {
      int length = Math.max(0, parts.length(i));
      if (type instanceof Composite) {
        if (length > MAX_COMPONENT) {
          throw new ColonnadeException(
              "A part of a key has %d bytes; the limit is %d".formatted(length, MAX_COMPONENT));
        }
        BigEndian.putShort(out, at, length);
        at += Short.BYTES;
      } else if (!(type instanceof VectorOf vector)) {
        BigEndian.putInt(out, at, parts.length(i));
        at += Integer.BYTES;
      } else if (vector.element().fixedLength() == CqlType.VARIABLE) {
        at = VarInt.put(out, at, length);
      }
      System.arraycopy(parts.bytes(), parts.offset(i), out, at, length);
      at += length;
      if (type instanceof Composite) {
        out[at++] = 0;
      }
    }
  }

  /** Starts before the first part of a value. */
  public void reset(byte[] value, int valueOffset, int valueLength) {
    bytes = value;
    position = valueOffset;
    end = valueOffset + valueLength;
    index = -1;
    if (type instanceof Struct struct) {
      count = struct.fields().size();
    } else if (valueLength == 0) {
      count = 0;
    } else if (type instanceof VectorOf vector) {
      count = vector.dimension();
    } else {
      count = BigEndian.getInt(bytes, take(Integer.BYTES)) * (type instanceof MapOf ? 2L : 1L);
    }
  }

  /** Moves to the next part. A struct that ends early has fewer parts than fields. */
  public boolean next() {
    if (index + 1 == count || (position == end && type instanceof Struct)) {
      if (position != end) {
        throw malformed();
      }
      return false;
    }
    index++;
    if (type instanceof Composite) {
      length = BigEndian.getUnsignedShort(bytes, take(Short.BYTES));
      offset = take(length + 1L);
    } else if (type instanceof VectorOf vector) {
      long size = vector.element().fixedLength();
      if (size == CqlType.VARIABLE) {
        size = VarInt.get(bytes, take(position < end ? VarInt.sizeAt(bytes[position]) : 1));
      }
      offset = take(size);
      length = (int) size;
    } else {
      length = Math.max(Values.NULL, BigEndian.getInt(bytes, take(Integer.BYTES)));
      offset = take(Math.max(0, length));
    }
    return true;
  }

  public int index() {
    return index;
  }

  public int offset() {
    return offset;
  }

  /** The part's length, or {@link Values#NULL}. */
  public int length() {
    return length;
  }

  private int take(long size) {
    if (size < 0 || size > end - position) {
      throw malformed();
    }
    int at = position;
    position += (int) size;
    return at;
  }

  private MalformedValueException malformed() {
    return new MalformedValueException(type);
  }

  private static boolean isCollection(CqlType type) {
    return !(type instanceof Struct || type instanceof VectorOf);
  }

  private static int framing(CqlType type, int length) {
    if (type instanceof VectorOf vector) {
      return vector.element().fixedLength() == CqlType.VARIABLE ? VarInt.sizeOf(length) : 0;
    }
    return type instanceof Composite ? Short.BYTES + 1 : Integer.BYTES;
  }
}
