package io.colonnade.jobs.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.jobs.ingest.formats.ColumnChoice;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.Partitioner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ParsedInputTest {
  private static final String REX = "123e4567-e89b-12d3-a456-426655440b23";
  private static final List<String> TWO_READINGS =
      List.of(REX + " 2016-04-12T19:21:00Z 97", REX + " 2016-04-13T07:00:05Z 114");

  /** Files are cut into splits of a few lines, so that every case also crosses their edges. */
  private final SparkSession spark =
      Sparks.newSession(
          Map.of(
              "spark.sql.files.maxPartitionBytes", "200",
              "spark.sql.datetime.java8API.enabled", "true"));

  @TempDir Path folder;

  @SuppressWarnings("StringConcatToTextBlock") // The line ends are what is tested.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFID;Timestamp;HR [bpm];\r\n REX ;12.04.2016 19:21; 97 ;\r\n;;;\r\n"
            + "rex;13.04.2016 07:00:05;113,5;\r\n",
        "Time and pulse, by pet\n\npet\tdate\ttime\tpulse\nrex\t4/12/2016\t7:21 PM\t97\n"
            + "pet\tdate\ttime\tpulse\nrex\t4/13/2016\t7:00:05 AM\t114",
        "note,\"pet id\",time,rate\r\"a, \"\"b\"\"\nc\",\"rex\",1460488860,\"97\"\r"
            + "5\" collar,rex,1460530805000,\"113,5\"\r",
        "Day,Date,Time,Pet,\"Heart rate\r\n(bpm)\"\r\nTue,2016-04-12,19:21,rex,97\r\n"
            + "Wed,2016-04-13,07:00:05,rex,114\r\n",
        "{\"id\":\"rex\",\"time\":\"2016-04-12T21:21+02:00\",\"hr\":97,\"more\":{\"hr\":1}}\n\n"
            + "{\"hr\":113.5,\"time\":1460530805,\"id\":\"REX\"}\n"
            + "{\"hr\":NaN,\"time\":1460530806,\"id\":\"REX\"}\n"
      })
  void readsFilesAsPeopleHaveThem(String text) throws IOException {
    String withIds = text.replace("rex", REX).replace("REX", REX.toUpperCase(Locale.ROOT));
    try (ParsedInput input = read("UTC", false, withIds)) {
      assertThat(readings(input)).isEqualTo(TWO_READINGS);
      assertThat(input.originalIds()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS"})
  void readsParquet(String timestampType) {
    spark.conf().set("spark.sql.parquet.outputTimestampType", timestampType);
    spark
        .sql(
            "SELECT '"
                + REX
                + "' pet, time, rate FROM VALUES (TIMESTAMP '2016-04-12 19:21:00Z', 97.0),"
                + " (TIMESTAMP '2016-04-13 07:00:05.0004Z', 113.5), (now(), NULL) t(time, rate)")
        .write()
        .parquet(folder.resolve("p").toString());
    try (ParsedInput input =
        ParsedInput.read(spark, List.of(folder + "/*"), settings("Asia/Tokyo", false))) {
      assertThat(readings(input)).isEqualTo(TWO_READINGS);
      assertThat(input.summary()).isEqualTo(new ParsedInput.Summary(3, 1, 0, 0, 0, 0, 1, 1, 0));
    }
  }

  @Test
  void readsParquetWithADateAndATimeOfDayAndNoticesDamage() throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required binary pet (STRING); required int32 date (DATE);"
                + " required int64 time (TIME(MICROS,false)); required int32 rate; }");
    Path file = folder.resolve("0.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file.toUri()))
            .withType(schema)
            .build()) {
      writer.write(
          new SimpleGroup(schema)
              .append("pet", REX)
              .append("date", (int) LocalDate.of(2016, 4, 12).toEpochDay())
              .append("time", LocalTime.of(0, 30).toNanoOfDay() / 1000)
              .append("rate", 97));
    }
    Files.deleteIfExists(folder.resolve(".0.parquet.crc"));
    try (ParsedInput input = read("Europe/Paris", false)) {
      assertThat(readings(input)).containsExactly(REX + " 2016-04-11T22:30:00Z 97");
    }

    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf(REX)] ^= 1;
    Files.write(file, bytes);
    assertThatThrownBy(() -> read("UTC", true)).hasMessageContainingAll("0.parquet", "checksum");
  }

  @Test
  void keepsTheLastOfDuplicatesAcrossSplitsAndFiles() throws IOException {
    SplittableRandom random = new SplittableRandom(3);
    Map<Instant, Integer> expected = new TreeMap<>();
    String[] files = new String[2];
    for (int file = 0; file < files.length; file++) {
      StringBuilder text = new StringBuilder("id,time,hr\n");
      for (int line = 0; line < 100; line++) {
        Instant time = Instant.ofEpochSecond(1_460_000_000 + 600L * random.nextInt(90));
        int rate = random.nextInt(200);
        expected.put(time, rate);
        text.append(REX + "," + time + "," + rate + "\n");
      }
      files[file] = text.toString();
    }
    try (ParsedInput input = read("UTC", false, files)) {
      assertThat(readings(input))
          .isEqualTo(
              expected.entrySet().stream()
                  .map(e -> REX + " " + e.getKey() + " " + e.getValue())
                  .toList());
      assertThat(input.summary().duplicates()).isEqualTo(200 - expected.size());
    }
  }

  @Test
  void sharesOneLargePetAndManySmallOnesAmongTasksInRingOrder() {
    spark.conf().unset("spark.sql.files.maxPartitionBytes");
    Dataset<Row> rows =
        spark
            .range(0, 300_000, 1, 3)
            .selectExpr(
                "if(id % 30 = 0, uuid(), '" + REX + "') AS pet_chip_id",
                "timestamp_seconds(1460000000 + id) AS time",
                "int(id % 200) AS heart_rate");
    String path = folder.resolve("p").toString();
    rows.write().parquet(path);
    Dataset<Row> expected = spark.read().parquet(path);
    try (ParsedInput input = ParsedInput.read(spark, List.of(path), settings("UTC", false))) {
      List<List<Row>> tasks = input.readings().javaRDD().glom().collect();

      assertThat(tasks)
          .hasSize(2)
          .allSatisfy(task -> assertThat(task.size()).isGreaterThan(60_000));
      assertThat(Set.copyOf(tasks.stream().flatMap(List::stream).toList()))
          .isEqualTo(Set.copyOf(expected.collectAsList()));
      assertThat(tasks.stream().flatMap(List::stream).map(row -> token(row.getString(0))))
          .hasSize(300_000)
          .isSorted();
    }
  }

  private static long token(String uuid) {
    byte[] key = HexFormat.of().parseHex(uuid.replace("-", ""));
    return Partitioner.MURMUR3.token(key, 0, key.length);
  }

  @Test
  void settlesTheOrderOfDatesFromTheLastLine() throws IOException {
    String doubtful = "id,time,hr\n" + "7,1/4/2016 10:00,60\n".repeat(50);
    try (ParsedInput input = read("UTC", false, doubtful + "7,13/4/2016 10:00,61\n")) {
      assertThat(readings(input).get(0)).endsWith("2016-04-01T10:00:00Z 60");
    }
    assertRefused(doubtful, "cannot be told apart", "--time-format mdy");
    assertRefused(doubtful + "7,13/4/2016 10:00,61\n7,4/13/2016 10:00,61\n", "both orders");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tellsARepeatedHourByTheOrderOfLines(boolean newestFirst) throws IOException {
    ZoneId paris = ZoneId.of("Europe/Paris");
    List<String> lines = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      Instant time = Instant.parse("2023-10-28T23:00:00Z").plusSeconds(900L * i);
      lines.add(REX + "," + time.atZone(paris).toLocalDateTime() + "," + (60 + i));
      expected.add(REX + " " + time + " " + (60 + i));
    }
    if (newestFirst) {
      Collections.reverse(lines);
    }
    try (ParsedInput input =
        read("Europe/Paris", false, "id,time,hr\n" + String.join("\n", lines))) {
      assertThat(readings(input)).isEqualTo(expected);
      assertThat(input.summary().repeatedTimes()).isEqualTo(8);
    }
  }

  @Test
  void refusesWithTheLineAndTheRemedy() {
    String good = "id,time,hr\n" + "7,2023-10-28 10:00,60\n".repeat(30);
    assertRefused(good + "7,2023-10-28 10:01,fast\n", "0.csv, line 32", "\"fast\"", "--rejects");
    assertRefused(good + "7,2023-10-28 10:01,60,5\n", "line 32", "4 cells");
    assertRefused(good + "2.02248E+09,2023-10-28 10:01,60\n", "line 32", "spreadsheet");
    assertRefused(
        good + "7,2023-10-29 02:30,60\n7,2023-10-29 02:30,61", "line 32", "--repeated-hour");
    assertRefused("id,time,steps\n7,2023-10-28 10:00,60\n", "no rate column", "--rate-column");
    assertRefused("time,hr\n2023-10-28 10:00,60\n", "no pet column", "--pet");
    assertRefused("id,time,hr,pulse\n", "more than one rate column");
    assertRefused("x".repeat(2 << 20), "1 MiB");
    assertRefused("", "is empty");
    assertThatThrownBy(() -> read("UTC", true, good + "id,time,spo2\n7,2023-10-28 10:01,98\n"))
        .hasRootCauseInstanceOf(IOException.class)
        .hasMessageContaining("\"id,time,spo2\" follows");
    assertRefused(good + "NULL,2023-10-28 10:01,60\n", "line 32", "no pet id");
    assertRefused(good + "NA,2023-10-28 10:01,60\n", "line 32", "no pet id");
    assertRefused("[\n  {\n    \"id\": 7\n  }\n]", "is not JSON Lines");
  }

  @Test
  void spellingsThatComeFromSavingAFileAreOnePet() throws IOException {
    String text = "id,time,hr\n";
    for (String id : List.of("7", "7.0", "Zo\u00EB", "Zoe\u0308", "Rex", "rex")) {
      text += id + ",2023-10-28 10:00,60\n";
    }
    try (ParsedInput input = read("UTC", false, text)) {
      assertThat(readings(input)).hasSize(4);
      assertThat(input.originalIds().orElseThrow().select("pet_chip_id").distinct().count())
          .isEqualTo(4);
      assertThat(input.similarIds()).contains(List.of("Rex", "rex"));
    }
  }

  @Test
  void aBrokenQuoteCostsOnlyItsOwnLine() throws IOException {
    String line = "7,2023-10-28 10:%02d,60,%s\n";
    StringBuilder text = new StringBuilder("id,time,hr,note\n");
    for (int minute = 0; minute < 30; minute++) {
      text.append(line.formatted(minute, minute % 10 == 5 ? "\"open" : "fine"));
    }
    try (ParsedInput input = read("UTC", true, text.toString())) {
      assertThat(readings(input)).hasSize(27);
      assertThat(input.rejects().collectAsList())
          .extracting(row -> row.getLong(1) + " " + row.getString(3))
          .containsExactly(
              "7 7,2023-10-28 10:05,60,\"open",
              "17 7,2023-10-28 10:15,60,\"open",
              "27 7,2023-10-28 10:25,60,\"open");
    }
  }

  private void assertRefused(String text, String... message) {
    assertThatThrownBy(() -> read("Europe/Paris", false, text))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContainingAll(message);
  }

  private ParsedInput read(String zone, boolean keepRejects, String... files) throws IOException {
    for (int i = 0; i < files.length; i++) {
      Files.writeString(folder.resolve(i + ".csv"), files[i]);
    }
    return ParsedInput.read(spark, List.of(folder.toString()), settings(zone, keepRejects));
  }

  private static IngestSettings settings(String zone, boolean keepRejects) {
    return new IngestSettings(
        new ColumnChoice(null, null, null, null, null, List.of(), List.of()),
        null,
        ZoneId.of(zone),
        null,
        null,
        false,
        keepRejects);
  }

  private static List<String> readings(ParsedInput input) {
    return input.readings().collectAsList().stream()
        .map(row -> row.mkString(" "))
        .sorted()
        .toList();
  }
}
