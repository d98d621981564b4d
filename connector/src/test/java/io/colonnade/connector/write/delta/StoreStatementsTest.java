package io.colonnade.connector.write.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.store.StoreTable;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreStatementsTest extends StatementSemantics {
  @TempDir Path folder;

  @Override
  Map<String, String> backend() {
    return Map.of("path", folder.resolve("store").toString());
  }

  @Test
  void aStatementIsOneCommitOfWhatChangedOrNone() {
    create(STATICS);
    sql("INSERT INTO %s SELECT id DIV 2, id, NULL, id FROM range(6)");
    long inserted = sql("SELECT max(timestamp) FROM %s.raw").first().getLong(0);
    spark.table(table).cache().count();

    sql("UPDATE %s SET v = 3 WHERE k = 1");
    sql("UPDATE %s SET v = 3 WHERE k = 1");
    sql("DELETE FROM %s WHERE k = 0 AND c >= 0");
    sql(
        "MERGE INTO %s USING (SELECT * FROM range(5, 7)) ON c = id WHEN MATCHED THEN DELETE"
            + " WHEN NOT MATCHED THEN INSERT (k, c) VALUES (3, id)");
    refused("UPDATE %s SET v = if(c = 6, int(raise_error('Simulated')), 0)", "Simulated");

    assertThat(rows()).containsExactly("1|2|null|3", "1|3|null|3", "2|4|null|4", "3|6|null|null");
    assertThat(rows("SELECT version, operation FROM %s.history WHERE version > 2"))
        .containsExactly("3|update", "4|delete", "5|merge");
    assertThat(rows("SELECT k, c, kind FROM %s.raw WHERE timestamp > " + inserted))
        .containsExactly(
            "0|null|range_tombstone", "1|2|cell", "2|5|row_tombstone", "3|6|row_marker");
    spark.catalog().clearCache();
  }

  @Tag("gate")
  @Test
  void aStatementMayReadItsOwnTableAndItsMetadata() {
    create(STATICS);
    sql("INSERT INTO %s SELECT 1, id, 9, id FROM range(3)");

    sql(
        "WITH next AS (SELECT k, c + 1 c, v FROM %s) MERGE INTO %s t USING next n"
            + " ON t.k = n.k AND t.c = n.c WHEN MATCHED THEN UPDATE SET v = n.v"
            + " WHEN NOT MATCHED THEN INSERT (k, c, v) VALUES (n.k, n.c, n.v)");
    sql("WITH low AS (SELECT min(c) FROM %s) DELETE FROM %s WHERE c IN (TABLE low) AND _token < 0");
    sql("UPDATE %s SET v = 7 WHERE c = 2 AND _writetime_v > 0");
    assertThatThrownBy(() -> rows("SELECT " + StoredRow.NAME + " FROM %s"))
        .hasMessageContaining("cannot be selected");
    sql("INSERT INTO %s SELECT * FROM (SELECT 1 k, 4 c, NULL, 4) n ANTI JOIN %s USING (k, c)");

    assertThat(rows()).containsExactly("1|1|null|0", "1|2|null|7", "1|3|null|2", "1|4|null|4");
  }

  /** A view has the very columns that an INSERT into it writes, as the target of a MERGE does. */
  @Tag("gate")
  @Test
  void anInsertOfAnAntiJoinWithItsOwnViewIsNotTakenForAMerge() {
    create("k int PRIMARY KEY, v int");
    sql("INSERT INTO %s VALUES (0, 0)");
    spark
        .read()
        .format("colonnade")
        .options(backend())
        .option("keyspace", "edits")
        .option("table", name)
        .load()
        .createOrReplaceTempView("known");

    sql(
        "INSERT INTO known SELECT k, 7 v FROM (SELECT k FROM VALUES 0, 1 n(k) ANTI JOIN known USING (k))");
    sql(
        "INSERT INTO known SELECT * FROM VALUES (1, 8), (2, 8) n(k, other) ANTI JOIN known USING (k)");
    sql(
        "WITH n AS (SELECT * FROM range(2, 5)) MERGE INTO %s USING n ON k = id"
            + " WHEN NOT MATCHED AND id = 3 THEN INSERT (k, v) VALUES (id, 9)"
            + " WHEN NOT MATCHED THEN INSERT (k) VALUES (id)");

    assertThat(rows()).containsExactly("0|0", "1|7", "2|8", "3|9", "4|null");
    assertThat(rows("SELECT operation FROM %s.history WHERE version > 2"))
        .containsExactly("append", "append", "merge");
  }

  /** The one task sorts several runs, and the partitions are large enough for a row index. */
  @Tag("gate")
  @Test
  void aMillionListedKeysAreDeleted() {
    create("k int, c int, d int, PRIMARY KEY (k, c, d)");
    sql("INSERT INTO %s SELECT id % 5, id * 997, 0 FROM range(2000)");
    String listed = "SELECT id % 5 k, id * 2 c FROM range(0, 1000000, 1, 1)";

    sql("DELETE FROM %s WHERE (k, c) IN (" + listed + ")");

    String left =
        "SELECT id * 997 FROM range(2000) WHERE id % 2 = 1 OR id * 997 DIV 2 % 5 <> id % 5";
    assertThat(rows("SELECT c FROM %s")).isEqualTo(rows(left)).hasSizeLessThan(2000);
  }

  @Tag("gate")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE %s SET v = beside(v) + 1",
        "DELETE FROM %s WHERE beside(v) = 1",
        "DELETE FROM %s WHERE k IN (SELECT beside(int(id)) FROM range(1, 2))",
        "MERGE INTO %s USING (SELECT * FROM range(2, 3)) ON beside(k) = id WHEN NOT MATCHED THEN INSERT (k, c) VALUES (id, 0)"
      })
  void aCommitMadeMeanwhileFailsTheStatement(String statement) {
    create(STATICS);
    sql("INSERT INTO %s VALUES (1, 1, 1, 1)");
    String path = folder.resolve("store/edits/" + name).toString();
    UDF1<Integer, Integer> truncatingBeside =
        value -> {
          Objects.requireNonNull(StoreTable.open(path, new Configuration(false))).truncate();
          return value;
        };
    spark.udf().register("beside", truncatingBeside, DataTypes.IntegerType);

    refused(statement, "changed it after the statement had read it", "Nothing was written");

    assertThat(rows()).isEmpty();
  }
}
