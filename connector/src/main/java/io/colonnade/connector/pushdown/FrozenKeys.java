package io.colonnade.connector.pushdown;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.convert.ValueEncoder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.Parts;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a DELETE so that a key column that is a tuple, a user type or a collection, and is given
 * with {@code =}, becomes a blob. Conditions compare only scalars, and a tombstone needs only the
 * key's bytes.
 */
record FrozenKeys(TableSchema schema, List<Predicate> predicates) {
  /** Equal values of these can be stored as different keys. */
  private static final Set<CqlType> AMBIGUOUS =
      Set.of(ScalarType.DECIMAL, ScalarType.FLOAT, ScalarType.DOUBLE);

  /** These have several encodings that sort as equal, but hash to different partitions. */
  private static final Set<CqlType> AMBIGUOUS_IN_PARTITION_KEY =
      Set.of(ScalarType.VARINT, ScalarType.BOOLEAN);

  static FrozenKeys of(TableSchema schema, Predicate[] given) {
    Fields fields = new Fields(schema, Set.of(), Set.of());
    List<Column> columns = new ArrayList<>(schema.columns());
    List<Predicate> predicates = new ArrayList<>();
    for (Predicate predicate : given) {
      Expression[] sides = predicate.children();
      if (predicate.name().equals("=")
          && fields.find(sides[0]) instanceof Field.Value field
          && sides[1] instanceof Literal<?> literal) {
        byte[] bytes = serialize(field, literal);
        if (bytes != null) {
          Column key = field.column();
          columns.set(
              schema.columns().indexOf(key),
              new Column(key.name(), ScalarType.BLOB, key.kind(), key.descending()));
          predicates.add(
              new Predicate("=", new Expression[] {sides[0], Expressions.literal(bytes)}));
          continue;
        }
      }
      predicates.add(predicate);
    }
    return new FrozenKeys(
        new TableSchema(
            schema.keyspace(),
            schema.name(),
            columns,
            schema.layout(),
            schema.dropped(),
            schema.options()),
        predicates);
  }

  private static byte @Nullable [] serialize(Field.Value field, Literal<?> literal) {
    CqlType type = field.type();
    DataType shown = SparkTypes.toSpark(field);
    if (!field.column().isPrimaryKey()
        || type instanceof ScalarType
        || isAmbiguous(field.column())
        || !DataType.equalsStructurally(shown, literal.dataType(), true)) {
      return null;
    }
    byte[] bytes = ValueEncoder.literal(literal.value(), shown, type);
    // Trailing null fields may be stored or left out, so the value could mean two partitions.
    boolean isPartition = field.column().kind() == Column.Kind.PARTITION_KEY;
    return bytes == null || (isPartition && endsInNull(type, bytes, 0, bytes.length))
        ? null
        : bytes;
  }

  /** Whether a value of this key column stands for more stored keys than can be listed. */
  static boolean isAmbiguous(Column key) {
    boolean isPartition = key.kind() == Column.Kind.PARTITION_KEY;
    if (key.type() instanceof ScalarType) {
      return isPartition && key.type() == ScalarType.DECIMAL;
    }
    return holds(key.type(), AMBIGUOUS)
        || (isPartition && holds(key.type(), AMBIGUOUS_IN_PARTITION_KEY));
  }

  private static boolean holds(CqlType type, Set<CqlType> types) {
    return types.contains(type) || type.parts().stream().anyMatch(part -> holds(part, types));
  }

  private static boolean endsInNull(CqlType type, byte[] bytes, int offset, int length) {
    Parts parts = new Parts(type);
    parts.reset(bytes, offset, length);
    boolean isNull = false;
    for (int index = 0; parts.next(); index++) {
      CqlType part = Parts.typeOf(type, index);
      isNull = parts.length() < 0;
      if (!isNull
          && !(part instanceof ScalarType)
          && endsInNull(part, bytes, parts.offset(), parts.length())) {
        return true;
      }
    }
    return isNull;
  }
}
