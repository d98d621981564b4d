package io.colonnade.storage.backend.cluster;

import static io.colonnade.storage.backend.cluster.Fixture.append;
import static io.colonnade.storage.backend.cluster.Fixture.put;
import static io.colonnade.storage.backend.cluster.Fixture.read;
import static io.colonnade.storage.backend.cluster.Fixture.values;
import static io.colonnade.storage.backend.cluster.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ClusterFaultTest {
  private static Fixture db;
  private static Proxy proxy;

  @BeforeAll
  static void start() throws IOException {
    db = Fixture.shared("cql_faults");
    proxy = new Proxy(db.node().host(), db.node().port());
  }

  @AfterAll
  static void stop() throws IOException {
    proxy.close();
  }

  @Test
  void aConnectionCutInMidPageRepeatsAndSkipsNothing() {
    db.cql("CREATE TABLE $.cut (k int, c int, v text, PRIMARY KEY (k, c))");
    Table table = proxied("cut", ClusterSetting.PAGE_ROWS, 500);
    write(
        table,
        append(table),
        writer -> {
          for (int i = 0; i < 6000; i++) {
            put(writer, i % 3, i, "x".repeat(100));
          }
        });
    ScanPlan<BatchReader> plan = table.pin().plan(Fixture.everything(table, Splitting.into(1)));
    Counters counters = new Counters();
    List<String> rows = new ArrayList<>();
    int before = proxy.faults();

    Fixture.read(
        plan,
        plan.splits().get(0),
        counters,
        row -> {
          if (rows.size() % 2000 == 0) {
            proxy.cutAfter(20_000);
          }
          rows.add(row);
        });

    assertThat(rows).isEqualTo(db.select("SELECT * FROM $.cut"));
    assertThat(proxy.faults() - before).isEqualTo(3);
    assertThat(counters.get(Counters.Kind.RETRIES)).isGreaterThanOrEqualTo(3);
  }

  @Test
  void aLastWriteThatTimesOutIsRepeatedWithoutDoublingItsList() {
    db.cql("CREATE TABLE $.lost (k int PRIMARY KEY, l list<int>)");
    Table table = proxied("lost", ClusterSetting.BATCH_ROWS, 1);
    write(table, append(table), writer -> put(writer, 0, List.of(0)));

    Counters counters =
        write(
            table,
            append(table),
            writer -> {
              put(writer, 0, List.of(0));
              writer.finish();
              proxy.loseNextAnswer();
              put(writer, 1, List.of(1, 2));
            });

    assertThat(counters.get(Counters.Kind.RETRIES)).isPositive();
    assertThat(db.select("SELECT l FROM $.lost WHERE k = 1")).containsExactly("[1, 2]");
  }

  @Test
  void aCounterWriteWithNoAnswerFailsInsteadOfBeingRepeated() {
    db.cql("CREATE TABLE $.counted (k int PRIMARY KEY, n counter)");
    Table table = proxied("counted", ClusterSetting.ALLOW_NON_IDEMPOTENT, true);

    assertThatThrownBy(
            () ->
                write(
                    table,
                    append(table),
                    writer -> {
                      put(writer, 1, 1L);
                      writer.finish();
                      proxy.loseNextAnswer();
                      put(writer, 1, 1L);
                    }))
        .hasMessageContainingAll("k = 1", "may have been applied");
    assertThat(db.select("SELECT n FROM $.counted")).containsExactly("2");
  }

  @Test
  void aRowTooLargeToWriteAtOnceIsStillRead() {
    db.cql("CREATE TABLE $.large (k int PRIMARY KEY, a text, b text)");
    String half = "x".repeat(17 << 19);
    for (String column : List.of("a", "b")) {
      db.node().execute("UPDATE cql_faults.large SET " + column + " = ? WHERE k = 1", half);
    }

    assertThat(read(db.table("large")).equals(List.of("1|" + half + "|" + half))).isTrue();
  }

  @Test
  @Tag("slow")
  void tooManyTombstonesNeedSmallerPagesOrFailTheRead() {
    db.cql("CREATE TABLE $.graves (k int, c int, v int, PRIMARY KEY (k, c))");
    Table table = db.table("graves");
    List<Slice> rows = new ArrayList<>();
    for (int i = 0; i < 110_000; i++) {
      rows.add(new Slice(new Position(values(i), false), new Position(values(i), true)));
    }
    table.delete(new Deletion(List.of(values(1)), rows, null));
    write(
        table,
        append(table),
        writer -> IntStream.range(0, 5).forEach(i -> put(writer, 1, i * 20_000, 1)));
    assertThat(read(table)).hasSize(5);

    table.delete(new Deletion(List.of(values(1)), rows, null));

    assertThatThrownBy(() -> read(table))
        .hasMessageContainingAll("cql_faults.graves", "tombstones");
  }

  /** The driver forgets a contact point that it could not reach, as it does a name's addresses. */
  @Test
  void aSessionFindsItsClusterAtANewAddress() throws IOException {
    db.cql("CREATE TABLE $.moved (k int PRIMARY KEY)", "INSERT INTO $.moved (k) VALUES (1)");
    try (Proxy before = new Proxy(db.node().host(), db.node().port());
        Proxy after = new Proxy(db.node().host(), db.node().port())) {
      after.setReachable(false);
      String hosts = "127.0.0.1:%d,127.0.0.1:%d".formatted(before.port(), after.port());
      Table table = db.table("moved", ClusterSetting.HOST, hosts, ClusterSetting.RETRIES, 6);
      assertThat(read(table)).containsExactly("1");

      write(
          table,
          append(table),
          writer -> {
            put(writer, 2);
            writer.finish();
            assertThatCode(() -> before.setReachable(false)).doesNotThrowAnyException();
            assertThatCode(() -> after.setReachable(true)).doesNotThrowAnyException();
            put(writer, 3);
          });

      assertThat(read(table)).containsExactlyInAnyOrder("1", "2", "3");
    }
  }

  @Test
  void aWrongSettingIsNamed() throws IOException {
    Proxy closed = new Proxy(db.node().host(), db.node().port());
    closed.close();

    assertThatThrownBy(() -> db.cluster(ClusterSetting.PORT, closed.port()))
        .hasMessageContainingAll(
            "Cannot connect", "" + closed.port(), "refused", "connection.host");
    assertThatThrownBy(() -> db.cluster(ClusterSetting.LOCAL_DC, "moon"))
        .hasMessageContainingAll("localDC", "moon", "datacenter1");
    assertThatThrownBy(() -> db.cluster(ClusterSetting.PORT, "x"))
        .hasMessageContainingAll("connection.port", "'x'");
    assertThatThrownBy(() -> new ClusterSettings(Map.of("spark.cassandra.connection.factory", "x")))
        .hasMessageContaining("connection.factory is not supported");
    assertThat(db.cluster(ClusterSetting.COMPRESSION, "lz4").keyspaces()).contains(db.keyspace());
    assertThat(db.table("absent")).isNull();
  }

  private static Table proxied(String name, Object... more) {
    List<Object> settings =
        new ArrayList<>(
            List.of(
                ClusterSetting.PORT,
                proxy.port(),
                ClusterSetting.REQUEST_TIMEOUT,
                3000,
                ClusterSetting.CONNECTIONS,
                1));
    settings.addAll(List.of(more));
    return db.table(name, settings.toArray());
  }
}
