package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.jobs.parquet.EveryType;
import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other engines read the same from the commands' Parquet as from Spark's of the same rows. */
@Tag("gate")
final class ParquetReadersIT {
  private static final int ROWS = 45_000;

  @TempDir static Path folder;

  @BeforeAll
  static void writeBoth() throws IOException {
    SparkSession spark = EveryType.session();
    String theirs = folder.resolve("spark").toString();
    String first = folder.resolve("first").toString();
    EveryType.rows(spark, ROWS).write().parquet(first);
    // Once read back, every field is nullable, as a table's are.
    spark.read().parquet(first).coalesce(1).write().parquet(theirs);
    EveryType.write(spark.read().parquet(theirs), null, folder.resolve("ours"));
  }

  @Test
  void duckDb() throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("SET autoinstall_known_extensions = false");
      // Without an extension it cannot print a timestamp that has a zone.
      String rows = "SELECT hash(t) FROM '%s' t";
      assertThat(column(sql, rows, "ours")).hasSize(ROWS).isEqualTo(column(sql, rows, "spark"));
      for (String query :
          List.of(
              "SELECT column_name || column_type FROM (DESCRIBE FROM '%s')",
              "SELECT id FROM '%s' WHERE runs = 'key é3' AND amount < 0 AND late = 'late'",
              "SELECT concat_ws(' ', path_in_schema, stats_min_value, stats_max_value, stats_null_count)"
                  + " FROM parquet_metadata('%s')")) {
        assertThat(column(sql, query, "ours")).isNotEmpty().isEqualTo(column(sql, query, "spark"));
      }
    }
  }

  private static List<String> column(Statement sql, String query, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = sql.executeQuery(query.formatted(folder.resolve(name) + "/*.parquet"))) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  @Test
  @Tag("slow")
  void pyarrow() {
    String script =
        """
        import glob, sys
        import pyarrow.parquet as pq
        ours, spark = (
            pq.ParquetFile(glob.glob(f"{sys.argv[1]}/{name}/*.parquet")[0], page_checksum_verification=True)
            for name in ("ours", "spark"))
        assert ours.schema_arrow == spark.schema_arrow, ours.schema_arrow
        a, b = ours.read(), spark.read()
        # NaN equals nothing, so floats are compared as text.
        assert str(a["single"].to_pylist()) == str(b["single"].to_pylist())
        assert a.drop_columns("single").equals(b.drop_columns("single"))
        group = ours.metadata.row_group(0)
        assert all(group.column(i).is_stats_set for i in range(group.num_columns))
        print(a.num_rows, group.column(1).statistics.min == "key \\u00e90", a.schema.field("time").type)
        """;
    Path python = Downloads.condaForge(StandaloneCluster.PYSPARK).resolve("bin/python");
    assertThat(Processes.run(List.of(python.toString(), "-c", script, folder.toString())))
        .contains(ROWS + " True timestamp[us, tz=UTC]");
  }
}
