package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A filter on rows. There is no NOT: the caller moves negation into the value sets, where a value
 * for which SQL gives unknown is simply not a member. The factories flatten nested parts and
 * combine those that test the same field.
 */
public sealed interface Condition extends Serializable {

  /** A field's value is in a set. A field that is not a scalar can only be tested for null. */
  record In(Field field, ValueSet values) implements Condition {}

  /** An AND of the parts if {@code all} is set, and otherwise an OR. */
  record Junction(boolean all, List<Condition> parts) implements Condition {}

  static Condition always() {
    return new Junction(true, List.of());
  }

  static Condition never() {
    return new Junction(false, List.of());
  }

  static Condition in(Field field, ValueSet values) {
    return values.equals(ValueSet.ALL)
        ? always()
        : values.equals(ValueSet.NONE) ? never() : new In(field, values);
  }

  static Condition and(List<Condition> parts) {
    return junction(true, parts);
  }

  static Condition or(List<Condition> parts) {
    return junction(false, parts);
  }

  default boolean isAlways() {
    return equals(always());
  }

  /** The conditions that must all hold. */
  default List<Condition> conjuncts() {
    return partsOf(true, this);
  }

  /** The fields that must be read to test the condition. */
  default Set<Field> fields() {
    Set<Field> fields = new LinkedHashSet<>();
    tested()
        .forEach(field -> fields.add(field instanceof Field.UuidTime time ? time.uuid() : field));
    return fields;
  }

  /** The fields whose values the condition tests. */
  default Set<Field> tested() {
    Set<Field> fields = new LinkedHashSet<>();
    if (this instanceof In in) {
      fields.add(in.field);
    } else {
      ((Junction) this).parts.forEach(part -> fields.addAll(part.tested()));
    }
    return fields;
  }

  /** The condition for people to read, with long lists cut short. */
  default String describe() {
    return ConditionText.format(this);
  }

  private static Condition junction(boolean all, List<Condition> parts) {
    Map<Field, List<ValueSet>> sets = new LinkedHashMap<>();
    List<Condition> nested = new ArrayList<>();
    for (Condition outer : parts) {
      for (Condition part : partsOf(all, outer)) {
        if (part instanceof In in) {
          sets.computeIfAbsent(in.field, field -> new ArrayList<>()).add(in.values);
        } else {
          nested.add(part);
        }
      }
    }
    List<Condition> joined = new ArrayList<>();
    sets.forEach((field, values) -> joined.addAll(partsOf(all, in(field, join(all, values)))));
    joined.addAll(nested);
    Condition decisive = all ? never() : always();
    if (joined.contains(decisive)) {
      return decisive;
    }
    return joined.size() == 1 ? joined.get(0) : new Junction(all, List.copyOf(joined));
  }

  private static List<Condition> partsOf(boolean all, Condition condition) {
    return condition instanceof Junction junction && junction.all == all
        ? junction.parts
        : List.of(condition);
  }

  /** Combines the sets pairwise, so that a long OR does not take quadratic time. */
  private static ValueSet join(boolean all, List<ValueSet> sets) {
    if (sets.size() == 1) {
      return sets.get(0);
    }
    ValueSet left = join(all, sets.subList(0, sets.size() / 2));
    ValueSet right = join(all, sets.subList(sets.size() / 2, sets.size()));
    return all ? left.intersection(right) : left.union(right);
  }
}
