package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.jobs.heartrate.PetIds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A second run must not destroy what the first one wrote. */
final class RerunTest extends WithStore {
  private static final String ADVICE = "--missing keep|remove";

  @Test
  void anExportKeepsDaysThatExpiredWhollyOrInPart() throws IOException {
    ok("ingest", store, file(READINGS + "rex,2023-12-31 10:00,7\n"));
    Path out = folder.resolve("export");
    List<Object> export = List.of("export", store, "--out", out);
    ok(export);
    delete("time < '2024-01-01 11:00'");
    // Another pet's late readings make up the day's count.
    ok("ingest", store, file("pet,time,rate\ntom,2024-01-01 09:00,1\ntom,2024-01-01 09:01,2\n"));

    List<Path> before = files(out);
    assertThat(failure(export)).contains("3 rows in 2 days", ADVICE);
    assertThat(files(out)).isEqualTo(before);

    String totals = "SELECT day, sum(heart_rate) FROM parquet.`" + out + "` GROUP BY 1 ORDER BY 1";
    ok(export, "--missing", "keep");
    assertThat(rows("sql", totals))
        .containsExactly("2023-12-31,7", "2024-01-01,333", "2024-01-02,50");
    ok(export, "--missing", "remove");
    assertThat(rows("sql", totals)).containsExactly("2024-01-01,193", "2024-01-02,50");
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"seen", ""})
  void aRowThatMovedToAnotherDayIsNotMissing(String timeColumn) {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY, seen date')",
        "INSERT INTO pets.t VALUES (1, '2024-01-01'), (2, '2024-01-01'), (3, NULL)");
    Path out = folder.resolve("export");
    List<Object> export =
        List.of("export", store, "--table=t", "--out", out, "--time-column", timeColumn);
    ok(export);
    ok("sql", store, "INSERT INTO t VALUES (1, '2024-01-02')");
    ok(export);
    ok("sql", store, "DELETE FROM t WHERE k = 3", "ALTER TABLE t ADD COLUMN n int");
    assertThat(failure(export)).contains("1 row", ADVICE);
    ok(export, "--missing=keep");
    ok(export, "--missing=keep");
    assertThat(rows("sql", "SELECT k, seen, n FROM parquet.`" + out + "` ORDER BY k"))
        .containsExactly("1,2024-01-02,", "2,2024-01-01,", "3,,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--into", "--out"})
  void aRollupKeepsBucketsThatLostReadings(String option) throws IOException {
    ok("ingest", store, file(READINGS + "tom,2024-01-01 10:00,7\n"));
    List<Object> rollup = List.of("rollup", store, "--every=day", option, target(option));
    ok(rollup);
    delete("time < '2024-01-01 11:00'");
    ok("sql", store, "DELETE FROM heartrate_v2 WHERE pet_chip_id = '" + PetIds.uuid("tom") + "'");
    ok("ingest", store, file("pet,time,rate\nrex,2024-01-02 09:00,70\n"));

    String means = "SELECT avg_rate FROM " + table(option) + " ORDER BY 1";
    assertThat(failure(rollup)).contains("2 buckets", ADVICE);
    assertThat(rows("sql", store, means)).containsExactly("7.0", "50.0", "82.5");
    ok(rollup, "--missing=keep");
    assertThat(rows("sql", store, means)).containsExactly("7.0", "60.0", "82.5");
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"--into", "--out"})
  void anAlertGoesWithItsBaselineButNotWithItsReadings(String option) throws IOException {
    ingest("09:50,60", "09:51,60", "09:52,60", "09:53,60", "10:00,100", "10:05,100", "10:10,100");
    List<Object> alerts = List.of("alerts", store, "--high=1.5x", option, target(option));
    String all = "SELECT kind, minutes FROM " + table(option) + " ORDER BY started";
    ok(alerts);
    assertThat(rows("sql", store, all)).containsExactly("high,10.0");

    ingest("11:00,100", "11:01,100");
    ok(alerts);
    assertThat(rows("sql", store, all)).containsExactly("gap,50.0");
    delete("time < '2024-01-01 11:00'");
    assertThat(failure(alerts)).contains("1 alert", ADVICE);
    ok(alerts, "--missing=remove");
    assertThat(rows("sql", store, all)).isEmpty();
  }

  @Test
  @Tag("slow")
  void whatRemainsOfAKeptEpisodeIsNoSecondAlert() throws IOException {
    ingest("10:00,170", "10:05,170", "10:10,170", "11:00,60");
    List<Object> alerts = List.of("alerts", store, "--into=alerts");
    ok(alerts);
    delete("time < '2024-01-01 10:01'");
    assertThat(failure(alerts)).contains("1 alert", ADVICE);
    ok(alerts, "--missing=keep");
    assertThat(rows("sql", store, "SELECT kind, minutes FROM alerts ORDER BY started"))
        .containsExactly("high,10.0", "gap,50.0");
  }

  private Object target(String option) {
    return option.equals("--into") ? "result" : folder.resolve("result");
  }

  private String table(String option) {
    return option.equals("--into") ? "result" : "parquet.`" + target(option) + "`";
  }

  private void ingest(String... readings) throws IOException {
    String lines = "time,rate\n2024-01-01 " + String.join("\n2024-01-01 ", readings);
    ok("ingest", store, "--pet", REX, file(lines));
  }

  private void delete(String condition) {
    ok("sql", store, "DELETE FROM heartrate_v2 WHERE pet_chip_id = '" + REX + "' AND " + condition);
  }
}
