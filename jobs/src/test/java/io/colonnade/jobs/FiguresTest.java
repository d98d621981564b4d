package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.jobs.heartrate.PetIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The analyses on readings that would mislead them. Each file is the pet of its name. */
final class FiguresTest {
  private static final Path EXPORTS =
      Path.of(System.getProperty("colonnade.root"), "jobs/src/test/resources/exports");

  @TempDir static Path folder;
  private static List<Object> store;

  @BeforeAll
  static void ingest() throws IOException {
    store = List.of("--store", folder.resolve("store"));
    Path files = Files.createDirectory(folder.resolve("files"));
    for (String pet : List.of("sensor-off", "sentinel-255", "uneven-sampling")) {
      Files.writeString(
          files.resolve(pet), Files.readString(EXPORTS.resolve(pet + ".csv")).replace("Rex", pet));
    }
    Files.writeString(
        files.resolve("midnight"),
        "pet,time,hr\nmidnight,2024-04-12 23:55,120\nmidnight,2024-04-13 00:05,60\n");
    ok("ingest", store, files);
  }

  @Test
  void dailyLeavesOutZerosAndWeighsRatesByTime() {
    assertThat(figures("daily", "--from=2024-04-13", "--valid=0-254", "--rate-zones=100"))
        .containsExactlyInAnyOrder(
            day("85,70.0,70,70,70.0", 85, 70, 113, 0, "sensor-off"),
            day("45,70.0,70,70,70.0", 45, 70, 73, 0, "sentinel-255"),
            day(
                "996,60.0,60,150," + (276 * 60 + 720 * 150) / 996.0,
                336,
                63.75,
                1380,
                60,
                "uneven-sampling"),
            day("1,60.0,60,60,60.0", 1, 75, 15, 5, "midnight"));
  }

  private static String day(
      String samples, int minutes, double mean, double below, double above, String pet) {
    return Stream.of(
            "2024-04-13", samples, minutes / 1440.0, mean, (below + above) / 60, below, above, pet)
        .map(String::valueOf)
        .collect(Collectors.joining(","));
  }

  @Test
  void aSensorThatIsOffIsAGap() {
    assertThat(figures("alerts", "--pet=sensor-off"))
        .containsExactly("2024-04-13 07:19:00,gap,2024-04-13 07:35:00,16.0,0,,,sensor-off");
  }

  @Test
  void aRowNumberDoesNotCutAnEpisode() {
    List<Object> own = List.of("--store", folder.resolve("numbered"));
    ok("ingest", own, EXPORTS.resolve("row-id.csv"), "--pet=Rex");
    assertThat(rows("alerts", own)).singleElement().asString().contains(",high,", ",7.0,8,177,");
  }

  @Test
  void anUnknownPetIsRefusedWithTheNearest() {
    assertThat(failure("daily", store, "--pet=Sensor-of"))
        .contains("no pet 'Sensor-of'", "'sensor-off'");
    assertThat(failure("daily", store, "--valid=250-30")).contains("such as 30-250");
  }

  @Test
  void rollupLeavesOutZerosAndWeighsRatesByTime() {
    assertThat(
            figures(
                "rollup", "--every=day", "--from=2024-04-13", "--valid=0-254", "--rate-zones=100"))
        .extracting(row -> row.substring("2024-04-13 00:00:00,".length()))
        .containsExactlyInAnyOrder(
            "85,70,70,70.0,70.0," + 113 / 60.0 + ",113.0,0.0,sensor-off",
            "45,70,70,70.0,70.0," + 73 / 60.0 + ",73.0,0.0,sentinel-255",
            "996,60,150,"
                + (276 * 60 + 720 * 150) / 996.0
                + ",63.75,24.0,1380.0,60.0,uneven-sampling",
            "1,60,60,60.0,75.0," + 20 / 60.0 + ",15.0,5.0,midnight");
  }

  /** The stored rows are made as the first release made them, with the zeros as readings. */
  @Test
  @Tag("slow")
  void resultsThatCountedZerosTakeARerun() {
    List<Object> own = List.of("--store", folder.resolve("old"));
    ok("ingest", own, EXPORTS.resolve("sensor-off.csv"));
    List<Object> rollup = List.of("rollup", own, "--every=minute", "--into=minutes");
    List<Object> daily = List.of("daily", own, "--into=days");
    List<Object> alerts = List.of("alerts", own, "--into=alerts");
    List.of(rollup, daily, alerts).forEach(Run::ok);
    String rex = "'" + PetIds.uuid("Rex") + "'";
    String countZeros =
        "INSERT INTO days (pet_chip_id, day, readings, min_rate) VALUES ("
            + rex
            + ", '2024-04-13', 100, 0)";
    ok(
        "sql",
        own,
        countZeros,
        "INSERT INTO minutes (pet_chip_id, bucket, readings, min_rate) VALUES ("
            + rex
            + ", '2024-04-13 07:20', 1, 0)",
        "INSERT INTO alerts (pet_chip_id, started, kind, ended, readings, peak_rate) VALUES ("
            + rex
            + ", '2024-04-13 07:20', 'low', '2024-04-13 07:34', 15, 0)");
    assertThat(ok(rollup)).contains("Stored 85 rows", "removed 1");
    assertThat(ok(alerts)).contains("Stored 1 row", "removed 1");
    ok(daily);
    assertThat(rows("sql", own, "SELECT readings, min_rate FROM days")).containsExactly("85,70");

    ok(
        "sql",
        own,
        "DELETE FROM heartrate_v2 WHERE pet_chip_id = " + rex + " AND time = '2024-04-13 07:00'");
    assertThat(failure(daily)).contains("1 day", "--missing");
    ok("sql", own, countZeros);
    assertThat(failure(daily)).contains("1 day", "--missing");
  }

  /** The rows without their pet's UUID. */
  private static List<String> figures(String command, String... options) {
    return rows(command, store, List.of(options)).stream()
        .map(row -> row.substring(row.indexOf(',') + 1))
        .toList();
  }
}
