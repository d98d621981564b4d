package io.colonnade.storage.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeks, hints and splits within long partitions, against the node that wrote them. */
class FileScanTest {
  @Nested
  class BigIndexes extends Checks {
    BigIndexes() {
      super("oa");
    }
  }

  @Nested
  class TrieIndexes extends Checks {
    TrieIndexes() {
      super("da");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Checks {
    private static final List<List<String>> PROJECTIONS =
        List.of(
            List.of("p", "c", "v", "t"),
            List.of("p", "c"),
            List.of("p", "v", "writetime(v)"),
            List.of("p", "t"),
            List.of("p", "c", "m"));

    private final String format;
    private final List<Table> tables = new ArrayList<>();
    private CassandraNode node;

    Checks(String format) {
      this.format = format;
    }

    @BeforeAll
    void writeTables() {
      node = CassandraNode.builder().format(format).yaml("column_index_size", "1KiB").start();
      node.createKeyspace("scans");
      List<String> definitions =
          List.of(
              "PRIMARY KEY (p, c))",
              "PRIMARY KEY (p, c)) WITH CLUSTERING ORDER BY (c DESC)",
              "d text, PRIMARY KEY (p, c, d)) WITH CLUSTERING ORDER BY (c ASC, d DESC)",
              "PRIMARY KEY (p, c))");
      for (int i = 0; i < definitions.size(); i++) {
        String name = "t" + i;
        node.execute(
            "CREATE TABLE scans."
                + name
                + " (p int, c int, v int, t text, m map<int, text>, "
                + definitions.get(i));
        node.disableCompaction("scans", name);
        LongHistory history = new LongHistory(node, "scans." + name, i == 2, i == 3, i);
        for (int file = 0; file < 4; file++) {
          history.writeRound();
          node.flush("scans", name);
        }
        String folder = node.snapshot("scans", name).toString();
        tables.add(Snapshots.table(List.of(folder), new Configuration(), null, null));
      }
    }

    @AfterAll
    void stopNode() {
      node.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void everySplitCountGivesEachRowOnce(int number) {
      Table table = tables.get(number);
      for (List<String> columns : PROJECTIONS) {
        List<List<String>> expected = select(table, columns, "");
        assertThat(expected).hasSizeGreaterThan(LongHistory.ROWS / 3);
        for (int splits : new int[] {1, 2, 7, 10_000}) {
          ScanPlan<BatchReader> plan =
              table
                  .pin()
                  .plan(
                      request(
                          table, columns, null, Slice.ALL, Splitting.into(splits), Ends.ALL_ROWS));
          assertThat(TextRows.of(plan)).isEqualTo(expected);
          assertThat(plan.guarantees().wholePartitions()).isEqualTo(splits == 1);
        }
      }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void slicesRecoverTheDeletionsThatAreOpenWhereTheyStart(int number) {
      Table table = tables.get(number);
      Random random = new Random(number);
      for (int i = 0; i < 40; i++) {
        int from = random.nextInt(LongHistory.ROWS);
        int to = from + 1 + random.nextInt(200);
        List<String> columns = PROJECTIONS.get(i % PROJECTIONS.size());
        List<Values> keys = i % 3 == 0 ? null : List.of(integer(0));
        Splitting splitting = Splitting.into(1 + random.nextInt(3));
        ScanPlan<BatchReader> plan =
            table
                .pin()
                .plan(
                    request(
                        table, columns, keys, slice(table, from, to), splitting, Ends.ALL_ROWS));
        String where = (keys == null ? "" : "p = 0 AND ") + "c >= " + from + " AND c < " + to;
        assertThat(TextRows.of(plan))
            .as(where)
            .isEqualTo(select(table, columns, " WHERE " + where + " ALLOW FILTERING"));
      }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void endsKeepTheFirstAndLastLiveRowsAndSkipTheMiddle(int number) {
      Table table = tables.get(number);
      List<String> columns = PROJECTIONS.get(0);
      for (Ends ends : List.of(new Ends(1, 0), new Ends(0, 1), new Ends(3, 100))) {
        for (int to : new int[] {700, Integer.MAX_VALUE}) {
          ScanPlan<BatchReader> plan =
              table
                  .pin()
                  .plan(
                      request(table, columns, null, slice(table, 5, to), Splitting.into(1), ends));
          List<List<String>> all = TextRows.of(plan);
          for (long p = 0; p < LongHistory.PARTITIONS; p++) {
            String key = Long.toString(p);
            List<List<String>> rows = all.stream().filter(row -> row.get(0).equals(key)).toList();
            List<List<String>> expected =
                select(table, columns, " WHERE p = " + p + " AND c >= 5 AND c < " + to);
            if (!rows.isEmpty()) {
              assertThat(expected).containsSubsequence(rows);
            }
            assertThat(head(rows, ends.first())).isEqualTo(head(expected, ends.first()));
            assertThat(tail(rows, ends.last())).isEqualTo(tail(expected, ends.last()));
            if (p == 0 && to == Integer.MAX_VALUE) {
              assertThat(rows).hasSizeLessThan(expected.size() / 2);
            }
          }
        }
      }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 64})
    void bucketsHoldTheirTokensInKeyOrder(int buckets) {
      Table table = tables.get(0);
      List<String> columns = List.of("p", "c", "token(p)");
      Splitting splitting = new Splitting(1, 1 << 20, 0, buckets, true, true);
      ScanPlan<BatchReader> plan =
          table.pin().plan(request(table, columns, null, Slice.ALL, splitting, Ends.ALL_ROWS));
      assertThat(plan.guarantees().buckets()).isEqualTo(buckets);
      assertThat(plan.guarantees().keyOrder()).isTrue();
      for (Split split : plan.splits()) {
        List<List<String>> rows =
            TextRows.of(
                new ScanPlan<>(List.of(split), plan.readers(), plan.guarantees(), plan.size()));
        assertThat(rows.stream().map(row -> Long.valueOf(row.get(0))).toList()).isSorted();
        assertThat(rows)
            .allMatch(
                row -> TokenRange.bucketOf(Long.parseLong(row.get(2)), buckets) == split.bucket());
      }
      assertThat(TextRows.of(plan)).containsExactlyInAnyOrderElementsOf(select(table, columns, ""));
    }

    private List<List<String>> select(Table table, List<String> columns, String where) {
      String cql = columns.stream().collect(joining(", ", "SELECT ", " FROM "));
      return TextRows.of(node.execute(cql + table.schema().qualifiedName() + where));
    }
  }

  private static ScanRequest request(
      Table table,
      List<String> columns,
      List<Values> keys,
      List<Slice> slices,
      Splitting splitting,
      Ends ends) {
    List<Field> fields = new ArrayList<>();
    for (String column : columns) {
      fields.add(
          switch (column) {
            case "token(p)" -> new Field.Token();
            case "writetime(v)" -> new Field.WriteTime(table.schema().column("v"));
            default -> new Field.Value(table.schema().column(column));
          });
    }
    return new ScanRequest(
        fields, keys, slices, Instant.now(), splitting, ends, ScanRequest.UNLIMITED, List.of());
  }

  /** The rows with {@code from <= c < to}. */
  private static List<Slice> slice(Table table, int from, int to) {
    boolean descending = table.schema().clustering().get(0).descending();
    Position low = new Position(integer(from), descending);
    Position high = new Position(integer(to), descending);
    return List.of(descending ? new Slice(high, low) : new Slice(low, high));
  }

  private static Values integer(int value) {
    return Values.of(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
  }

  private static <T> List<T> head(List<T> rows, int count) {
    return rows.subList(0, Math.min(count, rows.size()));
  }

  private static <T> List<T> tail(List<T> rows, int count) {
    return rows.subList(Math.max(0, rows.size() - count), rows.size());
  }
}
