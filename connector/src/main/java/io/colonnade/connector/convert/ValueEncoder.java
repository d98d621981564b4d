package io.colonnade.connector.convert;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Values;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/**
 * Serializes Spark's internal values of one type as one CQL type. An encoder reuses its buffers, so
 * it belongs to one thread. Its errors give the reason alone; the caller adds the column and value.
 */
@FunctionalInterface
public interface ValueEncoder {

  /**
   * How values are converted.
   *
   * @param zone gives meaning to dates and text that become timestamps
   * @param key a fraction, a time of day or a part of a millisecond is refused instead of cut
   * @param byName a struct's fields must have the names of its user type's
   */
  record Rules(ZoneId zone, boolean key, boolean byName) {}

  /** Adds a value that is not null to {@code target}. */
  void encodePresent(SpecializedGetters row, int ordinal, Values target);

  /** Adds a value or a null to {@code target}. */
  default void encode(SpecializedGetters row, int ordinal, Values target) {
    if (row.isNullAt(ordinal)) {
      target.addNull();
    } else {
      encodePresent(row, ordinal, target);
    }
  }

  /** An encoder, or an error if no value of the one type can be written as the other. */
  static ValueEncoder of(DataType source, CqlType target, Rules rules) {
    if (source instanceof NullType) {
      return (row, ordinal, values) -> values.addNull();
    } else if (source instanceof UserDefinedType<?> wrapper) {
      return of(wrapper.sqlType(), target, rules);
    }
    return target instanceof ScalarType scalar
        ? ScalarEncoders.of(source, scalar, rules)
        : PartEncoders.of(source, target, rules);
  }

  /**
   * Serializes one internal value, such as a literal's. Null if it is null or the CQL type has no
   * such value: text that is no UUID, a number out of range, a time finer than a millisecond. Text
   * is accepted in any spelling, and decimals lose their trailing zeros.
   */
  static byte @Nullable [] literal(@Nullable Object value, DataType source, CqlType target) {
    try {
      return value == null ? null : key(value, source, target);
    } catch (ColonnadeException noSuchValue) {
      return null;
    }
  }

  /** As {@link #literal}, but an error says why the CQL type has no such value. */
  static byte[] key(Object value, DataType source, CqlType target) {
    Values values = new Values();
    of(source, target, new Rules(ZoneOffset.UTC, true, false))
        .encodePresent(new GenericInternalRow(new Object[] {value}), 0, values);
    return Objects.requireNonNull(values.get(0));
  }
}
