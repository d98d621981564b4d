package io.colonnade.jobs.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.Type.Repetition.OPTIONAL;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import io.colonnade.storage.ColonnadeException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's types as Parquet's, whatever the session's settings. Only a map's key is required. */
final class ParquetSchemas {
  private record Scalar(PrimitiveTypeName stored, @Nullable LogicalTypeAnnotation meaning) {}

  private static final Map<DataType, Scalar> SCALARS =
      Map.ofEntries(
          scalar(DataTypes.BooleanType, BOOLEAN, null),
          scalar(DataTypes.ByteType, INT32, LogicalTypeAnnotation.intType(Byte.SIZE, true)),
          scalar(DataTypes.ShortType, INT32, LogicalTypeAnnotation.intType(Short.SIZE, true)),
          scalar(DataTypes.IntegerType, INT32, null),
          scalar(DataTypes.LongType, INT64, null),
          scalar(DataTypes.FloatType, FLOAT, null),
          scalar(DataTypes.DoubleType, DOUBLE, null),
          scalar(DataTypes.DateType, INT32, LogicalTypeAnnotation.dateType()),
          scalar(DataTypes.TimestampType, INT64, micros(true)),
          scalar(DataTypes.TimestampNTZType, INT64, micros(false)),
          scalar(DataTypes.StringType, BINARY, LogicalTypeAnnotation.stringType()),
          scalar(DataTypes.BinaryType, BINARY, null));

  private ParquetSchemas() {}

  static MessageType of(StructType schema) {
    return new MessageType("spark_schema", fields(schema));
  }

  private static Type[] fields(StructType struct) {
    return Arrays.stream(struct.fields())
        .map(field -> field(field.name(), field.dataType(), OPTIONAL))
        .toArray(Type[]::new);
  }

  private static Type field(String name, DataType type, Repetition repetition) {
    if (type instanceof StructType struct) {
      return new GroupType(repetition, name, fields(struct));
    } else if (type instanceof ArrayType array) {
      return Types.buildGroup(repetition)
          .as(LogicalTypeAnnotation.listType())
          .addField(
              new GroupType(REPEATED, "list", field("element", array.elementType(), OPTIONAL)))
          .named(name);
    } else if (type instanceof MapType map) {
      Type key = field("key", map.keyType(), REQUIRED);
      return Types.buildGroup(repetition)
          .as(LogicalTypeAnnotation.mapType())
          .addField(
              new GroupType(REPEATED, "key_value", key, field("value", map.valueType(), OPTIONAL)))
          .named(name);
    } else if (type instanceof DecimalType decimal) {
      return Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition)
          .length(BigInteger.TEN.pow(decimal.precision()).bitLength() / Byte.SIZE + 1)
          .as(LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision()))
          .named(name);
    }
    Scalar scalar = SCALARS.get(type);
    if (scalar == null) {
      throw new ColonnadeException(
          "Cannot write %s as Parquet, since its type is %s".formatted(name, type.simpleString()));
    }
    return Types.primitive(scalar.stored(), repetition).as(scalar.meaning()).named(name);
  }

  private static Map.Entry<DataType, Scalar> scalar(
      DataType type, PrimitiveTypeName stored, @Nullable LogicalTypeAnnotation meaning) {
    return Map.entry(type, new Scalar(stored, meaning));
  }

  private static LogicalTypeAnnotation micros(boolean isInstant) {
    return LogicalTypeAnnotation.timestampType(isInstant, TimeUnit.MICROS);
  }
}
