package io.colonnade.storage.backend.cluster;

import static io.colonnade.storage.backend.cluster.Fixture.asText;
import static io.colonnade.storage.backend.cluster.Fixture.everything;
import static io.colonnade.storage.backend.cluster.Fixture.read;
import static io.colonnade.storage.backend.cluster.Fixture.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.ScanRequest.Ends;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterReadTest {
  private static final int SIDE = 7;
  private static final int FULL = 0;
  private static final int PARTITIONS = 6;
  private static Fixture db;

  /** In {@code grid}, partition 0 has every clustering, each next one fewer, and the last none. */
  @BeforeAll
  static void createTables() {
    db = Fixture.shared("cql_read");
    db.cql(
        "CREATE TABLE $.grid (k int, a int, b smallint, c int, s int static, v int,"
            + " PRIMARY KEY (k, a, b, c)) WITH CLUSTERING ORDER BY (a ASC, b DESC, c ASC)",
        "CREATE TABLE $.many (k int, j text, v int, PRIMARY KEY ((k, j)))",
        "INSERT INTO $.grid (k, s) VALUES (%d, 7)".formatted(PARTITIONS - 1));
    Random random = new Random(1);
    StringBuilder batch = new StringBuilder("BEGIN UNLOGGED BATCH ");
    for (int k = 0; k < PARTITIONS - 1; k++) {
      for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        if (random.nextInt(1 << k) == 0) {
          batch.append(
              "INSERT INTO $.grid (k, a, b, c, s, v) VALUES (%d, %d, %d, %d, 1, %d);"
                  .formatted(k, i / SIDE / SIDE, i / SIDE % SIDE, i % SIDE, i));
        }
      }
      db.cql(batch + " APPLY BATCH");
      batch.setLength("BEGIN UNLOGGED BATCH ".length());
    }
    for (int k = -150; k < 150; k++) {
      batch.append("INSERT INTO $.many (k, j, v) VALUES (%d, 'é', %d);".formatted(k, k));
    }
    db.cql(batch + " APPLY BATCH");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 2000})
  void splitsGiveEachRowOnce(int count) {
    Table table = db.table("many");
    ScanPlan<BatchReader> plan = table.pin().plan(everything(table, Splitting.into(count)));

    assertThat(plan.splits()).hasSize(count);
    assertThat(plan.splits().get(0).hosts()).containsExactly(db.node().host());
    assertThat(read(plan, new Counters())).isEqualTo(db.select("SELECT * FROM $.many"));
  }

  @Test
  void bucketsHoldTheTokensThatTheServerComputes() {
    Table table = db.table("many");
    List<Values> keys = IntStream.range(-150, 150).mapToObj(k -> values(k, "é")).toList();
    for (boolean lookup : List.of(false, true)) {
      ScanPlan<BatchReader> plan =
          table
              .pin()
              .plan(
                  new ScanRequest(
                      List.of(new Field.Token()),
                      lookup ? keys : null,
                      Slice.ALL,
                      Instant.now(),
                      new Splitting(2, 1 << 20, 0, 5, false, true)));
      List<String> tokens = new ArrayList<>();
      for (Split split : plan.splits()) {
        read(
            plan,
            split,
            new Counters(),
            token -> {
              assertThat(TokenRange.bucketOf(Long.parseLong(token), 5)).isEqualTo(split.bucket());
              tokens.add(token);
            });
      }
      assertThat(plan.guarantees().buckets()).isEqualTo(5);
      assertThat(tokens).isEqualTo(db.select("SELECT token(k, j) FROM $.many"));
    }
  }

  @Test
  void manyKeysAreSharedAmongTasksAndImpossibleOnesFindNothing() {
    Table table = db.table("many");
    List<Values> keys =
        new ArrayList<>(IntStream.range(0, 1000).mapToObj(k -> values(k, "é")).toList());
    keys.add(values(1, "x".repeat(70_000)));
    ScanPlan<BatchReader> plan =
        table
            .pin()
            .plan(
                new ScanRequest(
                    asText(table), keys, Slice.ALL, Instant.now(), Splitting.bySize(4)));

    assertThat(plan.splits()).hasSizeGreaterThanOrEqualTo(4);
    assertThat(read(plan, new Counters()))
        .containsExactlyInAnyOrderElementsOf(
            db.select("SELECT * FROM $.many WHERE v >= 0 ALLOW FILTERING"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 1000})
  void staticOnlyPartitionsShowOnceAtAnyPageSize(int pageRows) {
    Table table = db.table("grid", ClusterSetting.PAGE_ROWS, pageRows);

    assertThat(read(table)).isEqualTo(db.select("SELECT * FROM $.grid"));
  }

  /** The order in which the node returns the full partition says which rows a slice holds. */
  @Test
  void slicesAndEndsGiveTheRowsBetweenTheirPositions() {
    List<String> stored = db.select("SELECT a, b, c FROM $.grid WHERE k = " + FULL);
    List<String> all = db.select("SELECT * FROM $.grid");
    List<Values> keys = IntStream.range(0, PARTITIONS).mapToObj(Fixture::values).toList();
    Random random = new Random(2);
    for (int round = 0; round < 60; round++) {
      Table table = db.table("grid", ClusterSetting.PAGE_ROWS, round % 2 == 0 ? 17 : 1000);
      List<Gap> gaps = gaps(random, stored, 2 + 2 * random.nextInt(2));
      List<Slice> slices = new ArrayList<>();
      List<String> inside = new ArrayList<>();
      for (int i = 0; i < gaps.size(); i += 2) {
        slices.add(new Slice(gaps.get(i).position, gaps.get(i + 1).position));
        inside.addAll(stored.subList(gaps.get(i).index, gaps.get(i + 1).index));
      }
      boolean whole = slices.equals(Slice.ALL);
      List<String> expected =
          all.stream().filter(row -> whole || inside.contains(row.substring(2, 7))).toList();
      Ends ends = round % 3 == 0 ? Ends.ALL_ROWS : new Ends(random.nextInt(3), random.nextInt(3));
      ScanRequest request =
          new ScanRequest(
              asText(table),
              random.nextBoolean() ? keys : null,
              slices,
              Instant.now(),
              Splitting.into(1),
              ends,
              ScanRequest.UNLIMITED,
              List.of());

      List<String> rows = read(table.pin().plan(request), new Counters());

      assertThat(expected).as("%s", request).containsSubsequence(rows.isEmpty() ? expected : rows);
      assertThat(rows)
          .as("%s", request)
          .doesNotHaveDuplicates()
          .containsAll(endsOf(expected, ends));
    }
  }

  @Test
  void theLastRowOfALargePartitionIsReadWithoutTheOthers() {
    Table table = db.table("grid");
    ScanRequest request =
        new ScanRequest(
            asText(table),
            null,
            Slice.ALL,
            Instant.now(),
            Splitting.into(1),
            new Ends(0, 1),
            ScanRequest.UNLIMITED,
            List.of());

    List<String> rows = read(table.pin().plan(request), new Counters());

    assertThat(rows.stream().filter(row -> row.startsWith(FULL + "|")))
        .hasSizeLessThan(SIDE * SIDE * SIDE / 2)
        .endsWith(db.select("SELECT * FROM $.grid WHERE k = 0 ORDER BY a DESC LIMIT 1").get(0));
  }

  @Test
  void aLimitFetchesOnlyItsRowsButTheReaderCanGoOn() {
    Table table = db.table("many");
    ScanPlan<BatchReader> plan =
        table
            .pin()
            .plan(
                new ScanRequest(
                    asText(table),
                    null,
                    Slice.ALL,
                    Instant.now(),
                    Splitting.into(1),
                    Ends.ALL_ROWS,
                    10,
                    List.of()));
    Counters counters = new Counters();
    try (BatchReader reader = plan.readers().open(plan.splits().get(0), counters)) {
      assertThat(reader.next().rows()).isEqualTo(10);
    }

    assertThat(counters.get(Counters.Kind.REQUESTS)).isEqualTo(1);
    assertThat(read(plan, counters)).hasSize(300);
  }

  @Test
  void rowsAreCountedWhenOnlyStaticsOrNoColumnsAreRead() {
    Table table = db.table("grid");
    List<Slice> slice =
        List.of(new Slice(new Position(values(2), false), new Position(values(2), true)));
    int count = db.select("SELECT v FROM $.grid WHERE a = 2 ALLOW FILTERING").size();
    for (List<Field> fields :
        List.of(List.<Field>of(), List.<Field>of(new Field.Value(table.schema().column("s"))))) {
      ScanRequest request = new ScanRequest(fields, null, slice, Instant.now(), Splitting.into(2));
      assertThat(read(table.pin().plan(request), new Counters())).hasSize(count);
    }
  }

  @Test
  void onlyExactIndexesAreUsedAndViewsAreRead() throws InterruptedException {
    db.cql(
        "CREATE TABLE $.pets (k int, c int, breed text, age int, name text, weight double, PRIMARY KEY (k, c))",
        "CREATE INDEX ON $.pets (breed)",
        "CREATE INDEX ON $.pets (age) USING 'sai'",
        "CREATE INDEX ON $.pets (weight)",
        "CREATE INDEX ON $.pets (name) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'}",
        "CREATE MATERIALIZED VIEW $.by_age AS SELECT * FROM $.pets"
            + " WHERE age IS NOT NULL AND k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (age, k, c)");
    for (int i = 0; i < 40; i++) {
      db.cql(
          "INSERT INTO $.pets (k, c, breed, age) VALUES (%d, %d, 'b%d', %d)"
              .formatted(i % 7, i, i % 3, i % 4));
    }
    while (db.select("SELECT * FROM system.\"IndexInfo\" WHERE table_name = 'cql_read'").size()
        < 4) {
      Thread.sleep(50);
    }
    Table table = db.table("pets", ClusterSetting.PAGE_ROWS, 3);
    List<Slice> slice = List.of(new Slice(new Position(values(5), true), Position.LAST));

    assertThat(table.pin().indexedColumns()).containsExactlyInAnyOrder("breed", "age");
    for (Object value : List.of("b1", 2)) {
      Column column = table.schema().column(value instanceof String ? "breed" : "age");
      List<ScanRequest.Match> matches =
          List.of(new ScanRequest.Match(column, values(value).get(0)));
      ScanRequest request =
          new ScanRequest(
              asText(table),
              null,
              slice,
              Instant.now(),
              Splitting.into(3),
              Ends.ALL_ROWS,
              ScanRequest.UNLIMITED,
              matches);
      int at = table.schema().columns().indexOf(column);
      assertThat(read(table.pin().plan(request), new Counters()))
          .isNotEmpty()
          .isEqualTo(
              db.select("SELECT * FROM $.pets WHERE c > 5 ALLOW FILTERING").stream()
                  .filter(row -> row.split("\\|", -1)[at].equals(value.toString()))
                  .toList());
    }
    Table view = db.table("by_age");
    assertThat(read(view)).hasSize(40).isEqualTo(db.select("SELECT * FROM $.by_age"));
    assertThatThrownBy(view::truncate).hasMessageContaining("materialized view");
    assertThat(
            db.select(
                "SELECT id, base_table_id FROM system_schema.views WHERE keyspace_name = 'cql_read' AND view_name = 'by_age'"))
        .containsExactly(view.id() + "|" + view.liveId());
    assertThat(view.liveId()).isEqualTo(table.id()).isNotEqualTo(view.id());
  }

  @Test
  void ttlsAreJudgedAtTheRequestsInstant() {
    db.cql(
        "CREATE TABLE $.fading (k int PRIMARY KEY, v int)",
        "INSERT INTO $.fading (k, v) VALUES (1, 1) USING TTL 1000 AND TIMESTAMP -5");
    Table table = db.table("fading");
    List<Field> fields = List.of(new Field.WriteTime(table.schema().column("v")));
    for (int seconds : List.of(900, 1100)) {
      ScanRequest request =
          new ScanRequest(
              fields, null, Slice.ALL, Instant.now().plusSeconds(seconds), Splitting.into(1));
      assertThat(read(table.pin().plan(request), new Counters()))
          .isEqualTo(seconds < 1000 ? List.of("-5") : List.of());
    }
    Instant last = Instant.parse("2038-01-19T03:14:06Z");
    assertThat(table.pin().plan(ScanRequest.allRows(last, Splitting.into(1))).splits()).hasSize(1);
    assertThatThrownBy(
            () -> table.pin().plan(ScanRequest.allRows(last.plusSeconds(1), Splitting.into(1))))
        .hasMessageContainingAll("asOf=2038-01-19T03:14:07Z", "after " + last);
  }

  @Test
  void aValueThatSparkCannotHoldNamesItsColumnAndKey() {
    db.cql(
        "CREATE TABLE $.huge (k int PRIMARY KEY, \"a \"\"b\"\"\" varint)",
        "INSERT INTO $.huge (k, \"a \"\"b\"\"\") VALUES (42, 1%s)".formatted("0".repeat(40)));
    Table table = db.table("huge");
    List<Field> fields = List.of(new Field.Value(table.schema().column("a \"b\"")));
    ScanRequest request =
        new ScanRequest(fields, null, Slice.ALL, Instant.now(), Splitting.into(1));

    assertThatThrownBy(() -> read(table.pin().plan(request), new Counters()))
        .hasMessageContainingAll("a \"b\"", "k = 42", "asString");
  }

  /** A position, and how many rows of the full partition are before it. */
  private record Gap(Position position, int index) {}

  private static List<Gap> gaps(Random random, List<String> stored, int count) {
    List<Gap> gaps = new ArrayList<>();
    while (gaps.size() < count) {
      String row = stored.get(random.nextInt(stored.size()));
      Object[] parts = {row.charAt(0) - '0', (short) (row.charAt(2) - '0'), row.charAt(4) - '0'};
      int length = random.nextInt(4);
      boolean after = random.nextBoolean();
      String prefix = row.substring(0, Math.max(0, 2 * length - 1));
      List<String> group = stored.stream().filter(other -> other.startsWith(prefix)).toList();
      int index = stored.indexOf(group.get(0)) + (after ? group.size() : 0);
      if (gaps.stream().noneMatch(gap -> gap.index == index)) {
        gaps.add(
            new Gap(
                new Position(values(List.of(parts).subList(0, length).toArray()), after), index));
      }
    }
    gaps.sort(Comparator.comparingInt(Gap::index));
    return gaps;
  }

  private static List<String> endsOf(List<String> rows, Ends ends) {
    List<String> needed = new ArrayList<>();
    for (int k = 0; k < PARTITIONS; k++) {
      String key = k + "|";
      List<String> partition = rows.stream().filter(row -> row.startsWith(key)).toList();
      needed.addAll(partition.subList(0, Math.min(ends.first(), partition.size())));
      needed.addAll(
          partition.subList(Math.max(0, partition.size() - ends.last()), partition.size()));
    }
    return needed;
  }
}
