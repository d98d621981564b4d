package io.colonnade.storage.backend.cluster;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ConsistencyLevel.ALL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ConsistencyLevel.LOCAL_QUORUM;
import static io.colonnade.storage.backend.cluster.Fixture.append;
import static io.colonnade.storage.backend.cluster.Fixture.put;
import static io.colonnade.storage.backend.cluster.Fixture.read;
import static io.colonnade.storage.backend.cluster.Fixture.values;
import static io.colonnade.storage.backend.cluster.Fixture.write;
import static io.colonnade.storage.table.RowWriter.ASSIGN_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.error.ReadTimeout;
import com.datastax.oss.protocol.internal.response.error.Unavailable;
import com.datastax.oss.protocol.internal.response.error.WriteTimeout;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.view.CellsTable;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Answers that the protocol allows, and a healthy node seldom gives. */
class ClusterAnswersTest {
  private static final Message WRITE_TIMEOUT = new WriteTimeout("", LOCAL_QUORUM, 1, 2, "SIMPLE");
  private static final Message UNAVAILABLE = new Unavailable("", LOCAL_QUORUM, 2, 1);
  private static final Message OVERLOADED = new Error(ErrorCode.OVERLOADED, "overloaded");
  private static final Message SHUTTING_DOWN = new Error(ErrorCode.SERVER_ERROR, "shut down");

  private static Fixture db;
  private static ScriptedProxy proxy;

  @BeforeAll
  static void start() throws IOException {
    db = Fixture.shared("cql_answers");
    proxy = new ScriptedProxy(db.node().host(), db.node().port());
    db.cql("CREATE TABLE $.rows (k int, c int, PRIMARY KEY (k, c))");
    Table table = db.table("rows");
    write(table, append(table), rows -> IntStream.range(0, 900).forEach(i -> put(rows, i % 3, i)));
  }

  @AfterEach
  void behave() {
    proxy.answer(request -> null);
    proxy.fail("");
  }

  @AfterAll
  static void stop() throws IOException {
    proxy.close();
  }

  @Test
  void anEmptyPageDoesNotEndAScan() {
    AtomicInteger pages = new AtomicInteger();
    proxy.answer(
        request -> {
          var state = ((Execute) request).options.pagingState;
          return state == null || pages.incrementAndGet() % 3 == 0
              ? null
              : new DefaultRows(new RowsMetadata(2, state, null, null), new ArrayDeque<>());
        });

    assertThat(read(proxied("rows", ClusterSetting.PAGE_ROWS, 100)))
        .isEqualTo(db.select("SELECT * FROM $.rows"));
    assertThat(pages).hasValueGreaterThan(15);
  }

  @Test
  void aScanResumesAfterEachKindOfFailureWithSmallerPagesAndTheSameConsistency() {
    List<Message> failures =
        List.of(new ReadTimeout("", LOCAL_QUORUM, 0, 2, false), OVERLOADED, SHUTTING_DOWN);
    List<QueryOptions> asked = new CopyOnWriteArrayList<>();
    proxy.answer(
        request -> {
          asked.add(((Execute) request).options);
          int turn = asked.size() / 2 - 1;
          return asked.size() % 2 == 0 && turn < failures.size() ? failures.get(turn) : null;
        });
    Table table = proxied("rows", ClusterSetting.PAGE_ROWS, 400);

    assertThat(read(table.pin().plan(Fixture.everything(table, Splitting.into(1))), new Counters()))
        .isEqualTo(db.select("SELECT * FROM $.rows"));
    assertThat(asked.get(2).pagingState).isNotNull().isEqualTo(asked.get(1).pagingState);
    assertThat(asked.get(2).pageSize).isLessThan(asked.get(1).pageSize);
    assertThat(asked).allMatch(options -> options.consistency == LOCAL_QUORUM);
  }

  @Test
  void aScanThatKeepsFailingEndsInAnError() {
    proxy.answer(request -> ((Execute) request).options.pagingState == null ? null : OVERLOADED);
    Table table = proxied("rows", ClusterSetting.PAGE_ROWS, 100, ClusterSetting.RETRIES, 2);

    assertThatThrownBy(() -> read(table)).hasMessageContainingAll("cql_answers.rows", "overloaded");
  }

