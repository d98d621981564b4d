package io.colonnade.connector.convert;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** The type mapping. Everything is nullable, since an empty number reads as null even in a key. */
public final class SparkTypes {
  /** The CQL types that Spark's types of the same meaning become in a new table. */
  private static final List<ScalarType> NATURAL =
      List.of(
          ScalarType.BOOLEAN,
          ScalarType.TINYINT,
          ScalarType.SMALLINT,
          ScalarType.INT,
          ScalarType.BIGINT,
          ScalarType.FLOAT,
          ScalarType.DOUBLE,
          ScalarType.DATE,
          ScalarType.TIMESTAMP,
          ScalarType.BLOB);

  private SparkTypes() {}

  /** A table's columns, as {@code SELECT *} reads them. */
  public static List<Field> dataFields(TableSchema schema, Set<String> asString) {
    List<Field> fields = new ArrayList<>();
    for (Column column : schema.columns()) {
      Shape shape = asString.contains(column.name()) ? Shape.TEXT : Shape.WHOLE;
      fields.add(new Field.Value(column, shape));
    }
    return fields;
  }

  /** A table's metadata columns, without those whose names a real column has taken. */
  public static List<Field> metadataFields(TableSchema schema) {
    List<Field> fields = new ArrayList<>(List.of(new Field.Token()));
    for (Column column : schema.columns()) {
      if (!column.isPrimaryKey() && column.type() != ScalarType.COUNTER) {
        fields.add(new Field.WriteTime(column));
        fields.add(new Field.Ttl(column));
      }
    }
    fields.removeIf(field -> schema.column(field.name()) != null);
    return fields;
  }

  public static StructType toSpark(List<Field> fields) {
    return DataTypes.createStructType(
        fields.stream().map(field -> nullable(field.name(), toSpark(field))).toList());
  }

  public static DataType toSpark(Field field) {
    return toSpark(field.type(), field.shape());
  }

  public static DataType toSpark(CqlType type) {
    return toSpark(type, Shape.WHOLE);
  }

  public static DataType toSpark(CqlType type, Shape shape) {
    if (shape.asText()) {
      return DataTypes.StringType;
    } else if (type instanceof ScalarType scalar) {
      return scalar(scalar);
    } else if (type instanceof CqlType.MapOf) {
      return DataTypes.createMapType(part(type, shape, 0), part(type, shape, 1));
    } else if (type instanceof CqlType.Struct struct) {
      return DataTypes.createStructType(
          IntStream.range(0, struct.fields().size())
              .filter(i -> shape.parts().isEmpty() || shape.parts().containsKey(i))
              .mapToObj(i -> nullable(struct.fieldName(i), part(type, shape, i)))
              .toList());
    }
    return DataTypes.createArrayType(part(type, shape, 0));
  }

  /**
   * The CQL type for a column that is defined by its Spark type.
   *
   * @param name what to call the user type that a struct becomes
   */
  public static CqlType toCql(DataType type, String name) {
    // A string with a collation is not equal to the plain one, and would compare otherwise.
    if (DataTypes.StringType.equals(type)
        || type instanceof VarcharType
        || type instanceof CharType) {
      return ScalarType.TEXT;
    } else if (type instanceof DecimalType decimal) {
      // A decimal is read back with 20 digits before the point, a varint with 38.
      boolean needsVarint =
          decimal.scale() == 0
              && decimal.precision() > DecimalVector.PRECISION - DecimalVector.DECIMAL_SCALE;
      return needsVarint ? ScalarType.VARINT : ScalarType.DECIMAL;
    } else if (type instanceof DayTimeIntervalType || type instanceof YearMonthIntervalType) {
      return ScalarType.DURATION;
    } else if (isTimeOfDay(type)) {
      return ScalarType.TIME;
    } else if (type instanceof ArrayType array) {
      return new CqlType.ListOf(toCql(array.elementType(), name), false);
    } else if (type instanceof MapType map) {
      return new CqlType.MapOf(
          toCql(map.keyType(), name + "_key"), toCql(map.valueType(), name), false);
    } else if (type instanceof StructType struct) {
      return struct(struct, name);
    }
    return NATURAL.stream()
        .filter(scalar -> scalar(scalar).equals(type))
        .findFirst()
        .orElseThrow(
            () ->
                new ColonnadeException(
                    "CQL has no type for Spark's " + type.simpleString() + "; cast it to another"));
  }

  /** Whether a type is the TIME of Spark 4.1 and later, whose values are nanoseconds in a long. */
  static boolean isTimeOfDay(DataType type) {
    return type.getClass().getName().equals("org.apache.spark.sql.types.TimeType");
  }

  private static CqlType struct(StructType struct, String name) {
    List<String> names = List.of(struct.fieldNames());
    List<CqlType> types = new ArrayList<>();
    boolean numbered = true;
    for (StructField field : struct.fields()) {
      numbered &= field.name().equals(Integer.toString(types.size()));
      types.add(toCql(field.dataType(), name + "_" + field.name()));
    }
    return numbered ? new CqlType.Tuple(types) : new CqlType.UserType(name, names, types, true);
  }

  private static DataType part(CqlType type, Shape shape, int index) {
    return toSpark(Parts.typeOf(type, index), shape.parts().getOrDefault(index, Shape.WHOLE));
  }

  private static StructField nullable(String name, DataType type) {
    return DataTypes.createStructField(name, type, true);
  }

  private static DataType scalar(ScalarType type) {
    return switch (type) {
      case ASCII, TEXT, UUID, TIMEUUID, LEXICAL_UUID, INET, DURATION -> DataTypes.StringType;
      case BLOB, EMPTY -> DataTypes.BinaryType;
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case BIGINT, COUNTER, TIME -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP, LEGACY_DATE -> DataTypes.TimestampType;
      case VARINT -> DataTypes.createDecimalType(DecimalVector.PRECISION, 0);
      case DECIMAL ->
          DataTypes.createDecimalType(DecimalVector.PRECISION, DecimalVector.DECIMAL_SCALE);
    };
  }
}
