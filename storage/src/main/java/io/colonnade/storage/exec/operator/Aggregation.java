package io.colonnade.storage.exec.operator;

import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP BY with its aggregates. The output has the groups, then the aggregates.
 *
 * @param complete each group must be emitted only once across all splits. Otherwise a group may be
 *     emitted as several partial results, which the caller combines
 */
public record Aggregation(
    List<Group> groups, List<Aggregate> aggregates, boolean complete, Overflow overflow)
    implements Serializable {

  /**
   * A grouping field that is neither floating-point nor decimal, or the time bucket of a timestamp.
   */
  public record Group(Field field, @Nullable TimeBucket bucket) implements Serializable {
    public CqlType type() {
      return bucket == null ? field.type() : bucket.type();
    }

    @Override
    public String toString() {
      return bucket == null ? field.name() : field.name() + " by " + bucket;
    }
  }

  /** The aggregate functions. SUM and AVG take integers and floating-point numbers. */
  public enum Function {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX
  }

  /** A function of a field's values, or the count of rows if there is no field. */
  public record Aggregate(Function function, @Nullable Field field) implements Serializable {
    public CqlType type() {
      if (field == null || function == Function.COUNT) {
        return ScalarType.BIGINT;
      }
      if (isExtreme()) {
        return field.type();
      }
      boolean floating = field.type() == ScalarType.FLOAT || field.type() == ScalarType.DOUBLE;
      return floating || function == Function.AVG ? ScalarType.DOUBLE : ScalarType.BIGINT;
    }

    public Shape shape() {
      return field != null && isExtreme() ? field.shape() : Shape.WHOLE;
    }

    /** Whether this adds up 64-bit integers, so that a few rows can overflow a long. */
    public boolean addsLongs() {
      return (function == Function.SUM || function == Function.AVG)
          && field != null
          && (field.type() == ScalarType.BIGINT
              || field.type() == ScalarType.COUNTER
              || field.type() == ScalarType.TIME);
    }

    public boolean isExtreme() {
      return function == Function.MIN || function == Function.MAX;
    }

    @Override
    public String toString() {
      return function.name().toLowerCase(Locale.ROOT)
          + "("
          + (field == null ? "*" : field.name())
          + ")";
    }
  }

  /** What happens to a sum that does not fit in a long. */
  public enum Overflow {
    WRAP,
    FAIL,
    /**
     * The group is emitted as partial sums that overflow when Spark adds them, so Spark's mode
     * decides.
     */
    DEFER
  }

  /** The fields that are read, possibly with duplicates. */
  public List<Field> inputs() {
    List<Field> fields = new ArrayList<>();
    groups.forEach(group -> fields.add(group.field));
    for (Aggregate aggregate : aggregates) {
      if (aggregate.field != null) {
        fields.add(aggregate.field);
      }
    }
    return fields;
  }
}
