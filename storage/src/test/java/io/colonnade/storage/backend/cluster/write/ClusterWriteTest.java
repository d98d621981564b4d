package io.colonnade.storage.backend.cluster.write;

import static io.colonnade.storage.backend.cluster.Fixture.append;
import static io.colonnade.storage.backend.cluster.Fixture.put;
import static io.colonnade.storage.backend.cluster.Fixture.values;
import static io.colonnade.storage.backend.cluster.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.cluster.Cluster;
import io.colonnade.storage.backend.cluster.Fixture;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterWriteTest {
  private static Fixture db;

  @BeforeAll
  static void createKeyspace() {
    db = Fixture.shared("cql_write");
  }

  @Test
  void interleavedRowsAreGatheredByPartition() {
    Table table = create("gathered", "k int, c int, v int, PRIMARY KEY (k, c)");

    Counters counters =
        write(
            table,
            append(table),
            writer -> {
              for (int i = 0; i < 5000; i++) {
                put(writer, i % 5, i, 2 * i);
              }
            });

    assertThat(db.select("SELECT count(*), sum(v) FROM $.gathered"))
        .containsExactly("5000|24995000");
    assertThat(counters.get(Counters.Kind.REQUESTS)).isLessThan(50);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "auto"})
  void theLastRowWithAKeyWinsWholeAndARetryDoublesNothing(String batchRows) {
    db.cql(
        "CREATE TABLE IF NOT EXISTS $.twice (k int, c int, s list<int> static, a int, b int, l list<int>, PRIMARY KEY (k, c))",
        "DELETE FROM $.twice WHERE k = 1");
    Table table = db.table("twice", ClusterSetting.BATCH_ROWS, batchRows);

    for (int attempt = 0; attempt < 2; attempt++) {
      write(
          table,
          append(table),
          writer -> {
            put(writer, 1, 1, List.of(1), 9, null, List.of(1, 2));
            put(writer, 1, 2, List.of(2), 5, 5, List.of(5));
            put(writer, 1, 1, List.of(3), 1, 9, List.of(3));
          });
    }

    assertThat(db.select("SELECT * FROM $.twice"))
        .containsExactly("1|1|[3]|1|9|[3]", "1|2|[3]|5|5|[5]");
  }

  /** A first attempt stops half-way; then a retry and its speculative twin run side by side. */
  @Test
  void attemptsOfOneTaskLeaveEachRowOnceAndWhole() {
    db.cql("CREATE TABLE $.raced (k int, c int, a int, l list<int>, PRIMARY KEY (k, c))");
    Table table = db.table("raced", ClusterSetting.BATCH_ROWS, 7);
    TableWrite.Writers writers = table.write(append(table)).start();
    IntStream.range(0, 3)
        .parallel()
        .forEach(
            attempt -> {
              try (RowWriter writer = writers.rows(0, attempt, new Counters())) {
                for (int i = 0; i < (attempt == 0 ? 300 : 600); i++) {
                  put(writer, i % 2, i % 200, i, List.of(i, -i));
                }
                if (attempt > 0) {
                  writer.finish();
                }
              }
            });

    assertThat(db.node().execute("SELECT a, l FROM cql_write.raced").all())
        .hasSize(200)
        .allSatisfy(
            row ->
                assertThat(row.getList(1, Integer.class))
                    .containsExactly(row.getInt(0), -row.getInt(0)));
  }

  @Test
  void nullsDeleteUnlessIgnoredAndOtherColumnsStay() {
    Table table = create("nulls", "k int PRIMARY KEY, a int, b int, c int");
    List<Column> some = table.schema().columns().subList(0, 3);
    db.cql(
        "INSERT INTO $.nulls (k, a, b, c) VALUES (1, 1, 1, 1)",
        "INSERT INTO $.nulls (k, a, b, c) VALUES (2, 1, 1, 1)");

    write(table, WriteRequest.append(some, false), writer -> put(writer, 1, null, 2));
    write(
        table,
        new WriteRequest(some, false, false, true, false, 1, null, true),
        writer -> {
          put(writer, 2, null, 2);
          put(writer, 2, null, null);
        });

    assertThat(db.select("SELECT * FROM $.nulls")).containsExactly("1|null|2|1", "2|1|2|1");
  }

  @Test
  void rowsBringTheirOwnTimes() {
    Table table =
        create(
            "timed",
            "k int, c int, s int static, v int, PRIMARY KEY (k, c) WITH default_time_to_live = 5000");

    write(
        table,
        WriteRequest.append(table.schema().columns(), true),
        writer -> {
          writer.write(values(1, 1, 1, 1), 20, 0);
          writer.write(values(1, 1, 2, 2), 10, 0);
          writer.write(values(1, 2, 3, 3), -1, RowWriter.DEFAULT_TTL);
          writer.write(values(2, null, 4, null), 0, 100);
        });

    assertThat(db.select("SELECT k, c, s, v, writetime(v), (ttl(v) + 99) / 100 FROM $.timed"))
        .containsExactly("1|1|1|1|20|null", "1|2|1|3|-1|50", "2|null|4|null|null|null");
  }

  @Test
  void ifNotExistsKeepsWhatIsThere() {
    Table table = create("once", "k int, c int, v int, PRIMARY KEY (k, c)");
    db.cql("INSERT INTO $.once (k, c, v) VALUES (1, 1, 1)");

    write(
        table,
        new WriteRequest(table.schema().columns(), false, false, false, true, 1, null, true),
        writer -> {
          put(writer, 1, 1, 2);
          put(writer, 1, 2, 2);
        });

    assertThat(db.select("SELECT v FROM $.once")).containsExactly("1", "2");
  }

  @Test
  void whatARetryWouldDoubleNeedsAnOptIn() {
    Table counts = create("counts", "k int PRIMARY KEY, a counter, b counter");
    Table lists = create("lists", "k int PRIMARY KEY, l list<int>");

    assertThatThrownBy(() -> counts.write(append(counts)))
        .hasMessageContainingAll("counter a", "allowNonIdempotent");
    assertThatThrownBy(() -> lists.write(WriteRequest.append(lists.schema().columns(), true)))
        .hasMessageContainingAll("list l", "allowNonIdempotent");
    write(
        db.table("counts", ClusterSetting.ALLOW_NON_IDEMPOTENT, true),
        append(counts),
        writer -> {
          put(writer, 1, 2L, null);
          put(writer, 1, 2L, 5L);
        });
    assertThat(db.select("SELECT * FROM $.counts")).containsExactly("1|4|5");
  }

  @Test
  void aRefusedRowFailsTheTaskAndNamesItsKey() {
    Table table = create("refused", "k int, c int, v blob, PRIMARY KEY (k, c)");

    assertThatThrownBy(() -> write(table, append(table), writer -> put(writer, 7, null, null)))
        .hasMessageContainingAll("k = 7", "column c is null");
    assertThatThrownBy(
            () ->
                write(
                    table,
                    append(table),
                    writer -> put(writer, 8, 1, ByteBuffer.allocate(17 << 20))))
        .hasMessageContainingAll("cql_write.refused", "k = 8");
    assertThat(Fixture.read(table)).isEmpty();
  }

  @Test
  void deletionsCoverTheirSlicesAndSpareStatics() {
    Table table =
        create(
            "gone",
            "k int, a smallint, b int, s int static, PRIMARY KEY (k, a, b) WITH CLUSTERING ORDER BY (a DESC)");
    for (int i = 0; i < 16; i++) {
      db.cql(
          "INSERT INTO $.gone (k, a, b, s) VALUES (%d, %d, %d, 1) USING TIMESTAMP 10"
              .formatted(i / 4, i / 2 % 2, i % 2));
    }
    Slice middle =
        new Slice(
            new Position(values((short) 1, 0), true), new Position(values((short) 0, 1), false));
    Slice notEmpty = new Slice(Position.FIRST, new Position(Values.of(new byte[0]), false));

    table.delete(new Deletion(List.of(values(0)), Slice.ALL, null));
    table.delete(new Deletion(List.of(values(1)), List.of(middle), 10L));
    table.delete(new Deletion(List.of(values(2)), List.of(notEmpty), null));
    table.delete(new Deletion(List.of(values(3)), Slice.ALL, 9L));

    assertThat(db.select("SELECT k, a, b FROM $.gone WHERE k IN (0, 1, 2)"))
        .containsExactly("1|1|0", "1|0|1", "2|null|null");
    assertThat(db.select("SELECT * FROM $.gone WHERE k = 3")).hasSize(4);
  }

  @Test
  void anOverwriteFromTheTableItselfKeepsItsRows() {
    Table table = create("own", "k int PRIMARY KEY, v int");
    db.cql("INSERT INTO $.own (k, v) VALUES (9, 9)");
    WriteRequest overwrite =
        new WriteRequest(table.schema().columns(), true, false, false, false, 2, null, true);
    write(table, overwrite, writer -> List.of(1, 2).forEach(k -> put(writer, k, k)));
    ScanPlan<BatchReader> source = table.pin().plan(Fixture.everything(table, Splitting.into(3)));

    write(
        table,
        overwrite,
        writer ->
            Fixture.read(source, new Counters())
                .forEach(row -> put(writer, 10 + row.charAt(0) - '0', 0)));
    assertThatThrownBy(() -> write(table, overwrite, writer -> put(writer, null, 0)))
        .hasMessageContaining("is null");

    assertThat(db.select("SELECT * FROM $.own")).containsExactlyInAnyOrder("11|0", "12|0");
    assertThat(db.cluster().tables(db.keyspace())).noneMatch(name -> name.startsWith("colonnade_"));
  }

  @Test
  void aFailedOverwriteKeepsTheOldRowsUnlessToldToTruncateFirst() {
    Table table = create("kept", "k int PRIMARY KEY");
    db.cql("INSERT INTO $.kept (k) VALUES (9)");
    WriteRequest overwrite =
        new WriteRequest(table.schema().columns(), true, false, false, false, 1, null, false);

    for (boolean truncateFirst : List.of(false, true)) {
      Table target = db.table("kept", ClusterSetting.TRUNCATE_FIRST, truncateFirst);
      assertThatThrownBy(() -> write(target, overwrite, writer -> put(writer, (Object) null)))
          .hasMessageContaining("is null");
      assertThat(db.select("SELECT * FROM $.kept")).hasSize(truncateFirst ? 0 : 1);
    }
  }

  @Test
  void anOverwriteAtALevelThatNoWriteCanMeetKeepsTheOldRows() {
    Table table = create("lone", "k int PRIMARY KEY");
    db.cql("INSERT INTO $.lone (k) VALUES (9)");
    WriteRequest overwrite =
        new WriteRequest(table.schema().columns(), true, false, false, false, 1, null, false);

    for (boolean truncateFirst : List.of(false, true)) {
      Table target =
          db.table(
              "lone",
              ClusterSetting.TRUNCATE_FIRST,
              truncateFirst,
              ClusterSetting.WRITE_CONSISTENCY,
              "TWO",
              ClusterSetting.RETRIES,
              0);
      assertThatThrownBy(() -> write(target, overwrite, writer -> put(writer, 1)))
          .hasMessageContaining("output.consistency.level");
      assertThat(db.select("SELECT * FROM $.lone")).containsExactly("9");
    }
  }

  @Test
  void aPlanThatOutlivesItsColumnOrItsTableSaysSo() {
    Table table = create("shrunk", "k int PRIMARY KEY, v int");
    ScanPlan<BatchReader> plan = table.pin().plan(Fixture.everything(table, Splitting.into(1)));
    assertThat(Fixture.read(plan, new Counters())).isEmpty();

    db.cql("ALTER TABLE $.shrunk DROP v");
    assertThatThrownBy(() -> Fixture.read(plan, new Counters()))
        .hasMessageContainingAll("no column v", "load it again");
    db.cql("DROP TABLE $.shrunk");
    assertThatThrownBy(() -> Fixture.read(plan, new Counters()))
        .hasMessageContainingAll("dropped", "load it again");
  }

  @Test
  void aTableCreatedAgainIsUsedOnlyIfItsColumnsAreTheSame() {
    Table table = create("reborn", "k int PRIMARY KEY, v int");
    ScanPlan<BatchReader> plan = table.pin().plan(Fixture.everything(table, Splitting.into(1)));
    db.cql("DROP TABLE $.reborn", "CREATE TABLE $.reborn (k int PRIMARY KEY, v int, w int)");
    write(table, append(table), writer -> put(writer, 1, 1));
    assertThat(Fixture.read(plan, new Counters())).containsExactly("1|1");

    db.cql(
        "DROP TABLE $.reborn",
        "CREATE TABLE $.reborn (k int PRIMARY KEY, v float)",
        "INSERT INTO $.reborn (k, v) VALUES (1, 1.5)");
    assertThatThrownBy(() -> Fixture.read(plan, new Counters()))
        .hasMessageContainingAll("cql_write.reborn", "load it again");
    assertThatThrownBy(() -> table.write(append(table))).hasMessageContaining("load it again");
    assertThatThrownBy(() -> table.delete(new Deletion(List.of(values(1)), Slice.ALL, null)))
        .hasMessageContaining("load it again");
  }

  @Test
  void aStagedTableAppearsOrReplacesOnlyIfItsWriteSucceeds() {
    Cluster cluster = db.cluster();
    TableSchema first = CqlParser.parseTable("k int PRIMARY KEY, v int", db.keyspace(), "staged");
    TableSchema second =
        CqlParser.parseTable("l list<int>, id text PRIMARY KEY", db.keyspace(), "staged");
    Table failing = cluster.stageTable(first, false);
    assertThatThrownBy(() -> write(failing, append(failing), writer -> put(writer, null, 1)))
        .hasMessageContaining("is null");
    assertThat(db.table("staged")).isNull();
    Table refusing = cluster.stageTable(second, false);
    assertThatThrownBy(() -> refusing.write(WriteRequest.append(second.columns(), true)))
        .hasMessageContaining("allowNonIdempotent");
    assertThat(db.table("staged")).isNull();

    Table created = cluster.stageTable(first, true);
    write(created, append(created), writer -> put(writer, 1, 1));
    Table replacing = cluster.stageTable(second, true);
    write(
        replacing,
        append(replacing),
        writer -> put(writer, List.of(3, 1, 2), db.select("SELECT * FROM $.staged").get(0)));

    assertThat(db.select("SELECT id, l FROM $.staged")).containsExactly("1|1|[3, 1, 2]");
  }

  @Test
  void definitionsReachTheServerAsGiven() {
    Cluster cluster = db.cluster();
    cluster.createKeyspace("Cql_Ddl", Map.of());
    String cql =
        "CREATE TYPE spot (x int, \"Y\" text); CREATE TABLE t (id uuid, \"a'\"\"b\" timeuuid, at frozen<spot>,"
            + " PRIMARY KEY (id, \"a'\"\"b\")) WITH CLUSTERING ORDER BY (\"a'\"\"b\" DESC) AND comment = 'it''s'";
    TableSchema schema = CqlParser.parseTable(cql, "Cql_Ddl", "T");

    TableSchema created = cluster.createTable(schema).schema();
    Column added = CqlParser.parseTable("k int PRIMARY KEY, m map<text, int>", "", "t").column("m");
    cluster.alterTable("Cql_Ddl", "T", List.of(added), List.of(schema.column("at")));

    assertThat(created.columns()).isEqualTo(schema.columns());
    assertThat(created.options()).containsEntry("comment", "'it''s'");
    assertThat(
            db.select(
                "SELECT column_name, type FROM system_schema.columns WHERE keyspace_name = 'Cql_Ddl'"))
        .containsExactly("a'\"b|timeuuid", "id|uuid", "m|map<text, int>");
    assertThat(cluster.keyspace("Cql_Ddl")).containsEntry("class", "SimpleStrategy");
    assertThatThrownBy(
            () ->
                cluster.createTable(
                    CqlParser.parseTable(cql.replace("x int", "x text"), "Cql_Ddl", "u")))
        .hasMessageContainingAll("column at", "other fields");
    cluster.dropTable("Cql_Ddl", "T");
    assertThat(cluster.tables("Cql_Ddl")).isEmpty();
    cluster.dropKeyspace("Cql_Ddl");
    assertThat(cluster.keyspace("Cql_Ddl")).isNull();
  }

  private static Table create(String name, String cql) {
    return db.cluster().createTable(CqlParser.parseTable(cql, db.keyspace(), name));
  }
}
