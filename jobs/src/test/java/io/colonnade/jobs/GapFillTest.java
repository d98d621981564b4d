package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class GapFillTest extends WithStore {
  @BeforeEach
  void ingest() throws IOException {
    String readings = "time,rate\n2024-01-01 10:00,60\n2024-01-01 10:12,0\n2024-01-01 10:40,100\n";
    ok("ingest", store, file(readings), "--pet", REX);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "null|,,,|,,,",
        "last|60,60,60.0,60.0|60,60,60.0,60.0",
        "linear|70,70,70.0,70.0|80,80,80.0,80.0"
      })
  void aRangeInsideAGapIsFilledFromBothItsEnds(String fill, String first, String second) {
    List<String> range = List.of("--from=2024-01-01 10:11", "--to=2024-01-01 10:30");
    assertThat(rows("rollup", store, "--every=10m", "--fill", fill, range))
        .containsExactly(
            REX + ",2024-01-01 10:10:00,0," + first + "," + 5 / 60.0 + ",true",
            REX + ",2024-01-01 10:20:00,0," + second + ",0.0,true");
  }

  @Tag("gate")
  @ParameterizedTest
  @ValueSource(strings = {"--into", "--out"})
  void aRerunReplacesFilledRowsButMixesNoWidthsOrFills(String option) throws IOException {
    Object target = option.equals("--into") ? "result" : folder.resolve("result");
    String table = option.equals("--into") ? "result" : "parquet.`" + target + "`";
    String stored = "SELECT avg_rate, filled FROM " + table + " ORDER BY bucket";
    List<Object> rollup = List.of("rollup", store, option, target);
    ok(rollup, "--every=10m", "--fill=linear");
    assertThat(failure(rollup, "--every=10m")).contains("with fill linear");
    assertThat(failure(rollup, "--every=10m", "--fill=last")).contains("with fill linear");
    assertThat(failure(rollup, "--every=5m", "--fill=linear")).contains("by 10 minutes");
    assertThat(failure(rollup, "--every=10m", "--fill=linear", "--gap=1h"))
        .contains("by 10 minutes");

    ok("ingest", store, file("time,rate\n2024-01-01 10:25,50\n"), "--pet", REX);
    List<Object> again = List.of(rollup, "--every=600s", "--fill=linear");
    ok(again, "--from=2024-01-01 10:10");
    List<String> figures =
        List.of("60.0,false", "55.0,true", "50.0,false", "75.0,true", "100.0,false");
    assertThat(rows("sql", store, stored)).isEqualTo(figures);

    // A bucket whose readings are gone must not quietly become a filled one.
    ok(
        "sql",
        store,
        "DELETE FROM heartrate_v2 WHERE pet_chip_id = '" + REX + "' AND time = '2024-01-01 10:25'");
    assertThat(failure(again)).contains("1 bucket", "--missing");
    assertThat(rows("sql", store, stored)).isEqualTo(figures);
    ok(again, "--missing=keep");
    assertThat(rows("sql", store, stored)).contains("50.0,false");
    ok(again, "--missing=remove");
    assertThat(rows("sql", store, stored)).hasSize(5).contains("80.0,true");
  }
}
