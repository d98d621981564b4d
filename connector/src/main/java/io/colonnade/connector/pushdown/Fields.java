package io.colonnade.connector.pushdown;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.functions.UuidTimeFunction;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns and metadata columns of a table, by the names that Spark uses for them. */
public final class Fields {
  private final List<Field> columns;
  private final Map<String, Field> byName = new HashMap<>();

  private final Set<String> masked;

  /**
   * Expressions on {@code masked} columns are declined, since their stored values are not shown.
   */
  public Fields(TableSchema schema, ReadOptions options, Set<String> masked) {
    this(
        schema,
        SparkTypes.dataFields(schema, options.asString()).stream()
            .map(field -> options.emptyCollections() ? withAbsentAsEmpty(field) : field)
            .toList(),
        masked);
  }

  public Fields(TableSchema schema, Set<String> asString, Set<String> masked) {
    this(schema, SparkTypes.dataFields(schema, asString), masked);
  }

  private Fields(TableSchema schema, List<Field> columns, Set<String> masked) {
    this.masked = masked;
    this.columns = columns;
    SparkTypes.metadataFields(schema).forEach(field -> byName.put(field.name(), field));
    columns.forEach(field -> byName.put(field.name(), field));
  }

  /** What {@code SELECT *} reads. */
  public List<Field> columns() {
    return columns;
  }

  /** The field of a name that Spark has resolved. Only the row of a statement has none. */
  public Field named(String name) {
    Field field = byName.get(name);
    if (field == null) {
      throw new ColonnadeException(
          name + " is only for UPDATE, MERGE and DELETE, and cannot be selected");
    }
    return field;
  }

  /** The fields that give a pruned schema, with only the nested fields that it has. */
  public List<Field> prunedTo(List<StructField> required) {
    List<Field> fields = new ArrayList<>();
    for (StructField wanted : required) {
      Field field = named(wanted.name());
      if (field instanceof Field.Value value && !value.shape().asText()) {
        Shape pruned = shape(value.type(), wanted.dataType());
        field =
            new Field.Value(
                value.column(),
                value.shape().absentIsEmpty() ? pruned.withAbsentAsEmpty() : pruned);
      }
      fields.add(field);
    }
    return fields;
  }

  /** The field, if the expression is nothing but a top-level one that is not masked. */
  @Nullable Field find(Expression expression) {
    return expression instanceof NamedReference reference
            && reference.fieldNames().length == 1
            && !masked.contains(reference.fieldNames()[0])
        ? byName.get(reference.fieldNames()[0])
        : null;
  }

  /** As {@link #find}, for a field whose values can be compared. */
  @Nullable Field findScalar(Expression expression) {
    Field field = find(expression);
    return field != null && (field.type() instanceof ScalarType || field.shape().asText())
        ? field
        : null;
  }

  /** The time in a {@code timeuuid} column, if that is the expression. */
  @Nullable Field findUuidTime(Expression expression) {
    return expression instanceof UserDefinedScalarFunc call
            && call.canonicalName().equals(UuidTimeFunction.CANONICAL_NAME)
            && find(call.children()[0]) instanceof Field.Value value
            && value.type() == ScalarType.TIMEUUID
        ? new Field.UuidTime(value)
        : null;
  }

  private static Field withAbsentAsEmpty(Field field) {
    CqlType type = field.type();
    boolean isCollection =
        type instanceof CqlType.ListOf
            || type instanceof CqlType.SetOf
            || type instanceof CqlType.MapOf;
    return isCollection
            && field instanceof Field.Value value
            && !value.shape().asText()
            && !value.column().isPrimaryKey()
        ? new Field.Value(value.column(), value.shape().withAbsentAsEmpty())
        : field;
  }

  private static Shape shape(CqlType type, DataType wanted) {
    if (wanted.equals(SparkTypes.toSpark(type))) {
      return Shape.WHOLE;
    }
    Map<Integer, Shape> parts = new HashMap<>();
    if (wanted instanceof StructType struct) {
      CqlType.Struct stored = (CqlType.Struct) type;
      List<String> names = List.of(struct.fieldNames());
      for (int i = 0; i < stored.fields().size(); i++) {
        int at = names.indexOf(stored.fieldName(i));
        if (at >= 0) {
          parts.put(i, shape(stored.fields().get(i), struct.fields()[at].dataType()));
        }
      }
    } else if (wanted instanceof ArrayType array) {
      parts.put(0, shape(Parts.typeOf(type, 0), array.elementType()));
    } else if (wanted instanceof MapType map) {
      parts.put(0, shape(Parts.typeOf(type, 0), map.keyType()));
      parts.put(1, shape(Parts.typeOf(type, 1), map.valueType()));
    }
    return new Shape(false, parts);
  }
}