  @Test
  void writesAreRepeatedUntilTheyLand() {
    db.cql("CREATE TABLE $.lists (k int, c int, l list<int>, PRIMARY KEY (k, c))");
    List<Message> failures = List.of(WRITE_TIMEOUT, UNAVAILABLE, OVERLOADED, SHUTTING_DOWN);
    AtomicInteger requests = new AtomicInteger();
    proxy.answer(
        request -> {
          int turn = requests.getAndIncrement();
          return turn < 20 ? failures.get(turn % failures.size()) : null;
        });
    Table table = proxied("lists");
    write(
        table,
        append(table),
        rows -> IntStream.range(0, 100).forEach(i -> put(rows, i / 2, i, List.of(i))));

    assertThat(db.select("SELECT c, l FROM $.lists"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 100).mapToObj(i -> i + "|[" + i + "]").toList());
  }

  @Test
  void aRepeatedListDoesNotOvertakeTheTasksLaterRow() {
    db.cql("CREATE TABLE $.ordered (k int PRIMARY KEY, l list<int>)");
    AtomicInteger requests = new AtomicInteger();
    proxy.answer(request -> requests.incrementAndGet() == 1 ? WRITE_TIMEOUT : null);
    Table table = proxied("ordered", ClusterSetting.CONNECTIONS, 1, ClusterSetting.BATCH_ROWS, 2);
    // The second batch leaves before the first one's failure is seen.
    write(
        table, append(table), rows -> IntStream.range(0, 3).forEach(i -> put(rows, 1, List.of(i))));

    assertThat(db.select("SELECT l FROM $.ordered")).containsExactly("[2]");
    assertThat(requests).hasValue(3);
  }

  @Test
  void aBusyPartitionIsNeverStampedAheadOfTheClock() {
    db.cql("CREATE TABLE $.busy (k int PRIMARY KEY, v int)");
    AtomicLong lead = new AtomicLong(Long.MIN_VALUE);
    proxy.answer(
        request -> {
          long clock = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
          lead.accumulateAndGet(((Execute) request).options.defaultTimestamp - clock, Math::max);
          return null;
        });
    Table table = proxied("busy", ClusterSetting.BATCH_ROWS, 1);

    // The values fall, so that of two rows with one timestamp the earlier would win.
    write(
        table, append(table), rows -> IntStream.range(0, 500).forEach(i -> put(rows, 1, 500 - i)));

    assertThat(lead.get()).isBetween(-60_000_000L, 0L);
    assertThat(db.select("SELECT v FROM $.busy")).containsExactly("1");
  }

  @Test
  void tooFewReplicasNameTheSettingThatAskedForThem() {
    proxy.answer(request -> UNAVAILABLE);
    Table table = proxied("rows", ClusterSetting.RETRIES, 0);

    assertThatThrownBy(() -> read(table))
        .hasMessageContainingAll("input.consistency.level", "LOCAL_QUORUM");
    assertThatThrownBy(() -> write(table, append(table), rows -> put(rows, 1, 1)))
        .hasMessageContaining("output.consistency.level");
  }

