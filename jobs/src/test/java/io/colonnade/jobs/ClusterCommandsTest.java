package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ClusterCommandsTest extends WithStore {

  @Test
  void commandsWorkOnACluster() throws IOException {
    CassandraNode node = CassandraNode.shared();
    String address = node.host() + ":" + node.port();
    List<String> host = List.of("--host", address);
    ok("ingest", host, file(READINGS));
    ok("rollup", host, "--every", "day", "--into", "by_day");
    node.execute(
        "DELETE FROM pets.heartrate_v2 WHERE pet_chip_id = "
            + REX
            + " AND time > '2024-01-02+0000'");
    assertThat(failure("rollup", host, "--every", "day", "--into", "by_day")).contains("1 bucket");
    ok("rollup", host, "--every", "day", "--into", "by_day", "--missing", "remove");
    String alias = (node.host().equals("localhost") ? "127.0.0.1:" : "localhost:") + node.port();
    assertThat(failure("copy", host, "--to-host", alias)).contains("is being read");
    assertThat(node.execute("SELECT avg_rate FROM pets.by_day").all())
        .extracting(row -> row.getDouble(0))
        .containsExactly(82.5);
    assertThat(ok("export", host, "--out", folder.resolve("export"))).contains("4 rows");

    assertThat(rows("daily", host)).hasSize(1);
    assertThat(ok("alerts", host, "--into", "alerts")).contains("3 rows");
    assertThat(ok("sstables", host, "--out", folder.resolve("files"))).contains("4 rows");
    assertThat(ok("generate", host, "--table=g", "--pets=1", "--days=1", "--interval=1h"))
        .contains("Stored");
    assertThat(failure("compact", host)).contains("store");

    ok("copy", host, "--to-store", store.get(1));
    ok("compact", store);
    String writeTimes = "SELECT time, _writetime_heart_rate FROM pets.heartrate_v2 ORDER BY 1";
    assertThat(rows("sql", store, writeTimes)).hasSize(4).isEqualTo(rows("sql", host, writeTimes));
  }
}
