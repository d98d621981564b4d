package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.DecimalVector;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.model.vector.Vector;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of a scan's output. */
public sealed interface Field extends Serializable {
  /** The name that users select it by. */
  String name();

  CqlType type();

  /** Whether all rows of a partition share one value. */
  boolean isPerPartition();

  /** The column that the field is read from, or null for the token. */
  default @Nullable Column column() {
    return null;
  }

  default Shape shape() {
    return Shape.WHOLE;
  }

  /** An empty batch for these fields. */
  static Batch newBatch(List<Field> fields) {
    Vector[] vectors = new Vector[fields.size()];
    boolean[] perRun = new boolean[fields.size()];
    for (int i = 0; i < vectors.length; i++) {
      Field field = fields.get(i);
      vectors[i] = newVector(field);
      perRun[i] = field.isPerPartition();
    }
    return new Batch(vectors, perRun);
  }

  /** A column's value. */
  record Value(Column column, Shape shape) implements Field {
    public Value(Column column) {
      this(column, Shape.WHOLE);
    }

    @Override
    public String name() {
      return column.name();
    }

    @Override
    public CqlType type() {
      return column.type();
    }

    @Override
    public boolean isPerPartition() {
      return column.isPerPartition();
    }
  }

  /**
   * The time in a {@code timeuuid}, which only conditions test. A back end is never asked for it,
   * but for the {@code uuid} that it is computed from.
   */
  record UuidTime(Value uuid) implements Field {
    public static final String FUNCTION = "timeuuid_timestamp";

    @Override
    public String name() {
      return FUNCTION + "(" + uuid.name() + ")";
    }

    @Override
    public CqlType type() {
      return ScalarType.TIMESTAMP;
    }

    @Override
    public boolean isPerPartition() {
      return uuid.isPerPartition();
    }
  }

  /** The partition's Murmur3 token. */
  record Token() implements Field {
    @Override
    public String name() {
      return "_token";
    }

    @Override
    public CqlType type() {
      return ScalarType.BIGINT;
    }

    @Override
    public boolean isPerPartition() {
      return true;
    }
  }

  /**
   * A live cell's timestamp, or null. A multi-cell column gives a list with one for each element.
   */
  record WriteTime(Column column) implements Field {
    @Override
    public String name() {
      return "_writetime_" + column.name();
    }

    @Override
    public CqlType type() {
      return perCell(column, ScalarType.BIGINT);
    }

    @Override
    public boolean isPerPartition() {
      return column.isPerPartition();
    }
  }

  /** The seconds until a live cell expires, or null. A multi-cell column gives a list. */
  record Ttl(Column column) implements Field {
    @Override
    public String name() {
      return "_ttl_" + column.name();
    }

    @Override
    public CqlType type() {
      return perCell(column, ScalarType.INT);
    }

    @Override
    public boolean isPerPartition() {
      return column.isPerPartition();
    }
  }

  private static Vector newVector(Field field) {
    boolean isVarintKey =
        field instanceof Value value
            && value.column.kind() == Column.Kind.PARTITION_KEY
            && value.type() == ScalarType.VARINT
            && !value.shape.asText();
    return isVarintKey ? DecimalVector.ofVarintKeys() : Vector.of(field.type(), field.shape());
  }

  private static CqlType perCell(Column column, ScalarType type) {
    return column.type().isMultiCell() ? new CqlType.ListOf(type, false) : type;
  }
}
