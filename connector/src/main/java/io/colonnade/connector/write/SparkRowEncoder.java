package io.colonnade.connector.write;

import io.colonnade.connector.convert.IntegerGetter;
import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.convert.ValueEncoder;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.KeyCheck;
import io.colonnade.storage.table.RowWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;

/** Serializes Spark's rows into one reused buffer and hands them to a writer. */
public final class SparkRowEncoder {
  private static final int MAX_SHOWN = 100;

  private final InputColumns input;
  private final int[] ordinals;
  private final ValueEncoder[] encoders;
  private final KeyCheck keyCheck;
  private final ControlValue writetime;
  private final ControlValue ttl;
  private final Values values = new Values();

  public SparkRowEncoder(InputColumns input) {
    this.input = input;
    WriteOptions options = input.options();
    ordinals = input.ordinals().stream().mapToInt(Integer::intValue).toArray();
    encoders =
        IntStream.range(0, ordinals.length).mapToObj(this::encoder).toArray(ValueEncoder[]::new);
    keyCheck = new KeyCheck(input.table(), input.columns());
    writetime =
        new ControlValue(
            Option.WRITETIME,
            input.writetimeOrdinal(),
            options.writetime().constant(),
            WriteOptions.MIN_WRITETIME,
            Long.MAX_VALUE);
    ttl =
        new ControlValue(
            Option.TTL, input.ttlOrdinal(), options.ttl().constant(), 0, WriteOptions.MAX_TTL);
  }

  public void write(InternalRow row, RowWriter writer) {
    values.clear();
    int column = 0;
    try {
      for (; column < encoders.length; column++) {
        encoders[column].encode(row, ordinals[column], values);
      }
    } catch (ColonnadeException e) {
      throw new ColonnadeException(
          "Cannot write %s to column %s of %s%s: %s"
              .formatted(
                  show(row, column),
                  input.columns().get(column).name(),
                  input.table(),
                  keyCheck.where(values, column),
                  e.getMessage()));
    }
    keyCheck.check(values);
    writer.write(values, writetime.of(row), (int) ttl.of(row));
  }

  private ValueEncoder encoder(int index) {
    Column column = input.columns().get(index);
    var rules =
        new ValueEncoder.Rules(input.options().zone(), column.isPrimaryKey(), input.byName());
    try {
      requireKnownScale(column, type(ordinals[index]));
      return ValueEncoder.of(type(ordinals[index]), column.type(), rules);
    } catch (ColonnadeException e) {
      throw new ColonnadeException(
          "Cannot write to column %s of %s: %s"
              .formatted(column.name(), input.table(), e.getMessage()));
    }
  }

  /**
   * The keys 1.5 and 1.50 are different partitions, yet both are read as one {@code
   * decimal(38,18)}. Writing that type back could choose the wrong partition, so it is refused.
   * Clustering columns are safe, since they compare by value.
   */
  private static void requireKnownScale(Column column, DataType source) {
    String asRead = SparkTypes.toSpark(ScalarType.DECIMAL).catalogString();
    if (column.kind() == Column.Kind.PARTITION_KEY
        && holdsDecimal(column.type())
        && source.catalogString().contains(asRead)) {
      throw new ColonnadeException(
          "1.5 and 1.50 are different partitions, and a %s does not tell them apart. Read the key with the option asString=%s and write that text, or cast it to another decimal type to store it without trailing zeros"
              .formatted(asRead, column.name()));
    }
  }

  private static boolean holdsDecimal(CqlType type) {
    return type == ScalarType.DECIMAL
        || type.parts().stream().anyMatch(SparkRowEncoder::holdsDecimal);
  }

  private String show(InternalRow row, int column) {
    DataType type = type(ordinals[column]);
    Object value = row.get(ordinals[column], type);
    if (type instanceof TimestampType) {
      return Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS).toString();
    } else if (type instanceof StringType) {
      String text = value.toString();
      return "'" + (text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text) + "'";
    }
    return type instanceof NumericType ? value.toString() : "a value";
  }

  private DataType type(int ordinal) {
    return input.data().fields()[ordinal].dataType();
  }

  /** Each row's write time or TTL. */
  private final class ControlValue {
    private final Option option;
    private final int ordinal;
    private final long fallback;
    private final long min;
    private final long max;
    private final IntegerGetter getter;

    ControlValue(Option option, int ordinal, long fallback, long min, long max) {
      this.option = option;
      this.ordinal = ordinal;
      this.fallback = fallback;
      this.min = min;
      this.max = max;
      DataType type = ordinal == InputColumns.ABSENT ? DataTypes.NullType : type(ordinal);
      // Spark holds a timestamp as microseconds in a long, which is what a write time is.
      boolean asLong =
          type instanceof NullType || (option == Option.WRITETIME && type instanceof TimestampType);
      IntegerGetter found = IntegerGetter.of(asLong ? DataTypes.LongType : type);
      if (found == null) {
        throw new ColonnadeException(
            "Cannot write to %s: option %s names a column of %s, not of whole numbers"
                .formatted(input.table(), option.key(), type.simpleString()));
      }
      getter = found;
    }

    long of(InternalRow row) {
      if (ordinal == InputColumns.ABSENT || row.isNullAt(ordinal)) {
        return fallback;
      }
      long number = getter.get(row, ordinal);
      if (number < min || number > max) {
        throw keyCheck.refusal(
            values,
            "its %s of %d is not between %d and %d".formatted(option.key(), number, min, max));
      }
      return number;
    }
  }
}
