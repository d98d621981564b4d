package io.colonnade.connector.convert;

import io.colonnade.connector.convert.ValueEncoder.Rules;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Encoders for collections, vectors, tuples and user types, which give the frozen form. */
final class PartEncoders {
  private PartEncoders() {}

  static ValueEncoder of(DataType source, CqlType target, Rules rules) {
    if (target instanceof CqlType.Struct struct) {
      if (source instanceof StructType fields) {
        return struct(fields, struct, rules);
      }
    } else if (target instanceof CqlType.MapOf map) {
      if (source instanceof MapType entries) {
        return map(entries, map, rules);
      }
    } else if (source instanceof ArrayType array) {
      return array(array, target, rules);
    }
    throw ScalarEncoders.mismatch(source, target);
  }

  private static ValueEncoder array(ArrayType source, CqlType target, Rules rules) {
    ValueEncoder element = ValueEncoder.of(source.elementType(), Parts.typeOf(target, 0), rules);
    Values parts = new Values();
    Values sorted = new Values();
    return (row, ordinal, out) -> {
      ArrayData array = row.getArray(ordinal);
      int size = array.numElements();
      if (target instanceof CqlType.VectorOf vector && size != vector.dimension()) {
        throw new ColonnadeException(
            "it has %d elements, not %d".formatted(size, vector.dimension()));
      }
      parts.clear();
      for (int i = 0; i < size; i++) {
        addElement(element, array, i, parts);
      }
      Parts.join(
          target,
          target instanceof CqlType.SetOf set ? sort(set.element(), parts, 1, sorted) : parts,
          out);
    };
  }

  private static ValueEncoder map(MapType source, CqlType.MapOf target, Rules rules) {
    ValueEncoder key = ValueEncoder.of(source.keyType(), target.key(), rules);
    ValueEncoder value = ValueEncoder.of(source.valueType(), target.value(), rules);
    Values parts = new Values();
    Values sorted = new Values();
    return (row, ordinal, out) -> {
      MapData map = row.getMap(ordinal);
      ArrayData keys = map.keyArray();
      ArrayData values = map.valueArray();
      parts.clear();
      for (int i = 0; i < keys.numElements(); i++) {
        addElement(key, keys, i, parts);
        addElement(value, values, i, parts);
      }
      Values entries = sort(target.key(), parts, 2, sorted);
      if (entries.size() != parts.size()) {
        throw new ColonnadeException("two of its keys are the same " + target.key().cql());
      }
      Parts.join(target, entries, out);
    };
  }

  private static void addElement(ValueEncoder encoder, ArrayData array, int index, Values parts) {
    if (array.isNullAt(index)) {
      throw new ColonnadeException("a CQL collection cannot hold a null");
    }
    encoder.encodePresent(array, index, parts);
  }

  /**
   * Sorts a set's elements ({@code stride} 1) or a map's entries ({@code stride} 2) and drops
   * repeats. Returns {@code parts} if it is already sorted, and otherwise {@code scratch}.
   */
  private static Values sort(CqlType type, Values parts, int stride, Values scratch) {
    int next = stride;
    while (next < parts.size() && ValueOrder.compare(type, parts, next - stride, parts, next) < 0) {
      next += stride;
    }
    if (next >= parts.size()) {
      return parts;
    }
    Integer[] starts = new Integer[parts.size() / stride];
    Arrays.setAll(starts, i -> i * stride);
    Arrays.sort(starts, (a, b) -> ValueOrder.compare(type, parts, a, parts, b));
    scratch.clear();
    for (int i = 0; i < starts.length; i++) {
      if (i == 0 || ValueOrder.compare(type, parts, starts[i - 1], parts, starts[i]) != 0) {
        for (int part = starts[i]; part < starts[i] + stride; part++) {
          scratch.add(parts.bytes(), parts.offset(part), parts.length(part));
        }
      }
    }
    return scratch;
  }

  private static ValueEncoder struct(StructType source, CqlType.Struct target, Rules rules) {
    StructField[] given = source.fields();
    int[] ordinals = matchFields(source, target, rules);
    ValueEncoder[] encoders = new ValueEncoder[ordinals.length];
    Arrays.setAll(
        encoders,
        i ->
            ordinals[i] < 0
                ? (row, ordinal, out) -> out.addNull()
                : ValueEncoder.of(given[ordinals[i]].dataType(), target.fields().get(i), rules));
    boolean endsAtNull = target instanceof CqlType.Composite;
    Values parts = new Values();
    return (row, ordinal, out) -> {
      InternalRow struct = row.getStruct(ordinal, given.length);
      parts.clear();
      for (int i = 0; i < encoders.length; i++) {
        if (ordinals[i] >= 0 && !struct.isNullAt(ordinals[i])) {
          if (parts.size() < i) {
            throw new ColonnadeException("only the last parts of a composite can be null");
          }
          encoders[i].encodePresent(struct, ordinals[i], parts);
        } else if (!endsAtNull) {
          parts.addNull();
        }
      }
      Parts.join(target, parts, out);
    };
  }

  /** For each of the CQL type's fields, where it stands in Spark's struct, or -1. */
  private static int[] matchFields(StructType source, CqlType.Struct target, Rules rules) {
    int count = target.fields().size();
    List<String> names = IntStream.range(0, count).mapToObj(target::fieldName).toList();
    String[] given = source.fieldNames();
    int[] ordinals = new int[count];
    Arrays.fill(ordinals, -1);
    boolean named = true;
    for (int i = 0; named && i < given.length; i++) {
      int field = SparkNames.indexOf(names, given[i]);
      named = field >= 0 && ordinals[field] < 0;
      if (named) {
        ordinals[field] = i;
      }
    }
    if (named) {
      return ordinals;
    }
    if (given.length != count || (rules.byName() && target instanceof CqlType.UserType)) {
      throw new ColonnadeException(
          "Spark's %s does not have the fields of %s, which are %s"
              .formatted(source.simpleString(), target.cql(), String.join(", ", names)));
    }
    return IntStream.range(0, count).toArray();
  }
}
