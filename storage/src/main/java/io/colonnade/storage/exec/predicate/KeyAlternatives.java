package io.colonnade.storage.exec.predicate;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Expands a condition on some key columns into disjunctive normal form. Each alternative has one
 * value set for each column: {@code a = 1 AND (b = 2 OR c > 3)} becomes {@code a = 1, b = 2} and
 * {@code a = 1, c > 3}.
 *
 * <p>Tests of other fields count as true, and so does any part whose expansion would exceed the
 * budget. The alternatives therefore always cover every row that passes.
 */
public final class KeyAlternatives {
  /** A cross product may not exceed this size, unless one of its inputs already does. */
  private static final int MAX_PRODUCT = 100_000;

  /** The cost of making an alternative, apart from comparing its cuts. */
  private static final int ALTERNATIVE_COST = 16;

  private final List<Field> fields;
  private final ReductionBudget budget;
  private final Set<Condition> widened = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<ValueSet[]> list;
  private int omissions;

  private KeyAlternatives(Condition condition, List<Field> fields, boolean single) {
    this.fields = fields;
    budget = ReductionBudget.forAlternatives(condition);
    if (single) {
      widened.addAll(junctions(condition.conjuncts()));
      list = List.<ValueSet[]>of(alternative(condition.conjuncts()));
    } else {
      list = allOf(condition.conjuncts());
    }
  }

  static KeyAlternatives of(Condition condition, List<Field> fields) {
    return new KeyAlternatives(condition, fields, false);
  }

  /** A single alternative, made only from the conjuncts that test one field each. */
  static KeyAlternatives single(Condition condition, List<Field> fields) {
    return new KeyAlternatives(condition, fields, true);
  }

  /** The fields with which a condition tests these columns when they are not read as text. */
  public static List<Field> fields(List<Column> columns) {
    return columns.stream().<Field>map(Field.Value::new).toList();
  }

  List<ValueSet[]> list() {
    return list;
  }

  /** Whether every key in the alternatives passes this conjunct of the condition. */
  boolean enforces(Condition conjunct) {
    return !widened.contains(conjunct) && fields.containsAll(conjunct.tested());
  }

  static boolean isTooLarge(List<?> a, List<?> b) {
    return (long) a.size() * b.size() > Math.max(MAX_PRODUCT, Math.max(a.size(), b.size()));
  }

  /** The cross product of the prefixes and the values. */
  static List<Values> extend(List<Values> prefixes, List<byte[]> values) {
    List<Values> longer = new ArrayList<>();
    for (Values prefix : prefixes) {
      for (byte[] value : values) {
        longer.add(extend(prefix, value));
      }
    }
    return longer;
  }

  static Values extend(Values prefix, byte[] value) {
    Values longer = prefix.copy();
    longer.add(value);
    return longer;
  }

  static long cuts(ValueSet[] alternative) {
    return Arrays.stream(alternative).mapToLong(values -> values.cuts().size()).sum();
  }

  private List<ValueSet[]> allOf(List<Condition> parts) {
    List<ValueSet[]> alternatives = List.<ValueSet[]>of(alternative(parts));
    for (Condition.Junction part : junctions(parts)) {
      int before = omissions;
      List<ValueSet[]> more = of(part);
      if (isEverything(alternatives)) {
        alternatives = more;
      } else if (!isEverything(more)) {
        // Estimating a product takes a pass over the alternatives, so none is tried after one was
        // refused.
        if (omissions == 0
            && !isTooLarge(alternatives, more)
            && budget.trySpend(cost(alternatives, more))) {
          alternatives = intersections(alternatives, more);
        } else {
          omissions++;
        }
      }
      if (omissions > before) {
        widened.add(part);
      }
    }
    return alternatives;
  }

  /**
   * Makes the alternatives of an OR disjoint: {@code c <> 1 OR d <> 2} becomes {@code c <> 1} and
   * {@code c = 1, d <> 2}. Overlapping alternatives would double in number with each such conjunct,
   * while disjoint ones grow by one.
   */
  private List<ValueSet[]> anyOf(List<Condition> parts) {
    List<ValueSet[]> everything = List.<ValueSet[]>of(alternative(List.of()));
    if (parts.stream()
        .anyMatch(p -> p instanceof Condition.In in && !fields.contains(in.field()))) {
      return everything;
    }
    List<ValueSet[]> alternatives = new ArrayList<>();
    ValueSet[] tested = alternative(parts);
    ValueSet[] rest = alternative(List.of());
    for (int i = 0; i < tested.length; i++) {
      if (!tested[i].equals(ValueSet.ALL)) {
        ValueSet[] alternative = rest.clone();
        alternative[i] = tested[i];
        alternatives.add(alternative);
        rest[i] = tested[i].complement();
      }
    }
    for (Condition.Junction part : junctions(parts)) {
      List<ValueSet[]> more = of(part);
      if (isEverything(more)) {
        return everything;
      }
      alternatives.addAll(more);
    }
    return alternatives;
  }

  private List<ValueSet[]> of(Condition.Junction junction) {
    return junction.all() ? allOf(junction.parts()) : anyOf(junction.parts());
  }

  /**
   * The alternative made of the parts that test one of the fields. A junction tests each field at
   * most once.
   */
  private ValueSet[] alternative(List<Condition> parts) {
    ValueSet[] alternative = new ValueSet[fields.size()];
    Arrays.fill(alternative, ValueSet.ALL);
    for (Condition part : parts) {
      if (part instanceof Condition.In in && fields.contains(in.field())) {
        alternative[fields.indexOf(in.field())] = in.values();
      }
    }
    return alternative;
  }

  private static List<Condition.Junction> junctions(List<Condition> parts) {
    return parts.stream()
        .filter(Condition.Junction.class::isInstance)
        .map(Condition.Junction.class::cast)
        .toList();
  }

  private static boolean isEverything(List<ValueSet[]> alternatives) {
    return alternatives.size() == 1
        && Arrays.stream(alternatives.get(0)).allMatch(ValueSet.ALL::equals);
  }

  private static long cost(List<ValueSet[]> left, List<ValueSet[]> right) {
    return (long) ALTERNATIVE_COST * left.size() * right.size()
        + left.stream().mapToLong(KeyAlternatives::cuts).sum() * right.size()
        + right.stream().mapToLong(KeyAlternatives::cuts).sum() * left.size();
  }

  private static List<ValueSet[]> intersections(List<ValueSet[]> left, List<ValueSet[]> right) {
    List<ValueSet[]> alternatives = new ArrayList<>();
    for (ValueSet[] a : left) {
      for (ValueSet[] b : right) {
        ValueSet[] both = new ValueSet[a.length];
        Arrays.setAll(both, i -> a[i].intersection(b[i]));
        if (!Arrays.asList(both).contains(ValueSet.NONE)) {
          alternatives.add(both);
        }
      }
    }
    return alternatives;
  }
}
