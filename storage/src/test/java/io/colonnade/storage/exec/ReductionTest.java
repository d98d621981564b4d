package io.colonnade.storage.exec;

import static io.colonnade.storage.exec.RandomConditions.junction;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.exec.RandomConditions.Sample;
import io.colonnade.storage.exec.predicate.AccessPath;
import io.colonnade.storage.exec.predicate.Condition;
import io.colonnade.storage.exec.predicate.Datum;
import io.colonnade.storage.exec.predicate.KeyAlternatives;
import io.colonnade.storage.exec.predicate.ValueSet;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A path's keys, slices and residual pick exactly the rows that pass the condition. */
class ReductionTest {
  private static final TableSchema SCHEMA =
      CqlParser.parseTable(
          "CREATE TABLE t (j int, k int, c int, d int, e int, v int, PRIMARY KEY ((j, k), c, d, e))"
              + " WITH CLUSTERING ORDER BY (c ASC, d DESC, e ASC)",
          "k",
          "t");
  private static final List<Field> FIELDS =
      KeyAlternatives.fields(Stream.of("j", "k", "c", "d", "e", "v").map(SCHEMA::column).toList());
  private static final int J = 0;
  private static final int K = 1;
  private static final int C = 2;
  private static final int D = 3;
  private static final int E = 4;

  private final Random random = new Random(Long.getLong("colonnade.seed", 1));
  private final RandomConditions conditions = new RandomConditions(FIELDS, 3, random);

  @Test
  void randomConditionsPickTheirRows() {
    List<List<Integer>> rows = rows(500, 3);
    int exact = 0;
    for (int i = 0; i < 300; i++) {
      List<Sample> parts = new ArrayList<>(List.of(conditions.next(3)));
      IntStream.range(0, random.nextInt(5)).forEach(f -> parts.add(conditions.comparison(f)));
      Sample sample = junction(true, parts);
      exact += check(sample, rows).onSlices().isAlways() ? 0 : 1;
    }
    assertThat(exact).as("conditions that slices helped with").isGreaterThan(50);
  }

  @Test
  void exclusionsStayExactSoThatADeleteCanUseThem() {
    Sample sample =
        all(
            onePartition(),
            conditions.in(C, IntStream.range(0, 70).toArray()),
            each(true, 60, i -> any(conditions.differs(C, i), conditions.differs(D, i % 3))));
    AccessPath path = check(sample, rows(2_000, 4));
    assertThat(path.residual().isAlways()).isTrue();
    assertThat(path.slices()).hasSizeBetween(120, 130);
  }

  @Test
  void tooManyAlternativesWidenTheSliceAndLeaveAFilter() {
    // Each factor has two alternatives that overlap, so there are 2^40 in all.
    Sample sample =
        all(onePartition(), conditions.in(C, 0, 1), each(true, 40, i -> either(D, E, i)));
    AccessPath path = check(sample, rows(5_000, 4));
    assertThat(path.keys()).hasSize(1);
    assertThat(path.isSliced()).isTrue();
    assertThat(path.residual().isAlways()).isFalse();
  }

  @Test
  void tooManyAlternativesWithinAnAlternativeKeepTheKeys() {
    Sample sample =
        each(
            false,
            2,
            j ->
                all(
                    conditions.in(J, j),
                    conditions.in(K, 0, 1),
                    each(true, 40, i -> either(J, K, i))));
    AccessPath path = check(sample, rows(500, 4));
    assertThat(path.keys()).hasSizeBetween(1, 4);
    assertThat(path.residual().isAlways()).isFalse();
  }

  @Tag("slow")
  @Test
  void manyLargeProductsAreNotListed() {
    for (int first : new int[] {J, C}) {
      Sample sample =
          each(false, 200, i -> all(range(first, 300 * i, 300), range(first + 1, i % 2, 300)));
      AccessPath path =
          check(sample, List.of(List.of(0, 0, 0, 0, 0, 0), List.of(300, 0, 300, 0, 0, 0)));
      assertThat(path.keys()).isNull();
      assertThat(path.isSliced()).isFalse();
    }
  }