  @Test
  void scyllaIsAskedForNoPartitionLimitAndNoIndex() throws IOException {
    db.cql(
        "CREATE TABLE $.scylla (k int, c int, v int, PRIMARY KEY (k, c))",
        "CREATE INDEX ON $.scylla (v) USING 'legacy_local_table'");
    Table direct = db.table("scylla");
    write(
        direct, append(direct), rows -> IntStream.range(0, 6).forEach(i -> put(rows, i % 2, i, i)));
    List<Slice> twoRows =
        Stream.of(1, 4)
            .map(c -> new Slice(new Position(values(c), false), new Position(values(c), true)))
            .toList();
    try (ScriptedProxy scylla = new ScriptedProxy(db.node().host(), db.node().port())) {
      scylla.poseAsScylla();
      TableSnapshot table = db.table("scylla", ClusterSetting.PORT, scylla.port()).pin();
      BiFunction<List<Slice>, ScanRequest.Ends, List<String>> scan =
          (slices, ends) ->
              read(
                  table.plan(
                      new ScanRequest(
                          Fixture.asText(direct),
                          null,
                          slices,
                          Instant.now(),
                          Splitting.into(1),
                          ends,
                          ScanRequest.UNLIMITED,
                          List.of())),
                  new Counters());

      assertThat(scan.apply(Slice.ALL, new ScanRequest.Ends(1, 0))).contains("0|0|0", "1|1|1");
      assertThat(scan.apply(Slice.ALL, new ScanRequest.Ends(0, 1))).contains("0|4|4", "1|5|5");
      assertThat(scan.apply(twoRows, ScanRequest.Ends.ALL_ROWS))
          .containsExactlyInAnyOrder("1|1|1", "0|4|4");
      assertThat(scylla.prepared()).isNotEmpty().noneMatch(cql -> cql.contains("PER PARTITION"));
      assertThat(direct.pin().indexedColumns()).containsExactly("v");
      assertThat(table.indexedColumns()).isEmpty();
    }
  }

  @Test
  void aSchemaChangeFailsUnlessTheNodesAreKnownToAgree() {
    db.cql("CREATE TABLE $.doomed (k int PRIMARY KEY)");
    Cluster cluster = db.cluster(ClusterSetting.PORT, proxy.port());
    proxy.fail("SELECT schema_version FROM system.local WHERE key='local'");

    assertThatThrownBy(() -> cluster.dropTable(db.keyspace(), "doomed"))
        .hasMessageContainingAll("drop cql_answers.doomed", "do not agree");
  }

  @Test
  void aCopyThatRunsLateKeepsEachCellsExpiry() {
    db.cql(
        "CREATE TABLE $.slow (k int PRIMARY KEY, v int)",
        "CREATE TABLE $.slow_copy (k int PRIMARY KEY, v int)",
        "INSERT INTO $.slow (k, v) VALUES (1, 1) USING TTL 9000");
    Fixture.copy(proxied("slow"), db.table("slow_copy"), Instant.now().minusSeconds(50));

    int original = Integer.parseInt(db.select("SELECT ttl(v) FROM $.slow").get(0));
    assertThat(Integer.parseInt(db.select("SELECT ttl(v) FROM $.slow_copy").get(0)))
        .isCloseTo(original, within(25));
  }

  @Test
  void aCopyGuessesNoTtlUnlessToldToAndAViewNeedsNone() {
    db.cql(
        "CREATE TABLE $.bare (k int PRIMARY KEY, v int)",
        "CREATE TABLE $.bare_copy (k int PRIMARY KEY, v int)",
        "INSERT INTO $.bare (k) VALUES (1) USING TTL 9000");

    assertThatThrownBy(() -> Fixture.copy(proxied("bare"), db.table("bare_copy")))
        .hasMessageContainingAll("k = 1", "assumeDefaultTtl");
    assertThat(read(new CellsTable(proxied("bare")))).isEmpty();
    Fixture.copy(proxied("bare", ClusterSetting.ASSUME_DEFAULT_TTL, true), db.table("bare_copy"));
    assertThat(db.select("SELECT k FROM $.bare_copy")).containsExactly("1");
  }

  @Test
  void aLastWriteThatNeverLandsFailsTheTask() {
    db.cql("CREATE TABLE $.last (k int PRIMARY KEY)");
    proxy.answer(request -> WRITE_TIMEOUT);
    Table table = proxied("last", ClusterSetting.RETRIES, 1);

    assertThatThrownBy(() -> write(table, append(table), rows -> put(rows, 7)))
        .hasMessageContainingAll("cql_answers.last", "k = 7", "timeout");
  }

