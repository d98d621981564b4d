package io.colonnade.connector.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.connector.oracle.Script.Statement;
import io.colonnade.connector.oracle.Script.Suite;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Downloads;
import io.colonnade.storage.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The queries in the {@code tests} jar of the running Spark's major release. */
final class SparkScripts {
  private static final String SQL_TESTS =
      "sql-tests/inputs/(subquery/.*|[^/]*(join|agg)[^/]*"
          + "|(group|having|count|window|percentile|cte|union|intersect|except)[^/]*)\\.sql";

  /** Each script stores its tables anew, so a benchmark meets several choices of key. */
  private static final int SCRIPTS_PER_BENCHMARK = 3;

  private SparkScripts() {}

  static List<Script> all() throws IOException {
    String artifact =
        Sparks.shared().version().startsWith("3.")
            ? "org.apache.spark:spark-sql_2.12:3.5.1:tests"
            : "org.apache.spark:spark-sql_2.13:4.0.1:tests";
    List<Script> scripts = new ArrayList<>();
    try (ZipFile jar = new ZipFile(Downloads.jar(artifact))) {
      for (String file : files(jar, SQL_TESTS)) {
        scripts.add(new Script(Suite.SQL_TESTS, file, statements(jar, file)));
      }
      Path data = tpcData();
      scripts.addAll(benchmark(Suite.TPCH, jar, data));
      scripts.addAll(benchmark(Suite.TPCDS, jar, data));
    }
    return scripts;
  }

  private static List<Script> benchmark(Suite suite, ZipFile jar, Path data) throws IOException {
    String name = suite.name().toLowerCase(Locale.ROOT);
    List<String> files = files(jar, name + "/q\\w+\\.sql");
    List<Script> scripts = new ArrayList<>();
    for (int script = 0; script < SCRIPTS_PER_BENCHMARK; script++) {
      List<Statement> statements = tables(data.resolve(name));
      for (int i = script; i < files.size(); i += SCRIPTS_PER_BENCHMARK) {
        statements.addAll(statements(jar, files.get(i)));
      }
      scripts.add(new Script(suite, name + " " + (script + 1), statements));
    }
    return scripts;
  }

  private static List<Statement> tables(Path folder) throws IOException {
    // With so few rows, some of the ratios have a divisor of zero.
    List<Statement> statements =
        new ArrayList<>(Script.parse("", "SET spark.sql.ansi.enabled=false"));
    try (Stream<Path> files = Files.list(folder)) {
      for (Path ddl : files.filter(file -> file.toString().endsWith(".ddl")).toList()) {
        String table = ddl.getFileName().toString().replace(".ddl", "");
        String sql =
            "CREATE TEMPORARY VIEW %s (%s) USING csv OPTIONS (path '%s', sep '|'); CACHE LAZY TABLE %1$s"
                .formatted(table, Files.readString(ddl), folder.resolve(table + ".csv"));
        statements.addAll(Script.parse(table, sql));
      }
    }
    return statements;
  }

  /** Generated once for each version of the generator. */
  private static Path tpcData() throws IOException {
    UUID version;
    try (InputStream in = SparkScripts.class.getResourceAsStream("TpcData.class")) {
      version = UUID.nameUUIDFromBytes(in.readAllBytes());
    }
    List<String> classPath =
        new ArrayList<>(Downloads.classPath("io.trino.tpch:tpch:1.2", "io.trino.tpcds:tpcds:1.4"));
    URL tests = SparkScripts.class.getProtectionDomain().getCodeSource().getLocation();
    classPath.add(Path.of(URI.create(tests.toString())).toString());
    return Downloads.folder(
        "tpc-" + version,
        folder ->
            Processes.run(
                List.of(
                    Processes.jdkTool("java"),
                    "-cp",
                    String.join(File.pathSeparator, classPath),
                    SparkScripts.class.getPackageName() + ".TpcData",
                    folder.toString())));
  }

  private static List<String> files(ZipFile jar, String pattern) {
    return jar.stream().map(ZipEntry::getName).filter(n -> n.matches(pattern)).sorted().toList();
  }

  private static List<Statement> statements(ZipFile jar, String file) throws IOException {
    try (InputStream in = jar.getInputStream(jar.getEntry(file))) {
      return Script.parse(file, new String(in.readAllBytes(), UTF_8));
    }
  }
}
