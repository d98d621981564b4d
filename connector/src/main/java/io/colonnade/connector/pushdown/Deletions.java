package io.colonnade.connector.pushdown;

import io.colonnade.connector.convert.ValueEncoder;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.Datum;
import io.colonnade.storage.exec.predicate.ValueSet;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Translates the WHERE clause of a DELETE into tombstones, which must cover exactly its rows. */
public final class Deletions {
  private static final Set<String> EQUALITIES = Set.of("=", "<=>", "<>", "IN");

  private Deletions() {}

  /** Whether the statement has no condition. */
  public static boolean deletesAll(Predicate[] predicates) {
    return Arrays.stream(predicates).allMatch(predicate -> predicate.name().equals("ALWAYS_TRUE"));
  }

  /**
   * Whether tombstones alone can delete the rows, with nothing read.
   *
   * @throws ColonnadeException if the condition names a key that no row can have
   */
  public static boolean areTombstones(Table table, Predicate[] predicates) {
    try {
      var unused = of(table, predicates);
      return true;
    } catch (NeedsRows e) {
      return false;
    }
  }

  /**
   * The rows to delete; no keys if the condition can match nothing.
   *
   * @throws ColonnadeException if the condition is not one of keys and clustering ranges
   */
  public static Deletion of(Table table, Predicate[] predicates) {
    table.schema().partitionKey().forEach(key -> requireNameable(table.schema(), key));
    FrozenKeys frozen = FrozenKeys.of(table.schema(), predicates);
    TableSchema schema = frozen.schema();
    Fields fields = new Fields(schema, Set.of(), Set.of());
    List<Condition> conditions = new ArrayList<>();
    for (Predicate predicate : frozen.predicates()) {
      Condition condition = Conditions.of(predicate, fields);
      if (condition == null) {
        throw refusal(schema, "no tombstone expresses " + predicate);
      }
      requireStorable(schema, fields, predicate);
      conditions.add(condition);
    }
    Long timestamp = null;
    List<Condition> onRows = new ArrayList<>();
    for (Condition conjunct : Condition.and(conditions).conjuncts()) {
      Long latest = latestWrite(conjunct, table.timestampColumn());
      if (latest == null) {
        onRows.add(conjunct);
      } else {
        timestamp = latest;
      }
    }
    AccessPath path = AccessPath.of(schema, Condition.and(onRows));
    if (path.isEmpty()) {
      return new Deletion(List.of(), List.of(), timestamp);
    }
    if (path.keys() == null) {
      boolean floating =
          schema.partitionKey().stream()
              .anyMatch(key -> key.type() == ScalarType.FLOAT || key.type() == ScalarType.DOUBLE);
      throw refusal(
          schema,
          "the condition does not name whole partition keys" + (floating ? " other than NaN" : ""));
    }
    if (!path.residual().isAlways()) {
      throw refusal(schema, "no tombstone expresses " + path.residual().describe());
    }
    return new Deletion(path.keys(), path.slices(), timestamp);
  }

  private static void requireNameable(TableSchema schema, Column key) {
    if (FrozenKeys.isAmbiguous(key)) {
      throw new NeedsRows(
          ("Cannot delete from %s: its partition key %s is a %s, whose equal values can be stored as"
                  + " different keys, as 1.0 and 1.00 are. Delete through CQL, or overwrite the table"
                  + " with the rows to keep")
              .formatted(schema.qualifiedName(), key.name(), key.type().cql()));
    }
  }

  /**
   * Refuses a key value that no row can have, such as a UUID in upper case. The DELETE would
   * otherwise succeed and delete nothing.
   */
  private static void requireStorable(TableSchema schema, Fields fields, Predicate condition) {
    Deque<Expression> pending = new ArrayDeque<>(List.of(condition));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      Expression[] children = next.children();
      if (next instanceof Predicate predicate
          && EQUALITIES.contains(predicate.name())
          && fields.findScalar(children[0]) instanceof Field.Value field) {
        for (Expression child : children) {
          if (field.column().isPrimaryKey() && child instanceof Literal<?> literal) {
            requireStorable(schema, field.column(), literal);
          }
        }
      } else {
        Collections.addAll(pending, children);
      }
    }
  }

  private static void requireStorable(TableSchema schema, Column key, Literal<?> literal) {
    Object value = literal.value();
    if (value == null) {
      return;
    }
    String reason;
    try {
      byte[] stored = ValueEncoder.key(value, literal.dataType(), key.type());
      String shown = ValueText.format(key.type(), stored, 0, stored.length);
      if (!(value instanceof UTF8String) || shown.equals(value.toString())) {
        return;
      }
      reason = "that %s is spelt '%s'".formatted(key.type().cql(), shown);
    } catch (ColonnadeException e) {
      reason = "the column is of type %s, and %s".formatted(key.type().cql(), e.getMessage());
    }
    Object typed =
        literal.dataType() instanceof TimestampType
            ? Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS)
            : value;
    throw new ColonnadeException(
        "Cannot delete from %s: no row can have %s = '%s': %s"
            .formatted(schema.qualifiedName(), key.name(), typed, reason));
  }

  /** The bound N if the conjunct says that the write time is at most N, and otherwise null. */
  private static @Nullable Long latestWrite(Condition conjunct, @Nullable String timestampColumn) {
    if (conjunct instanceof Condition.In in
        && in.field().name().equals(timestampColumn)
        && in.values().hasLowest()
        && in.values().cuts().size() == 1) {
      ValueSet.Cut cut = in.values().cuts().get(0);
      // Long.MIN_VALUE is reserved to mean that there is no timestamp.
      if (cut.value() instanceof Datum.Rank bound && bound.value() > Long.MIN_VALUE + 1) {
        return cut.after() ? bound.value() : bound.value() - 1;
      }
    }
    return null;
  }

  private static ColonnadeException refusal(TableSchema schema, String reason) {
    String ranges =
        schema.clustering().isEmpty()
            ? ""
            : ", and may restrict " + names(schema.clustering()) + " in that order";
    return new NeedsRows(
        "Cannot delete from %s: %s. Through a view, a DELETE must give %s with = or IN%s"
            .formatted(schema.qualifiedName(), reason, names(schema.partitionKey()), ranges));
  }

  private static String names(List<Column> columns) {
    return String.join(", ", columns.stream().map(Column::name).toList());
  }

  /** The condition is valid, but only reading the table can tell which rows meet it. */
  private static final class NeedsRows extends ColonnadeException {
    private static final long serialVersionUID = 1L;

    NeedsRows(String message) {
      super(message);
    }
  }
}
