package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.jobs.heartrate.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An output knows the table that it came from. */
final class OutputSourceTest extends WithStore {
  /** A store and outputs of {@link #READINGS}, written before outputs recorded their source. */
  private static final Path RELEASED =
      Path.of(System.getProperty("colonnade.root"), "jobs/src/test/resources/outputs-v1");

  @Test
  void releasedOutputsLearnTheirSourceWhichMayMoveButNotBeSwapped() throws IOException {
    FileUtils.copyDirectory(RELEASED.toFile(), folder.toFile());
    Path real = folder.resolve("store");
    ok("ingest", store, file(READINGS));
    List<List<Object>> commands =
        List.of(
            List.of("export", "--out", folder.resolve("export")),
            List.of("rollup", "--every=hour", "--out", folder.resolve("hourly")),
            List.of("daily", "--into=daily", "--to-store", real));
    for (List<Object> command : commands) {
      ok(command, "--store", real, "--from=2024-01-02");
      assertThat(failure(command, store)).contains("another table", "--new-source");
    }
    String totals =
        "SELECT (SELECT count(*) FROM parquet.`%s/export`), (SELECT sum(readings) FROM parquet.`%1$s/hourly`), (SELECT sum(readings) FROM daily)";
    assertThat(rows("sql", "--store", real, totals.formatted(folder))).containsExactly("5,5,5");

    Path moved = Files.move(real, folder.resolve("moved"));
    ok(commands.get(0), "--store", moved);
    ok(commands.get(0), store, "--new-source");
    assertThat(failure(commands.get(0), "--store", moved)).contains("--new-source");
  }

  @Test
  @Tag("slow")
  void aResultTableFollowsANewSourceOnlyWhenTold() throws IOException {
    List<Object> other = List.of("--store", folder.resolve("other"));
    ok("ingest", store, file(READINGS));
    ok("ingest", other, file(READINGS));
    List<Object> daily = List.of("daily", "--into=daily", "--to-store", folder.resolve("results"));
    ok(daily, store);
    assertThat(failure(daily, other)).contains("--new-source");
    ok(daily, other, "--new-source");
    assertThat(failure(daily, store)).contains("--new-source");
  }

  @Test
  void tonightsBackupMayBeElsewhereButMustBeReadByItsTag() throws IOException {
    ok("ingest", store, file(READINGS));
    Path out = folder.resolve("export");
    ok("export", "--snapshot", backup("monday", "a"), "--tag=night", "--out", out);
    Path tuesday = backup("tuesday", "a");
    ok("export", "--snapshot", tuesday, "--tag=night", "--out", out);

    List<Path> before = files(out);
    for (Path untagged : List.of(tuesday, tuesday.resolve("pets/heartrate_v2-" + "a".repeat(32)))) {
      assertThat(failure("export", "--snapshot", untagged, "--out", out, "--missing=remove"))
          .contains("night");
    }
    assertThat(failure("export", "--snapshot", backup("test", "b"), "--tag=night", "--out", out))
        .contains("--new-source");
    assertThat(files(out)).isEqualTo(before);
  }

  /** A data directory that holds nothing but a snapshot of a table whose id repeats a digit. */
  private Path backup(String name, String digit) throws IOException {
    Path files = folder.resolve(name + " files");
    ok("sstables", store, "--out", files);
    Path table = folder.resolve(name + "/pets/heartrate_v2-" + digit.repeat(32));
    Path night = Files.createDirectories(table.resolve("snapshots")).resolve("night");
    Files.move(files.resolve("pets/heartrate_v2"), night);
    Files.writeString(
        night.resolve("schema.cql"),
        "CREATE TABLE pets.heartrate_v2 (%s) WITH ID = %s;"
            .formatted(Readings.CQL, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx".replace("x", digit)));
    return folder.resolve(name);
  }
}