  @Test
  void aRefusalStopsTheTaskWithMostRowsUnsent() {
    db.cql("CREATE TABLE $.stopped (k int PRIMARY KEY)");
    AtomicInteger requests = new AtomicInteger();
    proxy.answer(
        request -> {
          requests.incrementAndGet();
          return new Error(ErrorCode.INVALID, "guardrail");
        });
    Table table = proxied("stopped", ClusterSetting.BATCH_ROWS, 1);

    assertThatThrownBy(
            () ->
                write(
                    table,
                    append(table),
                    rows -> IntStream.range(0, 10_000).forEach(i -> put(rows, i))))
        .hasMessageContainingAll("where k = ", "guardrail");
    assertThat(requests).hasValueLessThanOrEqualTo(64);
  }

  @Test
  void aCounterIsRepeatedOnlyIfNoReplicaSawIt() {
    db.cql("CREATE TABLE $.counts (k int PRIMARY KEY, n counter)");
    Table table = proxied("counts", ClusterSetting.ALLOW_NON_IDEMPOTENT, true);
    AtomicInteger requests = new AtomicInteger();
    proxy.answer(request -> requests.incrementAndGet() == 1 ? UNAVAILABLE : null);
    write(table, append(table), rows -> put(rows, 1, 5L));
    requests.set(0);
    proxy.answer(request -> requests.incrementAndGet() == 1 ? WRITE_TIMEOUT : null);

    assertThatThrownBy(() -> write(table, append(table), rows -> put(rows, 1, 5L)))
        .hasMessageContaining("cannot be repeated");
    assertThat(db.select("SELECT n FROM $.counts")).containsExactly("5");
  }

  @Test
  void aStagedOverwriteReadsBackAtTheLevelThatItWrote() {
    db.cql("CREATE TABLE $.staged (k int PRIMARY KEY, v int)");
    Table table =
        proxied(
            "staged",
            ClusterSetting.READ_CONSISTENCY,
            "ONE",
            ClusterSetting.WRITE_CONSISTENCY,
            "ALL");
    TableWrite write = table.write(overwrite(table));
    List<Integer> levels = new CopyOnWriteArrayList<>();
    proxy.answer(
        request -> {
          int level = ((Execute) request).options.consistency;
          levels.add(level);
          return level == ALL ? new Error(ErrorCode.INVALID, "no second replica") : null;
        });
    RowWriter rows = write.start().rows(0, 0, new Counters());
    put(rows, 1, 1);
    List<TableWrite.Receipt> receipts = List.of(rows.finish());

    assertThatThrownBy(() -> write.commit(receipts))
        .hasMessageContainingAll("no second replica", "kept in cql_answers.colonnade_");
    assertThat(levels).containsOnly(LOCAL_QUORUM, ALL).containsOnlyOnce(ALL);
  }

  @Test
  void aStagedOverwriteRefusesARowWhoseTtlItWouldLose() {
    db.cql("CREATE TABLE $.brief (k int PRIMARY KEY, v int)");
    Table table = proxied("brief");
    write(table, overwrite(table), rows -> rows.write(values(1, 1), ASSIGN_TIMESTAMP, 9000));

    assertThatThrownBy(
            () ->
                write(
                    table,
                    overwrite(table),
                    rows -> rows.write(values(2, null), ASSIGN_TIMESTAMP, 9000)))
        .hasMessageContainingAll("cql_answers.brief", "ttl");
    assertThat(db.select("SELECT k, (ttl(v) + 999) / 1000 FROM $.brief")).containsExactly("1|9");
  }

  @Test
  void anotherInstantIsRefusedWhereTheProtocolCannotNameIt() {
    Table table = proxied("rows");
    for (int seconds : List.of(-3600, 3600)) {
      ScanRequest request =
          new ScanRequest(
              List.of(), null, Slice.ALL, Instant.now().plusSeconds(seconds), Splitting.into(1));
      assertThatThrownBy(() -> table.pin().plan(request))
          .hasMessageContaining("only at the present");
    }
  }

  private static WriteRequest overwrite(Table table) {
    return new WriteRequest(table.schema().columns(), true, false, false, false, 1, null, true);
  }

  private static Table proxied(String name, Object... more) {
    List<Object> settings = new ArrayList<>(List.of(ClusterSetting.PORT, proxy.port()));
    settings.addAll(List.of(more));
    return db.table(name, settings.toArray());
  }
}
