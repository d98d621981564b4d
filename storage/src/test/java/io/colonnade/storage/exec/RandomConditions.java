package io.colonnade.storage.exec;

import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.Datum;
import io.colonnade.storage.exec.predicate.ValueSet;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Conditions on int fields, each beside its meaning in plain Java. A row has a value a field. */
final class RandomConditions {
  record Sample(Condition condition, Predicate<List<Integer>> meaning) {}

  private final List<Field> fields;
  private final int values;
  private final Random random;

  /** The conditions compare with numbers from 0 up to {@code values}. */
  RandomConditions(List<Field> fields, int values, Random random) {
    this.fields = fields;
    this.values = values;
    this.random = random;
  }

  Sample next(int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return comparison(random.nextInt(fields.size()));
    }
    return junction(
        random.nextBoolean(),
        IntStream.range(0, 2 + random.nextInt(2)).mapToObj(i -> next(depth - 1)).toList());
  }

  Sample comparison(int field) {
    int n = random.nextInt(values);
    return switch (random.nextInt(9)) {
      case 0 ->
          new Sample(Condition.in(fields.get(field), ValueSet.NULL), r -> r.get(field) == null);
      case 1 -> test(field, ValueSet.NOT_NULL, value -> true);
      case 2 -> test(field, ValueSet.below(new Datum.Rank(n), false), value -> value < n);
      case 3 -> test(field, ValueSet.above(new Datum.Rank(n), true), value -> value >= n);
      case 4, 5 -> differs(field, n);
      default -> in(field, random.ints(1 + random.nextInt(3), 0, values).toArray());
    };
  }

  Sample in(int field, int... members) {
    return test(field, set(members), value -> IntStream.of(members).anyMatch(n -> n == value));
  }

  Sample differs(int field, int n) {
    return test(field, set(n).complement().withNull(false), value -> value != n);
  }

  static Sample junction(boolean all, List<Sample> parts) {
    List<Condition> conditions = parts.stream().map(Sample::condition).toList();
    return all
        ? new Sample(
            Condition.and(conditions), r -> parts.stream().allMatch(p -> p.meaning.test(r)))
        : new Sample(
            Condition.or(conditions), r -> parts.stream().anyMatch(p -> p.meaning.test(r)));
  }

  private Sample test(int field, ValueSet set, IntPredicate meaning) {
    return new Sample(
        Condition.in(fields.get(field), set),
        row -> row.get(field) != null && meaning.test(row.get(field)));
  }

  private static ValueSet set(int... members) {
    List<Datum> data = new ArrayList<>();
    IntStream.of(members).forEach(n -> data.add(new Datum.Rank(n)));
    return ValueSet.of(data);
  }
}
