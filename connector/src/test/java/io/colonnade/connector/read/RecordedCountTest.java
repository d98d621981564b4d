package io.colonnade.connector.read;

import static io.colonnade.connector.read.PetStore.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store's manifest answers {@code count(*)} only where it proves the number. */
class RecordedCountTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          later    | INSERT INTO later SELECT id % 3, id + 100, 1 FROM range(6) | 36 | false
          again    | INSERT INTO again SELECT id % 3, id + 27, 1 FROM range(6)  | 33 | true
          erased   | DELETE FROM erased WHERE k = 0 AND c > 20                  | 27 | true
          nulled   | INSERT INTO nulled VALUES (0, 100, null)                   | 31 | true
          narrowed | ALTER TABLE narrowed DROP COLUMN v                         | 30 | true
          """)
  void afterAChange(String table, String change, long rows, boolean reads) {
    SparkSession spark = PetStore.open(false, Map.of());
    String first = "SELECT id % 3, id, 1 FROM range(30)";
    PetStore.create(spark, table, "k bigint, c bigint, v int, PRIMARY KEY (k, c)", first);
    spark.sql(change);

    String count = "SELECT count(*) FROM " + table;
    assertThat(spark.sql(count).first().getLong(0)).isEqualTo(rows);
    assertThat(PetStore.metric(spark.sql(count), table, "bytesRead") > 0).isEqualTo(reads);
    assertThat(spark.sql(count + " WHERE c < 10").first().getLong(0)).isEqualTo(10);
  }
}
