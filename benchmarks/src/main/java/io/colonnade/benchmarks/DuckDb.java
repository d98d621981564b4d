package io.colonnade.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB in this JVM, with as many threads as Spark has. */
final class DuckDb implements AutoCloseable {

  private final Connection connection;

  DuckDb() {
    try {
      connection = DriverManager.getConnection("jdbc:duckdb:");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    execute("SET threads = 2");
    execute("SET autoinstall_known_extensions = false");
    execute("SET TimeZone = 'UTC'");
    execute("CREATE MACRO percentile(value, fraction) AS quantile_cont(value, fraction)");
  }

  /** Makes the Parquet files of a folder the view {@code input}. */
  void read(Path folder) {
    // Times without a zone spare DuckDB its slower calendar code.
    execute(
        "CREATE OR REPLACE VIEW input AS SELECT * REPLACE (make_timestamp(epoch_us(time)) AS time)"
            + " FROM read_parquet(%s)".formatted(literal(folder.resolve("*.parquet"))));
  }

  /** Runs a query and discards its rows. */
  void run(String query) {
    execute("EXPLAIN ANALYZE " + query);
  }

  long count(String query) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT count(*) FROM (" + query + ")")) {
      result.next();
      return result.getLong(1);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Writes {@code input} as {@code export} does: a folder for each day, with Zstandard. */
  void exportByDay(Path to) {
    execute(
        "COPY (SELECT *, time::DATE AS day FROM input) TO %s".formatted(literal(to))
            + " (FORMAT parquet, PARTITION_BY (day), COMPRESSION zstd)");
  }

  void csvToParquet(Path csv, Path to) {
    execute("COPY (FROM read_csv(%s)) TO %s (FORMAT parquet)".formatted(literal(csv), literal(to)));
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  private static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
