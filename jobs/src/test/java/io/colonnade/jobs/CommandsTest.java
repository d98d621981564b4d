package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class CommandsTest extends WithStore {
  @Test
  void demoRunsEveryStep() {
    assertThat(ok("demo", "--dir", folder))
        .contains("skipped 0", "2019-03-04 07:01:30", "access: slice", "pets.hourly", "Exported");
  }

  @Test
  void generateDependsOnItsSeedAlone() {
    List<String> digests =
        List.of("a 1", "b 1", "c 2").stream()
            .map(
                run -> {
                  String table = run.substring(0, 1);
                  ok(
                      "generate",
                      store,
                      "--table",
                      table,
                      "--pets=2",
                      "--days=1",
                      "--interval=10m",
                      "--seed",
                      run.substring(2));
                  return rows("sql", store, "SELECT sum(hash(*)) FROM pets." + table).get(0);
                })
            .toList();
    assertThat(digests.get(0)).isEqualTo(digests.get(1)).isNotEqualTo(digests.get(2));
  }

  @Test
  void simulatedReadingsDoNotSlipInAmongRealOnes() throws IOException {
    ok("ingest", store, file(READINGS));
    assertThat(failure("generate", store)).contains("not simulated", "--table");
    assertThat(failure("demo", store, "--dir", folder)).contains("not simulated");
    assertThat(rows("sql", store, "SELECT count(*) FROM heartrate_v2")).containsExactly("5");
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
    assertThat(rows("rollup", store, "--every", "hour", paris)).hasSize(3);
    assertThat(rows("daily", store, paris))
        .containsExactly(REX + ",2023-10-29,3,62.0,60,80,70.0," + 3.0 / (25 * 60) + ",rex");
  }

  @Test
  void aDayWhoseMidnightCameTwiceIsOneBucket() throws IOException {
    ok(
        "ingest",
        store,
        file("pet,time,rate\nrex,2023-10-29T00:30Z,60\nrex,2023-10-29T12:00Z,70\n"));
    List<String> azores = List.of("--zone", "Atlantic/Azores", "--from", "2023-10-29 10:00");
    assertThat(rows("rollup", store, "--every", "day", azores))
        .containsExactly(REX + ",2023-10-29 00:00:00,2,60,70,65.0,rex");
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
  void exportingADayAgainReplacesOnlyThatDay() throws IOException {
    ok("ingest", store, file(READINGS));
    Path out = folder.resolve("export");
    assertThat(ok("export", store, "--out", out)).contains("5 rows in 2 files");
    ok("ingest", store, file("pet,time,rate\nrex,2024-01-01 09:00,1\nrex,2024-01-02 00:00,2\n"));
    ok("export", store, "--out", out, "--day", "2024-01-02");
    String totals = "SELECT day, sum(heart_rate) FROM parquet.`" + out + "` GROUP BY 1 ORDER BY 1";
    assertThat(rows("sql", store, totals)).containsExactly("2024-01-01,330", "2024-01-02,52");

    ok(
        "sql",
        store,
        "DELETE FROM pets.heartrate_v2 WHERE pet_chip_id = '" + REX + "' AND time >= '2024-01-02'");
    assertThat(ok("export", store, "--out", out, "--day", "2024-01-02", "--missing=remove"))
        .contains("0 rows");
    assertThat(rows("sql", store, totals)).containsExactly("2024-01-01,330");
  }

  @Test
  void exportedTimesAreDeltaEncodedInstants() throws IOException {
    ok("ingest", store, file(READINGS));
    Path out = folder.resolve("export");
    ok("export", store, "--out", out, "--zone", "America/New_York");
    try (var files = Files.newDirectoryStream(out.resolve("day=2024-01-01"), "*.parquet");
        ParquetFileReader footer =
            ParquetFileReader.open(
                HadoopInputFile.fromPath(
                    new org.apache.hadoop.fs.Path(files.iterator().next().toUri()),
                    new Configuration()))) {
      assertThat(footer.getRecordCount()).isEqualTo(5);
      ColumnChunkMetaData time = footer.getRowGroups().get(0).getColumns().get(1);
      assertThat(time.getPrimitiveType().toString()).endsWith("time (TIMESTAMP(MICROS,true))");
      assertThat(time.getEncodings()).containsExactly(Encoding.DELTA_BINARY_PACKED);
      assertThat(time.getCodec()).isEqualTo(CompressionCodecName.ZSTD);
    }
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
  void exportsAnyTableSortedByKey() {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE app",
        "CREATE TABLE app.t TBLPROPERTIES ('cql' = '\"a.b\" text, n int, tags set<text>, PRIMARY KEY (\"a.b\", n)')",
        "INSERT INTO app.t SELECT chr(97 + id % 3), int(id), array('x') FROM range(6)");
    Path out = folder.resolve("export");
    ok("export", store, "--table", "app.t", "--out", out);
    assertThat(rows("sql", "SELECT * FROM parquet.`" + out + "`"))
        .containsExactly("a,0,[x]", "a,3,[x]", "b,1,[x]", "b,4,[x]", "c,2,[x]", "c,5,[x]");
  }

  @Test
  void exportsEveryKindOfColumnUnderAnyName() {
    ok(
        "sql",
        store,
        "--conf=spark.sql.caseSensitive=true",
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.t TBLPROPERTIES ('cql' = 'k frozen<map<int, int>> PRIMARY KEY,"
            + " \"a b\" date, \"A b\" duration, \"x=(y);\" tuple<int, text>, v vector<float, 2>,"
            + " n decimal, b blob')",
        "INSERT INTO pets.t VALUES (map(1, 2), '2024-01-01', '1h', (1, 'a'), array(1, 2), 1.5, X'0A'),"
            + " (map(3, 4), NULL, NULL, NULL, NULL, NULL, NULL)");
    Path out = folder.resolve("export");
    ok("export", store, "--table", "t", "--out", out);
    List<Object> sql = List.of("sql", store, "--conf=spark.sql.caseSensitive=true");
    assertThat(rows(sql, "SELECT * FROM parquet.`" + out + "`"))
        .hasSize(2)
        .hasSameElementsAs(rows(sql, "SELECT *, `a b` FROM t"));
  }

  /** With few rows a day they are shuffled by day, and with many they are not. */
  @ParameterizedTest
  @CsvSource({"6000, 3", "330000, 6"})
  void exportedFilesAreSortedByKeyAndKeepEveryValue(int count, int files) {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.t TBLPROPERTIES ('cql' = 'CREATE TABLE t (url text, time timestamp,"
            + " day int, PRIMARY KEY (url, time)) WITH CLUSTERING ORDER BY (time DESC)')",
        "INSERT INTO pets.t SELECT string(id % 50), timestamp_seconds(id * 259200 div "
            + count
            + "), int(id) FROM range("
            + count
            + ")");
    Path out = folder.resolve("export");
    assertThat(ok("export", store, "--table", "t", "--out", out)).contains(files + " files");
    String exported = "parquet.`" + out + "`";
    String totals = "SELECT count(*), sum(hash(url, time, day)) FROM ";
    assertThat(rows("sql", totals + exported)).isEqualTo(rows("sql", store, totals + "pets.t"));
    assertThat(
            rows(
                "sql",
                "SELECT count_if(previous >= (url, time)), count_if(export_day != date(time)) FROM"
                    + " (SELECT *, lag((url, time)) OVER (PARTITION BY _metadata.file_path ORDER BY"
                    + " _metadata.row_index) previous FROM "
                    + exported
                    + ")"))
        .containsExactly("0,0");
  }

  @Test
  void aDamagedFileIsOneMessageAndLeavesTheLastExport() throws IOException {
    ok("ingest", store, file(READINGS));
    Path files = folder.resolve("files");
    Path out = folder.resolve("export");
    ok("sstables", store, "--out", files);
    List<Object> snapshot = List.of("--snapshot", files.resolve("pets/heartrate_v2"));
    ok("export", snapshot, "--out", out);
    try (var data = Files.newDirectoryStream(files.resolve("pets/heartrate_v2"), "*Data.db")) {
      Path file = data.iterator().next();
      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2] ^= 1;
      Files.write(file, bytes);
    }
    assertThat(failure("export", snapshot, "--out", out))
        .contains("Data.db")
        .doesNotContain("Exception");
    assertThat(rows("sql", "SELECT count(*) FROM parquet.`" + out + "`")).containsExactly("5");
  }

  @Test
  void csvOutputKeepsTextAsItIs() {
    assertThat(ok("sql", "--format", "csv", "SELECT 'a,\"b\"' x, '' x, NULL `y,z`, X'0AFF' b"))
        .isEqualTo("x,x,\"y,z\",b\n\"a,\"\"b\"\"\",\"\",,0x0aff\n");
  }

  @Test
  void csvOutputHoldsNoFormulaUnlessAsked() {
    String query = "SELECT '=1+1' a, ' @b' b, '-2+3' c, -2.5 d, '-7' e, 'x;=1' f, '${g}' `+g`";
    assertThat(ok("sql", "--format", "csv", query))
        .isEqualTo("a,b,c,d,e,f,'+g\n'=1+1,' @b,'-2+3,-2.5,-7,\"x;=1\",${g}\n");
    assertThat(ok("sql", "--format", "raw-csv", query)).contains("\n=1+1, @b,-2+3,");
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
        .containsExactly("Rex,2024-01-01 00:00:00,1,60.0,60.0,60.0");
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
  void compactFreesWhatItReplacedOnlyWhenAsked() throws IOException {
    ok("ingest", store, file(READINGS));
    ok("ingest", store, file(READINGS));
    String before = "SELECT count(*) FROM pets.heartrate_v2 VERSION AS OF 2";
    assertThat(ok("compact", store)).contains("Compacted 5 rows");
    assertThat(rows("sql", store, before)).containsExactly("5");
    ok("compact", store, "--keep", "0s");
    assertThat(failure("sql", store, before)).containsIgnoringCase("version 2");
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
