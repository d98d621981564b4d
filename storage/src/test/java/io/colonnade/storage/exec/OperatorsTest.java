package io.colonnade.storage.exec;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.exec.RandomConditions.Sample;
import io.colonnade.storage.exec.operator.AggregateOperator;
import io.colonnade.storage.exec.operator.Aggregation;
import io.colonnade.storage.exec.operator.Aggregation.Aggregate;
import io.colonnade.storage.exec.operator.Aggregation.Function;
import io.colonnade.storage.exec.operator.Aggregation.Group;
import io.colonnade.storage.exec.operator.Aggregation.Overflow;
import io.colonnade.storage.exec.operator.FilterOperator;
import io.colonnade.storage.exec.operator.Limit;
import io.colonnade.storage.exec.operator.Limit.SortKey;
import io.colonnade.storage.exec.operator.LimitOperator;
import io.colonnade.storage.exec.operator.TimeBucket;
import io.colonnade.storage.exec.operator.TopNOperator;
import io.colonnade.storage.exec.predicate.KeyAlternatives;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each operator against Java's streams, on rows that are cut into batches at random. */
class OperatorsTest {
  private static final TableSchema SCHEMA =
      CqlParser.parseTable("k int, t timestamp, u int, v int, PRIMARY KEY (k, t)", "k", "t");
  private static final List<Field> FIELDS =
      KeyAlternatives.fields(Stream.of("k", "t", "u", "v").map(SCHEMA::column).toList());
  private static final int K = 0;
  private static final int T = 1;
  private static final int U = 2;
  private static final int V = 3;

