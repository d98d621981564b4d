package io.colonnade.jobs.parquet;

import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;

/**
 * Takes a field's values apart into Parquet's columns. Values come as a range of anything that has
 * Spark's getters: rows of a batch's column, elements of an array, or one field of a row.
 *
 * <p>Each value has two levels. Its definition level counts the optional and repeated fields on its
 * path that are present. Its repetition level is the depth of the list that it continues, or 0 if
 * it starts a row.
 */
abstract class FieldShredder {
  /** The definition level of a value that is not null. */
  final int present;

  FieldShredder(int present) {
    this.present = present;
  }

  /** Writes a range of values. The first has one repetition level, and the rest another. */
  final void write(SpecializedGetters values, int from, int to, int first, int rest)
      throws IOException {
    int repetition = first;
    for (int start = from, end; start < to; start = end, repetition = rest) {
      end = nextNull(values, start, to);
      if (end > start) {
        writePresent(values, start, end, repetition, rest);
      } else {
        writeAbsent(repetition, present - 1);
        end++;
      }
    }
  }

  private static int nextNull(SpecializedGetters values, int from, int to) {
    for (int i = from; i < to; i++) {
      if (values.isNullAt(i)) {
        return i;
      }
    }
    return to;
  }

  /** As {@link #write}, for a range that is not empty and has no null. */
  abstract void writePresent(SpecializedGetters values, int from, int to, int first, int rest)
      throws IOException;

  /** Marks a null or an empty collection, at or above this field, in each column below it. */
  abstract void writeAbsent(int repetition, int definition) throws IOException;

  /** A field that has others in it. */
  private abstract static class Nested extends FieldShredder {
    final FieldShredder[] children;

    Nested(int present, List<FieldShredder> children) {
      super(present);
      this.children = children.toArray(FieldShredder[]::new);
    }

    abstract void writeOne(SpecializedGetters values, int index, int repetition) throws IOException;

    @Override
    final void writePresent(SpecializedGetters values, int from, int to, int first, int rest)
        throws IOException {
      for (int i = from; i < to; i++) {
        writeOne(values, i, i == from ? first : rest);
      }
    }

    @Override
    final void writeAbsent(int repetition, int definition) throws IOException {
      for (FieldShredder child : children) {
        child.writeAbsent(repetition, definition);
      }
    }
  }

  static FieldShredder struct(int present, List<FieldShredder> fields) {
    return new Nested(present, fields) {
      @Override
      void writeOne(SpecializedGetters values, int index, int repetition) throws IOException {
        SpecializedGetters struct = values.getStruct(index, children.length);
        for (int i = 0; i < children.length; i++) {
          children[i].write(struct, i, i + 1, repetition, repetition);
        }
      }
    };
  }

  /** A list whose elements have the repetition level {@code depth}. */
  static FieldShredder list(int present, int depth, FieldShredder element) {
    return new Nested(present, List.of(element)) {
      @Override
      void writeOne(SpecializedGetters values, int index, int repetition) throws IOException {
        ArrayData elements = values.getArray(index);
        if (elements.numElements() == 0) {
          writeAbsent(repetition, this.present);
        } else {
          element.write(elements, 0, elements.numElements(), repetition, depth);
        }
      }
    };
  }

  static FieldShredder map(
      String column, int present, int depth, FieldShredder key, FieldShredder value) {
    return new Nested(present, List.of(key, value)) {
      @Override
      void writeOne(SpecializedGetters values, int index, int repetition) throws IOException {
        MapData map = values.getMap(index);
        int size = map.numElements();
        if (size == 0) {
          writeAbsent(repetition, this.present);
        } else if (FieldShredder.nextNull(map.keyArray(), 0, size) < size) {
          throw new ColonnadeException(
              "A map in column %s has a null key, which Parquet cannot hold".formatted(column));
        } else {
          key.writePresent(map.keyArray(), 0, size, repetition, depth);
          value.write(map.valueArray(), 0, size, repetition, depth);
        }
      }
    };
  }
}
