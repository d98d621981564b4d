package io.colonnade.connector;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the pages on the connector, the data model and types to what the connector does. */
class ManualTest {
  private static final Path ROOT = Path.of(System.getProperty("colonnade.root"));
  private static final Path CONNECTOR = ROOT.resolve("docs/connector.md");
  private static final Path TYPES = ROOT.resolve("docs/types.md");
  private static final Path SOURCE =
      ROOT.resolve("connector/src/test/java/io/colonnade/connector/ManualTest.java");

  @TempDir Path temporary;

  @Test
  void theOptionTableIsThatOfTheDeclarations() throws IOException {
    StringBuilder table =
        new StringBuilder("| Option | For | Default | Meaning |\n|---|---|---|---|\n");
    for (Option option : Option.values()) {
      table.append(
          "| `%s` | %s | %s | %s%s |\n"
              .formatted(
                  option.key(),
                  option.scope().name().toLowerCase(Locale.ROOT),
                  option.defaultValue().isEmpty() ? "" : "`" + option.defaultValue() + "`",
                  option.help(),
                  option.alias().isEmpty() ? "" : ". Also `" + option.alias() + "`"));
    }
    Manual.assertSection(CONNECTOR, "options", table);
  }

  @Test
  void theTypeTableIsTheMapping() throws IOException {
    String table = Files.readString(TYPES).split("## Reading", -1)[0];
    List<String> listed = new ArrayList<>();
    for (MatchResult row : find("(?m)^\\| (`.*?`) \\| `(.*?)` \\|", table)) {
      for (MatchResult type : find("`(.*?)`", row.group(1))) {
        listed.add(type.group(1));
        assertThat(SparkTypes.toSpark(CqlParser.parseType(type.group(1))).simpleString())
            .isEqualTo(row.group(2));
      }
    }
    // Of the rest, one is hidden and two are Thrift-era spellings of timestamp and uuid.
    assertThat(ScalarType.values())
        .filteredOn(type -> !listed.contains(type.cql()))
        .containsExactly(ScalarType.EMPTY, ScalarType.LEGACY_DATE, ScalarType.LEXICAL_UUID);
  }

  @Test
  void theExamplesOfTheDataModelRun() throws IOException {
    runSql(ROOT.resolve("docs/data-model.md"));
  }

  @Test
  void theExamplesOfChangesRun() throws IOException {
    runSql(ROOT.resolve("docs/changes.md"));
  }

  @Test
  void theExamplesOfUpdatesRun() throws IOException {
    runSql(ROOT.resolve("docs/updates.md"));
  }

  @Test
  void theExamplesOfTypesRun() throws IOException {
    runSql(TYPES);
  }

  @Test
  void theExamplesOfTheConnectorRun() throws Exception {
    SparkSession spark = runSql(CONNECTOR);
    for (MatchResult example : find("(?s)```java\n(.*?)```", Files.readString(CONNECTOR))) {
      assertThat(Files.readString(SOURCE)).containsIgnoringWhitespaces(example.group(1));
    }
    Dataset<Row> readings = spark.table("wc.pets.rates").drop("note");
    String folder = temporary.resolve("rates").toString();
    String out = temporary.resolve("out").toString();
    String checkpoint = temporary.resolve("checkpoint").toString();

    readings
        .write()
        .format("colonnade")
        .option("cql", "pet text, time timestamp, rate int, PRIMARY KEY (pet, time)")
        .save(folder);
    Dataset<Row> stored = spark.read().format("colonnade").load(folder);
    assertThat(Rows.of(stored)).hasSize(2).isEqualTo(Rows.of(readings));

    readings
        .withColumn("life", lit(86400))
        .write()
        .format("colonnade")
        .option("writetime", "time")
        .option("ttl", "life")
        .mode("overwrite")
        .save(folder);
    assertThat(stored.where("_writetime_rate = unix_micros(time) AND _ttl_rate > 0").count())
        .isEqualTo(2);

    Path input = Files.createDirectory(temporary.resolve("input"));
    Files.writeString(input.resolve("new.csv"), "Tom,2019-03-04T08:00:00Z,140\n");
    Dataset<Row> stream = spark.readStream().schema(readings.schema()).csv(input.toString());
    StreamingQuery query =
        stream
            .writeStream()
            .format("colonnade")
            .option("checkpointLocation", checkpoint)
            .start(folder);
    query.processAllAvailable();
    query.stop();
    assertThat(stored.count()).isEqualTo(3);

    Maintenance.copy(spark, "wc.pets.rates", "wc.archive.rates");
    Maintenance.compact(spark, "wc.pets.rates");
    Maintenance.sstables(spark, "wc.pets.rates", out, "nb");
    readings
        .write()
        .format("colonnade")
        .option(
            "cql",
            "CREATE TABLE pets.loaded (pet text, time timestamp, rate int, PRIMARY KEY (pet, time))")
        .option("sstables", "nb")
        .save(out);
    assertThat(spark.table("wc.archive.rates").count()).isEqualTo(2);
    assertThat(Path.of(out, "pets").toFile().list()).containsExactlyInAnyOrder("rates", "loaded");
  }

  /** A block of text straight after one of SQL is the result of its last statement. */
  private SparkSession runSql(Path page) throws IOException {
    SparkSession spark = Sparks.newSession(Sparks.catalog("wc", temporary.resolve("store")));
    for (MatchResult block :
        find("(?s)```sql\n(.*?);\n```(?:\n```text\n(.*?)```)?", Files.readString(page))) {
      Dataset<Row> result = spark.emptyDataFrame();
      for (String statement : block.group(1).split(";\n", -1)) {
        result = spark.sql(statement);
      }
      if (block.group(2) != null) {
        assertThat(Rows.inOrder(result).stream().map(row -> row.replace("|", " | ").strip()))
            .containsExactlyElementsOf(block.group(2).lines().toList());
      }
    }
    return spark;
  }

  private static List<MatchResult> find(String regex, String text) {
    List<MatchResult> found = Pattern.compile(regex).matcher(text).results().toList();
    assertThat(found).as(regex).isNotEmpty();
    return found;
  }
}