  /** The last has more groups than a batch has rows. */
  static Stream<Input> inputs() {
    return IntStream.rangeClosed(0, 20)
        .mapToObj(seed -> Input.of(seed, seed == 20 ? 3 * Batch.TARGET_ROWS : seed * seed));
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void filter(Input input) {
    RandomConditions conditions = new RandomConditions(FIELDS, 6, new Random(input.seed));
    for (int i = 0; i < 10; i++) {
      Sample sample = conditions.next(2);
      assertThat(read(new FilterOperator(input.open(), FIELDS, FIELDS.size(), sample.condition())))
          .as("%s", sample.condition().describe())
          .isEqualTo(input.rows.stream().filter(sample.meaning()).toList());
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void limit(Input input) {
    for (int rows : new int[] {0, 1, 50}) {
      // A split may give more rows than the limit, but no further batch.
      List<List<Integer>> given = read(new LimitOperator(input.open(), rows));
      assertThat(given)
          .hasSizeBetween(Math.min(rows, input.rows.size()), rows + Input.MAX_BATCH - 1)
          .isEqualTo(input.rows.subList(0, given.size()));
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void top(Input input) {
    Random random = new Random(input.seed);
    for (int rows : new int[] {0, 1, 7, 100}) {
      List<SortKey> keys = new ArrayList<>();
      List<Comparator<List<Integer>>> orders = new ArrayList<>();
      for (int field : new int[] {random.nextBoolean() ? U : V, K, T}) {
        SortKey key = new SortKey(FIELDS.get(field), random.nextBoolean(), random.nextBoolean());
        Comparator<Integer> values =
            key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
        keys.add(key);
        orders.add(
            Comparator.comparing(
                row -> row.get(field),
                key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values)));
      }
      Comparator<List<Integer>> order = orders.stream().reduce(Comparator::thenComparing).get();
      assertThat(read(new TopNOperator(input.open(), FIELDS, new Limit(keys, rows))))
          .as("%s", keys)
          .isEqualTo(input.rows.stream().sorted(order).limit(rows).toList());
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void aggregate(Input input) {
    Group key = new Group(FIELDS.get(K), null);
    Group bucket = new Group(FIELDS.get(T), new TimeBucket.Fixed(5, 2));
    checkGroups(input, List.of(key), true, row -> row.subList(K, K + 1));
    checkGroups(
        input, List.of(key, new Group(FIELDS.get(T), null)), true, row -> row.subList(K, T + 1));
    checkGroups(
        input,
        List.of(key, bucket),
        true,
        row -> List.of(row.get(K), Math.floorDiv(row.get(T) - 2, 5) * 5 + 2));
    // These few groups fit in one batch, so even a partial aggregation gives each once.
    checkGroups(
        input, List.of(new Group(FIELDS.get(U), null)), false, row -> row.subList(U, U + 1));
    if (!input.rows.isEmpty()) {
      checkGroups(input, List.of(), true, row -> List.of());
    }
  }

  private static void checkGroups(
      Input input, List<Group> groups, boolean complete, UnaryOperator<List<Integer>> groupOf) {
    List<Aggregate> aggregates = new ArrayList<>(List.of(new Aggregate(Function.COUNT, null)));
    Stream.of(Function.COUNT, Function.SUM, Function.MIN, Function.MAX)
        .forEach(function -> aggregates.add(new Aggregate(function, FIELDS.get(V))));
    List<List<Integer>> expected = new ArrayList<>();
    input.rows.stream()
        .collect(groupingBy(groupOf))
        .forEach(
            (group, rows) -> {
              LongSummaryStatistics v =
                  rows.stream()
                      .map(row -> row.get(V))
                      .filter(Objects::nonNull)
                      .mapToLong(Integer::longValue)
                      .summaryStatistics();
              List<Integer> result = new ArrayList<>(group);
              result.addAll(List.of(rows.size(), (int) v.getCount()));
              Stream.of(v.getSum(), v.getMin(), v.getMax())
                  .forEach(value -> result.add(v.getCount() == 0 ? null : value.intValue()));
              expected.add(result);
            });
    Aggregation aggregation = new Aggregation(groups, aggregates, complete, Overflow.FAIL);
    assertThat(sorted(read(new AggregateOperator(input.open(), FIELDS, aggregation))))
        .as("by %s", groups)
        .isEqualTo(sorted(expected));
  }

  private static List<String> sorted(List<List<Integer>> rows) {
    return rows.stream().map(List::toString).sorted().toList();
  }

  private static List<List<Integer>> read(BatchReader reader) {
    List<List<Integer>> rows = new ArrayList<>();
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      for (int run = 0; run < batch.runs(); run++) {
        for (int row = batch.runStart(run); row < batch.runEnd(run); row++) {
          List<Integer> values = new ArrayList<>();
          for (int column = 0; column < batch.columns(); column++) {
            NumberVector vector = (NumberVector) batch.vector(column);
            int index = batch.isPerRun(column) ? run : row;
            values.add(vector.isNull(index) ? null : Math.toIntExact(vector.getLong(index)));
          }
          rows.add(values);
        }
      }
    }
    return rows;
  }

  /** Partitions of rows in time order. */
  record Input(int seed, List<List<Integer>> rows) {
    static final int MAX_BATCH = 30;

    static Input of(int seed, int count) {
      Random random = new Random(seed);
      List<List<Integer>> rows = new ArrayList<>();
      int key = 0;
      int time = -5;
      for (int i = 0; i < count; i++) {
        if (random.nextInt(2 + seed) == 0) {
          key++;
          time = random.nextInt(-9, 3);
        }
        time += 1 + random.nextInt(3);
        rows.add(Arrays.asList(key, time, value(random), value(random)));
      }
      return new Input(seed, rows);
    }

    /** Reuses one batch, as the back ends do. */
    BatchReader open() {
      Random random = new Random(seed);
      Batch batch = Field.newBatch(FIELDS);
      return new BatchReader() {
        private int next;

        @Override
        public Batch next() {
          batch.clear();
          int end = Math.min(rows.size(), next + 1 + random.nextInt(MAX_BATCH));
          for (; next < end; next++) {
            List<Integer> row = rows.get(next);
            boolean startsRun = batch.rows() == 0 || !row.get(K).equals(rows.get(next - 1).get(K));
            if (startsRun) {
              batch.startRun();
            }
            for (int column = startsRun ? K : T; column < row.size(); column++) {
              if (row.get(column) == null) {
                batch.vector(column).appendNull();
              } else {
                ((NumberVector) batch.vector(column)).appendLong(row.get(column));
              }
            }
            batch.addRows(1);
          }
          return batch.rows() == 0 ? null : batch;
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public String toString() {
      return "seed " + seed;
    }

    private static Integer value(Random random) {
      return random.nextInt(4) == 0 ? null : random.nextInt(-2, 7);
    }
  }
}
