package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class IngestCommandTest extends WithStore {
  private static final Path EXPORTS =
      Path.of(System.getProperty("colonnade.root"), "jobs/src/test/resources/exports");

  @Test
  void aDryRunSaysWhatItFoundAndWritesNothing() throws IOException {
    Path more = file("pet,time,hr,note\nMia,2024-04-13 08:00,99,\nMia,2024-04-13 08:00,0,off\n");
    assertThat(
            ok(
                "ingest",
                store,
                EXPORTS.resolve("long-format.csv"),
                more,
                "--dry-run",
                "--zone=Europe/Paris"))
        .contains(
            "Read 8 rows, would store 4",
            "2 pets, from 2024-04-13 07:00:00+02:00 to 2024-04-13 08:00:00+02:00",
            "taken as Europe/Paris",
            "rates from 70 to 99",
            "1 zero",
            "3 other measures skipped: \"BodyTemperature\"",
            "2 columns left out: \"unit\", \"note\"");
    assertThat(folder.resolve("a store")).doesNotExist();
    assertThat(failure("ingest", store, EXPORTS.resolve("apple-csv/BodyMass.csv"), "--pet=Rex"))
        .contains("BodyMass", "--rate-type");
  }

  @Test
  void fillsTheOtherColumnsOfItsTableAndKeepsFractions() throws IOException {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.heartrate_v2 TBLPROPERTIES ('cql' = 'pet_chip_id uuid, time timestamp,"
            + " heart_rate double, steps int, temperature double, species text static,"
            + " PRIMARY KEY (pet_chip_id, time)')");
    assertThat(ok("ingest", store, EXPORTS.resolve("wide-measures.csv"))).contains("stored 4");
    String totals =
        "SELECT count(*), sum(steps), sum(heart_rate), max(temperature), min(species) FROM heartrate_v2";
    assertThat(rows("sql", store, totals)).containsExactly("4,57,312.0,38.9,cat");

    Path more = file("pet,time,hr,Steps\nMia,2024-04-13 07:01,9,6\nMia,2024-04-13 07:01,61.4,\n");
    assertThat(ok("ingest", store, more)).contains("stored 1", "to 61.4").doesNotContain("rounded");
    assertThat(
            rows(
                "sql",
                store,
                "SELECT steps, temperature, species FROM heartrate_v2 WHERE heart_rate = 61.4"))
        .containsExactly("6,38.8,cat");
  }

  @Test
  void aBadLineStoresNothingUnlessItIsSetAside() throws IOException {
    Path file = file(READINGS + "rex,soon,70\nrex,2024-01-02 00:10,55.5\nrex,2024-01-03 00:10,\n");
    assertThat(failure("ingest", store, file)).contains("line 7", "\"soon\"");
    assertThat(folder.resolve("a store")).doesNotExist();

    Path rejects = folder.resolve("rejects");
    assertThat(ok("ingest", store, file, "--rejects", rejects))
        .contains(
            "Read 8 rows, stored 5", "skipped 3", "1 empty rate", "1 duplicate", "1 rate rounded");
    assertThat(rows("sql", "SELECT line, text FROM json.`" + rejects + "`"))
        .containsExactly("7,\"rex,soon,70\"");
    assertThat(rows("sql", store, "SELECT * FROM pets.pets")).containsExactly(REX + ",rex");
  }

  @ParameterizedTest
  @CsvSource({"earlier, 00:30", "later, 01:30"})
  void aFlagSettlesARepeatedHourInACompressedFile(String pass, String utc) throws IOException {
    Path file = folder.resolve("night.CSV.BZ2");
    try (OutputStream out = new BZip2CompressorOutputStream(Files.newOutputStream(file))) {
      out.write("pet,time,rate\nrex,2023-10-29 02:30,60\n".getBytes(StandardCharsets.UTF_8));
    }
    ok("ingest", store, file, "--zone", "Europe/Paris", "--repeated-hour", pass);
    assertThat(rows("sql", store, "SELECT time FROM heartrate_v2"))
        .containsExactly("2023-10-29 " + utc + ":00");
  }

  @Test
  void ingestRefusesTablesThatCannotHoldItsRows() throws IOException {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.pets TBLPROPERTIES ('cql' = 'pet_chip_id uuid PRIMARY KEY, name text')",
        "CREATE TABLE pets.by_date TBLPROPERTIES ('cql' = 'pet_chip_id uuid, time date,"
            + " heart_rate int, PRIMARY KEY (pet_chip_id, time)')",
        "CREATE TABLE pets.heartrate_v1 TBLPROPERTIES"
            + " ('cql' = 'pet_chip_id uuid PRIMARY KEY, time timestamp, heart_rate int')");
    assertThat(failure("ingest", store, "--table", "heartrate_v1", file(READINGS)))
        .contains("primary key [pet_chip_id]");
    assertThat(failure("ingest", store, "--table", "by_date", file(READINGS)))
        .contains("time is a date");
    assertThat(failure("ingest", store, file(READINGS))).contains("no column original_id");
    assertThat(rows("sql", store, "SHOW TABLES IN pets")).hasSize(3);
  }

  @Test
  void ingestReadsEditedAndOddlyNamedFiles() throws IOException {
    Path written = folder.resolve("written");
    Sparks.shared().sql("SELECT 'stale'").write().csv(written.toString());
    try (var parts = Files.newDirectoryStream(written, "part-*")) {
      Files.writeString(parts.iterator().next(), READINGS);
    }
    assertThat(ok("ingest", store, written + "/*")).contains("stored 5");
    Path odd = Files.writeString(folder.resolve("rex [2] 10:00.csv"), READINGS);
    assertThat(ok("ingest", store, odd)).contains("stored 5");
  }
}
