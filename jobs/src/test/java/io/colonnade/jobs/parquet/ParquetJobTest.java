package io.colonnade.jobs.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The oracle is Spark's own Parquet writer, on the same rows. */
final class ParquetJobTest {
  private final SparkSession spark = EveryType.session();
  @TempDir Path folder;

  @Test
  void rowsAndBatchesOfEveryTypeGiveSparksValuesAndStatistics() throws IOException {
    compareWithSpark(300);
  }

  @Test
  @Tag("gate")
  void soDoSeveralPagesWhichAFilterCanSkip() throws IOException {
    compareWithSpark(45_000);
    String filter = "id IN (0, 19999, 20000, 20480, 44999) OR runs = 'key é6' OR early = 'early'";
    for (String vectorized : List.of("true", "false")) {
      spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
      assertThat(text(read("batches").where(filter)))
          .hasSize(3009)
          .isEqualTo(text(read("spark").where(filter)));
    }
  }

  private void compareWithSpark(int count) throws IOException {
    Dataset<Row> rows = EveryType.rows(spark, count);
    rows.write().parquet(folder.resolve("spark").toString());
    assertThat(PlanBatches.of(read("spark").queryExecution().executedPlan())).isNotNull();
    assertThat(EveryType.write(rows, null, folder.resolve("rows"))).isEqualTo(count);
    assertThat(EveryType.write(read("spark"), null, folder.resolve("batches"))).isEqualTo(count);
    List<String> expected = text(read("spark"));
    for (String ours : List.of("rows", "batches")) {
      assertThat(read(ours).schema()).isEqualTo(read("spark").schema());
      assertThat(text(read(ours))).hasSize(count).isEqualTo(expected);
      assertThat(statistics(ours)).containsExactlyElementsOf(statistics("spark"));
    }
  }

  @Test
  @Tag("gate")
  void aFullDictionaryAndAFullRowGroupLoseNothing() throws IOException {
    Dataset<Row> rows =
        spark.range(0, 1_200_000, 1, 1).selectExpr("id", "lpad(string(id div 4), 40, '.') AS key");
    EveryType.write(rows, null, folder.resolve("ours"));
    List<BlockMetaData> groups = rowGroups("ours");
    assertThat(groups).hasSize(2);
    assertThat(groups.get(0).getColumns().get(1).getEncodingStats().getDataEncodings()).hasSize(2);
    String totals = "struct(count(*), sum(hash(id, key)))";
    assertThat(read("ours").selectExpr(totals).first()).isEqualTo(rows.selectExpr(totals).first());
  }

  /** These clocks went back from 00:01 to 23:01, so that a day came, went and came again. */
  @Test
  void aRowsFolderIsSparksDayOfIt() throws IOException {
    ZoneId zone = ZoneId.of("America/St_Johns");
    spark.conf().set("spark.sql.session.timeZone", zone.getId());
    Dataset<Row> rows =
        spark
            .range(0, 600, 1, 1)
            .selectExpr(
                "CASE id WHEN 0 THEN NULL WHEN 1 THEN TIMESTAMP '-0001-12-31 23:59:59.9'"
                    + " WHEN 2 THEN TIMESTAMP '+10000-01-01'"
                    + " ELSE timestamp_seconds(1162085400 + id * 7 % 600 * 15) END AS time")
            .selectExpr("string(to_date(time)) AS expected", "time");
    EveryType.write(rows, new DayFolders("day", "time", zone, false, false), folder);
    spark.conf().set("spark.sql.sources.partitionColumnTypeInference.enabled", false);
    assertThat(text(read("").selectExpr("day", "expected <=> day").distinct()))
        .containsExactlyInAnyOrder(
            "{null, true}",
            "{-0001-12-31, true}",
            "{+10000-01-01, true}",
            "{2006-10-28, true}",
            "{2006-10-29, true}");
    assertThat(read("").columns()).containsExactly("expected", "day");
  }

  @Test
  void onlyTheFilesOfAcceptedAttemptsCount() throws IOException {
    // The first two days' files are complete when the task fails.
    Dataset<Row> rows = spark.range(0, 4, 1, 1).selectExpr("id", "date_from_unix_date(id) AS d");
    DayFolders days = new DayFolders("day", "d", ZoneId.of("UTC"), true, true);
    assertThatThrownBy(
            () -> EveryType.write(rows.where("assert_true(id < 3) IS NULL"), days, folder))
        .hasMessageContaining("is not true");
    assertThat(parquetFiles("_attempts")).hasSize(2);
    assertThat(EveryType.write(rows, days, folder)).isEqualTo(4);
    assertThat(read("").count()).isEqualTo(4);
  }

  @Test
  void noRowsGiveAFileWithTheColumns() throws IOException {
    assertThat(EveryType.write(spark.range(0).toDF(), null, folder)).isZero();
    assertThat(read("").columns()).containsExactly("id");
  }

  private Dataset<Row> read(String name) {
    return spark.read().parquet(folder.resolve(name).toString());
  }

  private static List<String> text(Dataset<Row> rows) {
    return rows.selectExpr("string(struct(*))").as(Encoders.STRING()).collectAsList();
  }

  private List<String> statistics(String name) throws IOException {
    return rowGroups(name).get(0).getColumns().stream()
        .map(chunk -> chunk.getPath() + " " + chunk.getValueCount() + " " + chunk.getStatistics())
        .toList();
  }

  private List<BlockMetaData> rowGroups(String name) throws IOException {
    var file = new org.apache.hadoop.fs.Path(parquetFiles(name).get(0).toUri());
    try (var reader = ParquetFileReader.open(HadoopInputFile.fromPath(file, new Configuration()))) {
      return reader.getRowGroups();
    }
  }

  private List<Path> parquetFiles(String name) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(name))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }
}
