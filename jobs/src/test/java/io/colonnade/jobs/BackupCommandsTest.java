package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.SampleBackups;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real backups, as commands and DataFrames show them. */
final class BackupCommandsTest {
  private static final String RATES = "SELECT count(*), sum(heart_rate) FROM clinic.heartrate_v2";

  private static Path odd;
  private static Path root;
  private static List<Object> bucket;
  @TempDir Path folder;

  @BeforeAll
  static void unpack() {
    odd = SampleBackups.odd();
    root = SampleBackups.medusa();
    bucket = List.of("--snapshot", root);
  }

  @Test
  void aCommandNamesTheBackupAndSaysHowCompleteItIs() {
    Run sql = Run.of("sql", bucket, "--tag=monday", "--format=csv", RATES);
    assertThat(sql.out().lines().skip(1)).containsExactly("10000,994259");
    assertThat(sql.err())
        .contains(
            "Medusa backup monday of 2027-01-02T12:39:13Z from 127.0.0.11, 127.0.0.12, 127.0.0.13, 127.0.0.14",
            "100% of the ring");
    assertThat(
            ok(
                "export",
                bucket,
                "--tag=thursday",
                "--replicas=one",
                "--table=clinic.owners",
                "--out",
                folder.resolve("out")))
        .contains(
            "Exported", "Ring coverage of clinic.owners: 100% of the ring, without 127.0.0.14");
    assertThat(
            ok(
                "export",
                "--snapshot",
                odd.resolve("new-manifest-whole"),
                "--out",
                folder.resolve("one")))
        .contains("2 rows", "not checked");
  }

  @Test
  void aBackupThatIsIncompleteOrNotNamedIsRefused() {
    assertThat(failure("sql", bucket, "--tag=thursday", RATES)).contains("127.0.0.14");
    assertThat(failure("sql", bucket, "--tag=latest", RATES)).contains("127.0.0.14", "wednesday");
    assertThat(failure("sql", bucket, RATES)).contains("--tag", "monday, tuesday");
    assertThat(failure("sql", bucket, "--tag=monday", "--replicas=all", RATES))
        .contains("quorum or one or any");
    for (List<String> tag : List.of(List.<String>of(), List.of("--tag=monday"))) {
      assertThat(failure("sql", "--snapshot", root.getParent(), tag, RATES))
          .contains("Give the path " + root);
    }
    assertThat(failure("sql", "--snapshot", root + "/*/data", RATES))
        .contains("many Medusa backups");
  }

  @Test
  void inspectDescribesARootABackupAndATable() {
    assertThat(rows("inspect", bucket))
        .hasSize(4)
        .endsWith("thursday,2027-01-02T12:41:53Z,3,127.0.0.14");
    assertThat(ok("inspect", bucket, "--tag=thursday"))
        .contains(
            "backup thursday of 2027", "visit_counts", "without 127.0.0.14 (refused at quorum)");
    assertThat(ok("inspect", bucket, "--tag=monday", "--table=clinic.owners"))
        .contains("owner_id uuid", "100% of the ring", "127.0.0.13  2027-01-02T12:39:22Z");
    assertThat(rows("inspect", "--snapshot", odd.resolve("schema-cql-omits-drop")))
        .singleElement()
        .asString()
        .startsWith("dr,");
    assertThat(ok("inspect", "--snapshot", odd.resolve("new-manifest-whole")))
        .contains("not checked");
    assertThat(failure("inspect", "--store", folder)).contains("--snapshot");
    assertThat(failure("inspect", "--snapshot", folder.resolve("absent"))).contains("no snapshot");
  }

  @Test
  void aDataFrameReadsABackupOrASingleSSTable() {
    DataFrameReader tuesday =
        Sparks.shared().read().format("colonnade").option("snapshot", "tuesday");
    assertThatThrownBy(() -> tuesday.load(root.toString()))
        .hasMessageContaining("keyspace and table");
    assertThat(
            tuesday
                .option("keyspace", "clinic")
                .option("table", "heartrate_v2")
                .load(root.toString())
                .count())
        .isEqualTo(9_929);
    assertThat(
            Sparks.shared()
                .read()
                .format("colonnade")
                .load(odd.resolve("scripts/t/oa-1-big-Data.db").toString())
                .count())
        .isEqualTo(1);
  }

  @Test
  void theDefinitionMayBeInAFile() {
    List<Object> table =
        List.of("sql", "--snapshot", odd.resolve("scripts/t"), "SELECT k, v FROM t", "--cql");
    assertThat(rows(table, odd.resolve("scripts/other_table.cql"))).containsExactly("1,7");
    assertThat(failure(table, "absent.cql")).contains("Cannot read --cql absent.cql");
  }

  @Test
  void optionsOfOtherServersDoNotStopACopy() {
    CassandraNode node = CassandraNode.shared();
    for (String source : List.of("date-tiered", "scylla")) {
      String target = "op." + source.replace('-', '_');
      ok(
          "copy",
          "--snapshot",
          odd.resolve("options-" + source),
          "--to-host",
          node.host() + ":" + node.port(),
          "--into",
          target);
      assertThat(node.execute("SELECT v FROM " + target).all())
          .extracting(row -> row.getInt(0))
          .containsExactly(7);
    }
  }
}
