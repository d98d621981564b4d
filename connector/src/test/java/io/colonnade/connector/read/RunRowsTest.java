package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.plan;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that are built a run at a time equal those of Spark's own conversion, byte for byte. */
class RunRowsTest {
  private static final String ROWS =
      """
      SELECT string(id %% 7), int(id div 7), nullif(repeat('s', int(id %% 7)), ''), %s
      FROM (SELECT id, if(id %% 5 = 0, null, id * 31 - 9000) n FROM range(6000))
      """
          .formatted(
              "n, int(n), smallint(n % 999), tinyint(n % 99), n / 8, float(n / 8), n % 2 = 0,"
                  + " date_from_unix_date(int(n)), timestamp_seconds(n), string(n)");

  @BeforeAll
  static void createTable() {
    PetStore.create(
        PetStore.open(false, Map.of()),
        "widths",
        "k text, c int, s text static, l bigint, i int, h smallint, b tinyint, d double, f float,"
            + " z boolean, day date, at timestamp, t text, PRIMARY KEY (k, c)",
        ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k, c, s, l, i, h, b, d, f, z, day, at",
        "k, c, t",
        "k, s",
        "c, l",
        "k, c, s, l, i, h, b, d, f, z, day, at, t"
      })
  void aScanGivesTheSameBytes(String columns) {
    String query = "SELECT " + columns + " FROM widths";
    SparkPlan ours = PetStore.open(true, Map.of()).sql(query).queryExecution().executedPlan();
    assertThat(ours.nodeName()).isEqualTo("RunRows");

    InternalRow[] expected =
        new ColumnarToRowExec((SparkPlan) ours.productElement(0)).executeCollect();
    assertThat(expected).hasSize(6000);
    assertThat(Arrays.mismatch(ours.executeCollect(), expected)).isEqualTo(-1);
  }

  @Test
  void generatedCodeStillReadsTheBatches() {
    assertThat(plan(PetStore.open(true, Map.of()).sql("SELECT l + 1 FROM widths")))
        .doesNotContain("RunRows");
  }
}
