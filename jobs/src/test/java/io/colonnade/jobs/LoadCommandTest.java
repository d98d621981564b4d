package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class LoadCommandTest extends WithStore {
  private static final String ORDERS = "id int PRIMARY KEY, name text, price decimal, at timestamp";
  private static final String ID = "123e4567-e89b-12d3-a456-426655440b23";

  /** Files are cut into splits of a few lines, so that every case also crosses their edges. */
  private List<Object> load(String cql, List<?> backend) {
    ok(
        "sql",
        backend,
        "CREATE NAMESPACE IF NOT EXISTS loaded",
        "CREATE TABLE loaded.t TBLPROPERTIES ('cql' = '" + cql + "')");
    return List.of(
        "load", backend, "--table", "loaded.t", "--conf", "spark.sql.files.maxPartitionBytes=60");
  }

  private List<String> stored(String columns) {
    return rows("sql", store, "SELECT " + columns + " FROM loaded.t ORDER BY 1");
  }

  @Test
  @SuppressWarnings("StringConcatToTextBlock") // The line ends are what is tested.
  void loadsCsvAndJsonByNameAndTheLastValueWins() throws IOException {
    Path csv =
        file(
            "\uFEFFOrders\r\nAt;Name;ID;Price\r\n01.04.2024 07:00;\" two\r\nlines \";1;1,50\r\n"
                + "13.04.2024 07:00:00.0005; Zo\u00EB ;2;NA\r\n;\"\";3;12345678901234567890.123456789012345678\r\n");
    Path array =
        file(
            "[{\"id\": 4, \"name\": \"early\"}, {\"id\": 4.0, \"name\": 1.10},\n{\"id\": 2, \"price\": 7}]");
    Path lines =
        file(
            "{\"id\": 5, \"at\": \"2024-04-13T07:00Z\", \"name\": null}\n\n{\"price\": 1e2, \"id\": \"5\"}\n");

    assertThat(ok(load(ORDERS, store), "--zone", "Europe/Paris", csv, array, lines))
        .isEqualTo(
            """
            Read 8 rows, stored 5 in loaded.t, skipped 3
              times without an offset taken as Europe/Paris; --zone names another
              1 line above the header skipped
              3 rows with a repeated id merged; the last value in the input is kept
              1 value such as NA or NULL taken as empty
              1 text trimmed of spaces; quotes keep them
              1 time truncated to milliseconds
            """);
    assertThat(stored("id, replace(name, '\\n', '/') || '.' AS n, price, at"))
        .containsExactly(
            "1, two/lines .,1.500000000000000000,2024-04-01 05:00:00",
            "2,Zo\u00EB.,7.000000000000000000,2024-04-13 05:00:00",
            "3,.,12345678901234567890.123456789012345678,",
            "4,1.10.,,",
            "5,,100.000000000000000000,2024-04-13 07:00:00");
  }

  @Test
  void aBadLineStoresNothingUnlessItIsSetAside() throws IOException {
    List<Object> load =
        load("id int PRIMARY KEY, u uuid, d date, n tinyint, tags set<text>", store);
    StringBuilder text = new StringBuilder("id,u,d,n,tags\n");
    IntStream.range(0, 30).forEach(i -> text.append(i).append(",,,,\n"));
    Path csv =
        file(
            text
                + "1.5,,,,\n,,,1,\n40,x,,,\n41,,2024-01-01 10:00,,\n42,,,128,\n43,,,,[null]\n44,,\n45,,,,a\n");
    Path json =
        file(
            "{\"id\": 50, \"id\": 51}\n{\"id\": 52, \"more\": 1}\n{\"id\": 53\n{\"id\": 54, \"tags\": [\"\\ud800\"]}");

    assertThat(failure(load, csv)).contains(csv + ", line 32", "\"1.5\"", "--rejects");
    assertThat(stored("id")).isEmpty();
    Path rejects = folder.resolve("rejects");
    assertThat(ok(load, csv, json, "--rejects", rejects)).contains("stored 30", "12 bad lines");
    assertThat(Sparks.shared().read().json(rejects.toString()).orderBy("line").collectAsList())
        .extracting(row -> row.getAs("line") + " " + row.getAs("reason"))
        .zipSatisfy(
            List.of(
                "1 .*repeats a name.*",
                "2 .*--skip 'more'.*",
                "3 .*not one JSON object",
                "4 .*surrogate.*",
                "32 .*does not fit.*",
                "33 its key column id is null",
                "34 .*not a UUID",
                "35 .*time of day.*",
                "36 .*tinyint",
                "37 .*cannot hold a null",
                "38 it has 3 cells and the header has 5",
                "39 .*not JSON.*"),
            (line, expected) -> assertThat(line).matches(expected));
  }

  @Test
  void joinedFilesWithDifferentHeadersAreRefused() throws IOException {
    List<Object> load = load("id text PRIMARY KEY, name text, town text", store);

    assertThat(failure(load, file("id,name\n1,Ann\nid,name,town\n2,Bob,Oslo\n")))
        .contains("line 3", "3 cells and the header has 2");
    assertThat(failure(load, file("id,name,town\n1,Ann,Rome\nid,town,name\n2,Oslo,Bob\n")))
        .contains("a second header has the columns in another order");
    assertThat(ok(load, file("id,name,town\n1,Ann,Rome\nid,name,town\nname,id,Oslo\n")))
        .contains("1 line equal to the header skipped");
    assertThat(stored("id, name, town")).containsExactly("1,Ann,Rome", "name,id,Oslo");
  }

  @Test
  void rowsAboveAWiderHeaderAreNoTitles() throws IOException {
    Path joined = file("time,rate\n2024-01-01 00:00,60\npet,time,rate\nRex,2024-01-01 00:01,61\n");

    assertThat(failure(List.of("ingest", store, "--pet", "Rex"), joined)).contains("line 3");
  }

  @Test
  void anOffsetMovesNoDate() throws IOException {
    List<Object> load = load("id int PRIMARY KEY, day date", store);

    assertThat(failure(load, file("id,day\n1,2024-04-13T19:00-05:00\n")))
        .contains("line 2", "has a time of day");
    ok(load, file("id,day\n1,2024-04-13T00:00+00:00\n"));
    assertThat(stored("id, day")).containsExactly("1,2024-04-13");
  }

  @Test
  @Tag("gate")
  void everyFlagThatAMessageAdvisesWorks() throws IOException {
    List<Object> load = new ArrayList<>(load(ORDERS, store));
    String text =
        ";No;name;price;at\n0;1;Zo\u00EB;1,234;1/10/2023 02:30\n1;2;;;10/10/2023 02:30\n2;3;;;2023-10-29 02:30\n";
    load.add(Files.write(folder.resolve("a.csv"), text.getBytes(StandardCharsets.ISO_8859_1)));
    load.add("--zone=Europe/Paris");
    for (List<String> advice :
        List.of(
            List.of("--rename", "No=id"),
            List.of("--skip", ""),
            List.of("--encoding", "windows-1252"),
            List.of("--decimal-comma"),
            List.of("--repeated-hour", "later"),
            List.of("--time-format", "dmy"))) {
      assertThat(failure(load)).contains(advice.get(0));
      load.add(advice);
    }
    assertThat(ok(load, "--dry-run")).contains("would store 3");
    assertThat(stored("id")).isEmpty();
    ok(load);
    assertThat(stored("id, name, price, at"))
        .containsExactly(
            "1,Zo\u00EB,1.234000000000000000,2023-10-01 00:30:00",
            "2,,,2023-10-10 00:30:00",
            "3,,,2023-10-29 01:30:00");
  }

  @Test
  @Tag("gate")
  void parquetAndJsonGiveWhatSparkWrote() {
    List<Object> load =
        load(
            "k text, c bigint, f float, b blob, at timestamp, l list<date>, m map<int, decimal>, t tuple<int, boolean>, PRIMARY KEY (k, c)",
            store);
    String query =
        "SELECT 'a/' || id % 2 AS k, id AS c, float(id / 3) AS f, timestamp_millis(id) AS at, array(DATE '2024-04-13') AS l,"
            + " map(int(id), 1.25) AS m, named_struct('0', 1, '1', id = 1) AS t, unhex('CAFE') AS b FROM range(6)";
    Dataset<Row> rows = Sparks.newSession(Map.of("spark.sql.session.timeZone", "UTC")).sql(query);
    rows.where("c < 4").write().partitionBy("k").parquet(folder + "/in/a [1] b");
    rows.where("c >= 4")
        .selectExpr("k", "c", "f", "at", "l", "m", "t", "'0xcafe' b")
        .write()
        .json(folder + "/json");

    assertThat(
            ok(
                load,
                "--conf=spark.sql.files.maxPartitionBytes=1m",
                folder + "/in",
                folder + "/json"))
        .isEqualTo("Read 6 rows, stored 6 in loaded.t, skipped 0\n");
    String columns = "c, k, f, b, at, l, map_keys(m), double(map_values(m)[0]), t";
    assertThat(stored(columns))
        .isEqualTo(rows("sql", store, "SELECT " + columns + " FROM (" + query + ") ORDER BY 1"));
  }

  @Test
  @Tag("gate")
  void aClusterGetsOneValueForEachKeyAndStaticColumn() throws IOException {
    CassandraNode node = CassandraNode.shared();
    List<Object> load =
        load(
            "k uuid, c decimal, s text STATIC, v float, t time, PRIMARY KEY (k, c)",
            List.of("--host", node.host() + ":" + node.port()));
    Path csv =
        file(
            "k,c,s,v,t\n%s,1.5,z,9,7:01\n%s,1.50,y,0.123456789,\n%1$s,2,a,-0.0,\n"
                .formatted(ID, ID.toUpperCase(Locale.ROOT)));

    assertThat(ok(load, csv))
        .contains("stored 2", "1 partition with several values", "1 number rounded");
    assertThat(node.execute("SELECT s, v, t FROM loaded.t").all())
        .extracting(row -> row.getString(0) + " " + row.getFloat(1) + " " + row.getLocalTime(2))
        .containsExactly("a 0.12345679 07:01", "a -0.0 null");
  }
}