  @Test
  void aLongListOfKeysIsStillLookedUp() {
    Sample pairs = each(false, 101_000, i -> all(conditions.in(J, i), conditions.in(K, -i)));
    AccessPath path = AccessPath.of(SCHEMA, pairs.condition());
    assertThat(path.keys()).hasSize(101_000);
    assertThat(path.residual().isAlways()).isTrue();
  }

  private static AccessPath check(Sample sample, List<List<Integer>> rows) {
    AccessPath path = AccessPath.of(SCHEMA, sample.condition());
    ClusteringOrder order = new ClusteringOrder(SCHEMA.clustering());
    for (AccessPath each : List.of(path, path.withFewSeeks())) {
      Set<Values> keys = each.keys() == null ? null : new HashSet<>(each.keys());
      for (List<Integer> row : rows) {
        Values at = stored(row.subList(C, E + 1));
        long slices =
            each.slices().stream()
                .filter(s -> order.compare(s.start().prefix(), s.start().side(), at, 0) < 0)
                .filter(s -> order.compare(s.end().prefix(), s.end().side(), at, 0) > 0)
                .count();
        boolean isRead = keys == null || keys.contains(stored(row.subList(J, K + 1)));
        long times = isRead && passes(each.residual(), row) ? slices : 0;
        if (times != (sample.meaning().test(row) ? 1 : 0)) {
          throw new AssertionError(
              row + " comes " + times + " times: " + sample.condition().describe());
        }
      }
    }
    return path;
  }

  private static boolean passes(Condition condition, List<Integer> row) {
    if (condition instanceof Condition.Junction junction) {
      Stream<Condition> parts = junction.parts().stream();
      return junction.all()
          ? parts.allMatch(p -> passes(p, row))
          : parts.anyMatch(p -> passes(p, row));
    }
    Condition.In in = (Condition.In) condition;
    Integer value = row.get(FIELDS.indexOf(in.field()));
    if (value == null) {
      return in.values().hasNull();
    }
    ValueSet.Cut before = new ValueSet.Cut(new Datum.Rank(value), false);
    long below = in.values().cuts().stream().filter(cut -> cut.compareTo(before) <= 0).count();
    return in.values().hasLowest() == (below % 2 == 0);
  }

  /** Values run from null and -1 to the bound. A key's null is stored as the empty value. */
  private List<List<Integer>> rows(int count, int bound) {
    List<List<Integer>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Integer[] row = new Integer[FIELDS.size()];
      Arrays.setAll(row, field -> random.nextInt(8) == 0 ? null : random.nextInt(-1, bound + 1));
      rows.add(Arrays.asList(row));
    }
    return rows;
  }

  private static Values stored(List<Integer> values) {
    return Values.of(
        values.stream()
            .map(
                value -> value == null ? new byte[0] : ByteBuffer.allocate(4).putInt(value).array())
            .toArray(byte[][]::new));
  }

  private Sample onePartition() {
    return all(conditions.in(J, 1), conditions.in(K, 2));
  }

  /** Only the last of forty such factors rejects any small value. */
  private Sample either(int a, int b, int factor) {
    int n = 10 * (39 - factor);
    return any(
        all(conditions.differs(a, n), conditions.differs(b, n + 5)),
        all(conditions.differs(a, n + 5), conditions.differs(b, n)));
  }

  private Sample range(int field, int from, int count) {
    return conditions.in(field, IntStream.range(from, from + count).toArray());
  }

  private static Sample each(boolean all, int count, IntFunction<Sample> part) {
    return junction(all, IntStream.range(0, count).mapToObj(part).toList());
  }

  private static Sample all(Sample... parts) {
    return junction(true, List.of(parts));
  }

  private static Sample any(Sample... parts) {
    return junction(false, List.of(parts));
  }
}
