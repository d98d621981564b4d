package io.colonnade.storage.backend.cluster;

import static io.colonnade.storage.backend.cluster.Fixture.values;
import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.CellSink.NO_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ClusterCellsTest {
  private static Fixture db;

  @BeforeAll
  static void createKeyspace() {
    db = Fixture.shared("cql_cells");
  }

  @Test
  void aCopyKeepsEachCellsWriteTimeAndEachRowsExpiry() {
    db.cql("CREATE TYPE $.spot (x int, y int, z int)");
    for (String name : List.of("source", "target")) {
      db.cql(
          "CREATE TABLE $.%s (k int, c int, s int static, a int, b text, l list<int>,"
                  .formatted(name)
              + " m map<int, text>, t set<int>, u spot, f frozen<list<int>>, PRIMARY KEY (k, c))");
    }
    db.cql(
        "INSERT INTO $.source (k, c, s, a, b, l, m, t, u, f)"
            + " VALUES (1, 1, 1, 1, '', [3, 1, 2], {1: 'a'}, {1}, {x: 1}, [1]) USING TIMESTAMP 5",
        "UPDATE $.source USING TIMESTAMP 6 AND TTL 2000"
            + " SET a = 2, l = l + [0], m[0] = 'b', t = t + {0}, u.z = 3 WHERE k = 1 AND c = 1",
        "INSERT INTO $.source (k, c, a) VALUES (1, 2, 2) USING TTL 2000",
        "INSERT INTO $.source (k, c) VALUES (1, 3) USING TTL 4000",
        "INSERT INTO $.source (k, c) VALUES (1, 4)",
        "INSERT INTO $.source (k, c) VALUES (1, 5) USING TTL 6000",
        "INSERT INTO $.source (k, s) VALUES (2, 2) USING TTL 2000");

    Fixture.copy(db.table("source"), db.table("target", ClusterSetting.ALLOW_NON_IDEMPOTENT, true));

    assertThat(List.of(0, 1900, 2100, 3990, 4010, 5990, 6010))
        .allSatisfy(later -> assertThat(at("target", later)).isEqualTo(at("source", later)));
    assertThat(at("target", 0)).hasSize(6);
    assertThat(at("target", 6010)).hasSize(2);
  }

  @Test
  void countersAreCopiedAsTotals() {
    db.cql(
        "CREATE TABLE $.hits (k int PRIMARY KEY, n counter)",
        "CREATE TABLE $.hits_copy (k int PRIMARY KEY, n counter)",
        "UPDATE $.hits SET n = n + 7 WHERE k = 1");

    Fixture.copy(
        db.table("hits"), db.table("hits_copy", ClusterSetting.ALLOW_NON_IDEMPOTENT, true));

    assertThat(db.select("SELECT * FROM $.hits_copy")).containsExactly("1|7");
  }

  @Test
  void tombstonesAndExpiredCellsHideOlderData() {
    db.cql("CREATE TABLE $.hidden (k int, c int, v int, t set<int>, PRIMARY KEY (k, c))");
    for (int c = 0; c < 6; c++) {
      db.cql(
          "INSERT INTO $.hidden (k, c, v, t) VALUES (1, %d, 1, {1}) USING TIMESTAMP 5"
              .formatted(c));
    }
    db.cql("INSERT INTO $.hidden (k, c) VALUES (2, 0) USING TIMESTAMP 5");
    Table table = db.table("hidden");
    Cell expired = new Cell();
    expired.timestamp = 6;
    expired.ttl = 10;
    expired.expiry = 100;

    try (CellWriter writer =
        table.write(Fixture.append(table)).start().cells(0, 0, new Counters())) {
      writer.startPartition(values(1).get(0), Integer.BYTES, 4, 1);
      writer.rangeDeletion(values(0), true, 5, 1);
      writer.rangeDeletion(values(2), true, NO_TIMESTAMP, NEVER);
      writer.startRow(values(3), NO_TIMESTAMP, 0, NEVER, 5, 1);
      writer.endRow();
      writer.startRow(values(4), NO_TIMESTAMP, 0, NEVER, NO_TIMESTAMP, NEVER);
      writer.cell(table.schema().column("v"), expired);
      writer.columnDeletion(table.schema().column("t"), 5, 1);
      writer.endRow();
      writer.endPartition();
      writer.startPartition(values(2).get(0), Integer.BYTES, 5, 1);
      writer.endPartition();
      writer.finish();
    }

    assertThat(db.select("SELECT c, v, t FROM $.hidden"))
        .containsExactly("0|1|[1]", "4|null|null", "5|1|[1]");
  }

  /** What the node shows so many seconds from now. */
  private static List<String> at(String table, int later) {
    String times =
        "writetime(s), writetime(a), writetime(b), writetime(l), writetime(m), writetime(t), writetime(u), writetime(f)";
    SimpleStatement query =
        SimpleStatement.newInstance(
                "SELECT k, c, s, a, b, l, m, t, u, f, %s FROM cql_cells.%s".formatted(times, table))
            .setNowInSeconds((int) Instant.now().getEpochSecond() + later);
    return db.node().session().execute(query).map(ClusterCellsTest::bytes).all();
  }

  /** The driver's codecs refuse the nulls in a list of write times. */
  private static String bytes(Row row) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < row.size(); i++) {
      text.append(ByteUtils.toHexString(row.getBytesUnsafe(i))).append('|');
    }
    return text.toString();
  }
}
