package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

final class AnalysisCommandsTest extends WithStore {

  @Test
  void aRerunOfARangePicksUpLateAndDeletedReadings() throws IOException {
    ok("ingest", store, file(READINGS));
    Path out = folder.resolve("hourly");
    List<Object> rollup = List.of("rollup", "--every", "hour", store);
    ok(rollup, "--into", "hourly", "--percentiles", "50");
    ok(rollup, "--out", out, "--percentiles", "50");

    ok("ingest", store, file("pet,time,rate\nrex,2024-01-01 10:05,40\nrex,2024-01-02 00:20,70\n"));
    ok(
        "sql",
        store,
        "DELETE FROM pets.heartrate_v2 WHERE pet_chip_id = '"
            + REX
            + "' AND time = '2024-01-01 11:10'");
    List<String> range =
        List.of(
            "--from",
            "2024-01-01 10:30",
            "--to",
            "2024-01-01 13:05",
            "--pet",
            "rex",
            "--missing=remove");
    assertThat(ok(rollup, range, "--into", "hourly"))
        .contains("Stored 2 rows", "removed 1 old row");
    ok(rollup, range, "--out", out);

    for (String table : List.of("pets.hourly", "parquet.`" + out + "`")) {
      assertThat(
              rows(
                  "sql",
                  store,
                  "SELECT bucket, readings, avg_rate, p50_rate, original_id FROM "
                      + table
                      + " ORDER BY 1"))
          .containsExactly(
              "2024-01-01 10:00:00,3,60.0,,rex",
              "2024-01-01 13:00:00,1,100.0,,rex",
              "2024-01-02 00:00:00,1,50.0,50.0,rex");
    }
    assertThat(failure(rollup, "--into", "hourly", "--zone", "Asia/Kolkata"))
        .contains("by hour in UTC");
    assertThat(failure("rollup", store, "--every", "day", "--out", out)).contains("by hour in UTC");
    assertThat(failure(rollup, "--into", "pets")).contains("was not made for");
  }

  @Test
  void bucketsAndCoverageFollowTheZoneThroughAClockChange() throws IOException {
    ok(
        "ingest",
        store,
        file(
            "pet,time,rate\nrex,2023-10-29T00:30Z,60\nrex,2023-10-29T01:30Z,70\nrex,2023-10-29T22:30Z,80\n"));
    List<String> paris =
        List.of("--zone", "Europe/Paris", "--from", "2023-10-29", "--to", "2023-10-30");
    assertThat(rows("rollup", store, "--every", "hour", paris))
        .extracting(row -> row.split(",", -1)[1])
        .containsExactly(
            "2023-10-29 02:00:00+02:00", "2023-10-29 02:00:00+01:00", "2023-10-29 23:00:00+01:00");
    assertThat(rows("daily", store, paris))
        .containsExactly(
            REX + ",2023-10-29,3,62.0,60,80,70.0," + 3.0 / (25 * 60) + ",70.0,0.75,rex");
  }

  @Test
  void aDayWhoseMidnightCameTwiceIsOneBucket() throws IOException {
    ok(
        "ingest",
        store,
        file("pet,time,rate\nrex,2023-10-29T00:30Z,60\nrex,2023-10-29T12:00Z,70\n"));
    List<String> azores = List.of("--zone", "Atlantic/Azores", "--from", "2023-10-29 10:00");
    assertThat(rows("rollup", store, "--every", "day", azores))
        .containsExactly(REX + ",2023-10-29 00:00:00+00:00,2,60,70,65.0,65.0,0.5,rex");
    assertThat(rows("daily", store, azores)).singleElement().asString().contains(",2023-10-29,2,");
  }

  @Test
  void aRerunKeepsColumnsThatUsersAddedToItsTable() throws IOException {
    ok("ingest", store, file(READINGS));
    ok("daily", store, "--into", "days");
    ok(
        "sql",
        store,
        "ALTER TABLE days ADD COLUMN note string",
        "INSERT INTO days (pet_chip_id, day, note) VALUES ('" + REX + "', '2024-01-01', 'vet')");
    ok("daily", store, "--into", "days");
    assertThat(rows("sql", store, "SELECT readings, note FROM days ORDER BY day"))
        .containsExactly("4,vet", "1,");
  }

  @Test
  void aRangeOfAlertsCutsNoEpisodeAndItsRerunDropsAFilledGap() throws IOException {
    String series = "time,rate\n2024-01-01 10:00,170\n2024-01-01 10:10,180\n2024-01-01 10:30,60\n";
    ok("ingest", store, file(series), "--pet", REX.toUpperCase(Locale.ROOT));
    assertThat(rows("alerts", store, "--to", "2024-01-01 10:02"))
        .containsExactly(REX + ",2024-01-01 10:00:00,high,2024-01-01 10:10:00,10.0,2,180,160.0");
    assertThat(ok("alerts", store, "--into", "alerts")).contains("Stored 2 rows");
    ok("ingest", store, file("time,rate\n2024-01-01 10:20,70\n"), "--pet", REX);
    ok("alerts", store, "--into", "alerts", "--from", "2024-01-01 10:05");
    assertThat(rows("sql", store, "SELECT kind FROM alerts")).containsExactly("high");
  }

  @Test
  void analysesPassOverRowsThatAreNoReadings() {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.heartrate_v2 TBLPROPERTIES ('cql' = 'id int PRIMARY KEY,"
            + " pet_chip_id text, time timestamp, heart_rate double')",
        "INSERT INTO pets.heartrate_v2 VALUES (1, 'Rex', '2024-01-01', 60), (2, 'Rex', NULL, 70),"
            + " (3, NULL, '2024-01-01', 80), (4, 'Rex', '2024-01-01', double('NaN'))");
    assertThat(rows("rollup", store, "--every", "hour"))
        .containsExactly("Rex,2024-01-01 00:00:00,1,60.0,60.0,60.0,60.0,0.25");
  }

  @Test
  void analysesTakeOtherTypesOfPetAndRate() {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.heartrate_v2 TBLPROPERTIES ('cql' = 'pet_chip_id text, time timestamp,"
            + " heart_rate double, PRIMARY KEY (pet_chip_id, time)')",
        "INSERT INTO pets.heartrate_v2 VALUES ('Rex', '2024-01-01', 61.25), ('Tom', '2024-01-01', 9)");
    ok("daily", store, "--pet", "Rex", "--into", "daily");
    assertThat(rows("sql", store, "-- means\nSELECT pet_chip_id, avg_rate FROM daily"))
        .containsExactly("Rex,61.25");
  }
}
