package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class ExportCommandTest extends WithStore {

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
      assertThat(time.getEncodings()).containsOnly(Encoding.DELTA_BINARY_PACKED, Encoding.RLE);
      assertThat(time.getCodec()).isEqualTo(CompressionCodecName.ZSTD);
    }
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
    ok("export", store, "--table", "t", "--out", out, "--time-column", "a b");
    List<Object> sql = List.of("sql", store, "--conf=spark.sql.caseSensitive=true");
    assertThat(rows(sql, "SELECT * FROM parquet.`" + out + "`"))
        .hasSize(2)
        .hasSameElementsAs(rows(sql, "SELECT *, `a b` FROM t"));
  }

  /** With few rows a day one task writes them, and with many, each core. */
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

  /** The first is read in two passes, and the second is shuffled. */
  @ParameterizedTest
  @ValueSource(ints = {70, 600})
  void aLongSeriesHasOneFileForEachDayAndOneForRowsWithoutATime(int span) {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.t TBLPROPERTIES ('cql' = 'time date, k int, s int static, PRIMARY KEY (k, time)')",
        "INSERT INTO pets.t SELECT date_from_unix_date(int(id div 3 * %d div 10)), int(id %% 3), 1 FROM range(33)"
            .formatted(span),
        "INSERT INTO pets.t (k, s) VALUES (9, 2)");
    Path out = folder.resolve("export");
    assertThat(ok("export", store, "--table", "t", "--out", out)).contains("34 rows in 12 files");
    assertThat(rows("sql", "SELECT * FROM parquet.`" + out + "`"))
        .containsExactlyInAnyOrderElementsOf(rows("sql", store, "SELECT *, time FROM t"));
  }

  @Test
  @Tag("gate")
  void overAMillionRowsAreSortedOnlyOnRequest() {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.t TBLPROPERTIES ('cql' = 'k bigint PRIMARY KEY')",
        "INSERT INTO pets.t SELECT id FROM range(1000001)");
    Path out = folder.resolve("export");
    List<Object> export = List.of("export", store, "--table=t", "--out", out, "--missing=remove");
    List<Object> order =
        List.of(
            "sql",
            "SELECT sum(k), count_if(previous >= k) = 0 FROM (SELECT k, lag(k) OVER (PARTITION BY"
                + " _metadata.file_name ORDER BY _metadata.row_index) previous FROM parquet.`"
                + out
                + "`)");
    ok(export);
    assertThat(rows(order)).containsExactly("500000500000,false");
    ok(export, "--sorted");
    assertThat(rows(order)).containsExactly("500000500000,true");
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
}
