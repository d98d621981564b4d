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
import org.junit.jupiter.api.Test;

final class CommonOptionsTest extends WithStore {

  @Test
  void foldersMayHaveATimeInTheirNames() throws IOException {
    Path night = Files.createDirectory(folder.resolve("2024-01-01T03:00 [full]"));
    Files.writeString(night.resolve("rex 10:00.csv"), READINGS);
    List<Object> dated = List.of("--store", night.resolve("store"));
    assertThat(ok("ingest", dated, night + "/*.csv")).contains("stored 5");
    ok("sstables", dated, "--out", night.resolve("files"));
    List<Object> snapshot = List.of("--snapshot", night.resolve("files"));
    assertThat(ok("export", snapshot, "--out", night.resolve("export"))).contains("5 rows");
    ok("daily", snapshot, "--out", night.resolve("daily"));
    assertThat(ok("daily", snapshot, "--out", night.resolve("daily"), "--from", "2024-01-02"))
        .contains("2 rows");
  }

  @Test
  void aSnapshotIsChosenByItsTagAndMayBeGivenItsDefinition() throws IOException {
    ok("ingest", store, file(READINGS));
    ok("sstables", store, "--out", folder.resolve("files"));
    Path data = folder.resolve("data");
    Path snapshots =
        Files.createDirectories(data.resolve("pets/heartrate_v2-" + "0".repeat(32) + "/snapshots"));
    Path night = Files.move(folder.resolve("files/pets/heartrate_v2"), snapshots.resolve("night"));
    Files.delete(night.resolve("schema.cql"));
    List<Object> daily = List.of("daily", "--snapshot", data, "--cql", Readings.CQL);
    assertThat(failure(daily)).contains("[night]", "--tag");
    assertThat(failure(daily, "--tag", "noon")).contains("no snapshot 'noon'");
    assertThat(rows(daily, "--tag", "night")).hasSize(2);
    assertThat(failure("daily", store, "--tag", "night")).contains("--snapshot");
  }

  @Test
  void settingsComeFromAFileUnlessAnArgumentGivesThem() throws IOException {
    Path file = file("\uFEFFspark.a   p\u00E4 ss=#1 \r\n# spark.a no\r\n\r\nspark.b=file\r\n");
    List<Object> sql = List.of("sql", "--conf-file", file, "--conf", "spark.b=argument");
    assertThat(rows(sql, "SET spark.a")).containsExactly("spark.a,p\u00E4 ss=#1");
    assertThat(rows(sql, "SET spark.b")).containsExactly("spark.b,argument");
    assertThat(failure("sql", "--conf-file", folder.resolve("absent"), "SELECT 1"))
        .contains("--conf-file", "absent");
    assertThat(failure("sql", "--conf-file", file("spark.a\nhunter2\n"), "SELECT 1"))
        .contains("names no Spark setting")
        .doesNotContain("hunter2");
    assertThat(failure("sql", "--conf", "asOf=now", "SELECT 1")).contains("spark.colonnade.asOf");
  }

  @Test
  void aSnapshotIsNeverWrittenTo() throws IOException {
    ok("ingest", store, file(READINGS));
    assertThat(failure("sql", "--snapshot", store.get(1), "DROP TABLE pets.pets"))
        .contains("--store");
    Path empty = Files.createDirectory(folder.resolve("empty"));
    assertThat(failure("sql", "--snapshot", empty, "CREATE NAMESPACE a")).contains("no snapshot");
    assertThat(empty).isEmptyDirectory();
  }

  @Test
  void mistakesGetOneMessage() {
    assertThat(failure("rollup", store, "--every", "hour", "--zoen", "UTC")).contains("--zone");
    assertThat(failure("daily", store, "--zone", "Paris")).contains("Europe/Paris");
    assertThat(failure("daily", store)).contains("no table pets.heartrate_v2");
    assertThat(failure("daily")).contains("--store");
    assertThat(failure("ingest", "--snapshot", folder, "x.csv")).contains("never written");
    assertThat(failure("ingest", store, folder + "/*.csv")).contains("No file");
    assertThat(failure("sql", "SELECT raise_error(string(id)) FROM range(7, 8)"))
        .matches(".* 7( SQLSTATE: P0001)?");
  }
}
