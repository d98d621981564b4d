package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.storage.testing.Processes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Each command once through {@code bin/colonnade}, so with the start of Java and Spark, on the wide
 * table and on a hundredth of it.
 */
final class CommandSuite {
  private static final Path LAUNCHER =
      Path.of(System.getProperty("colonnade.root", "."), "bin", "colonnade");
  static final int SMALL = 100;

  private final Bench bench;
  private final Inputs inputs;
  private final Path folder;
  private final Map<String, Timing> timings = new LinkedHashMap<>();

  private CommandSuite(Bench bench, Inputs inputs, String size) {
    this.bench = bench;
    this.inputs = inputs;
    this.folder = bench.scratch("commands-" + size);
  }

  static void files(Bench bench) {
    start();
    if (bench.wants("start-up")) {
      Report.row("`--help`", launch("--help").toString(), "");
      Report.row("`sql 'SELECT 1'`", launch("sql", "SELECT 1").toString(), "");
      Report.row("`demo`", launch("demo", "--dir", bench.scratch("demo")).toString(), "");
    }
    onBothSizes(bench, "store", CommandSuite::onStore);
    onBothSizes(bench, "snapshot", suite -> suite.read("--snapshot", suite.inputs.snapshot(WIDE)));
  }

  static void cluster(Bench bench) {
    start();
    onBothSizes(bench, "host", CommandSuite::onCluster);
  }

  private static void start() {
    // The first use builds.
    launch("--version");
    Report.columns(List.of("Command", "Small", "Large"));
  }

  private static void onBothSizes(Bench bench, String name, Consumer<CommandSuite> commands) {
    if (bench.wants(name)) {
      CommandSuite small = new CommandSuite(bench, bench.inputs().shrunk(SMALL), "small");
      CommandSuite large = new CommandSuite(bench, bench.inputs(), "large");
      commands.accept(small);
      commands.accept(large);
      small.timings.forEach(
          (command, timing) ->
              Report.row(command, timing.toString(), String.valueOf(large.timings.get(command))));
    }
  }

  private void onStore() {
    Path store = folder.resolve("store");
    time("ingest", "--store", store, inputs.csv(WIDE));
    time("rollup", "--store", store, "--every", "hour", "--into", "hourly");
    time("export", "--store", store, "--out", folder.resolve("export"));
    time("sql", "--store", store, "SELECT count(*), avg(heart_rate) FROM pets.heartrate_v2");
    time("daily", "--store", store, "--into", "daily");
    time("alerts", "--store", store, "--high", "1.3x", "--sustained", "30s", "--into", "alerts");
    time("sstables", "--store", store, "--out", folder.resolve("sstables"));
    time("compact", "--store", store);
    time(
        "report",
        "--store",
        store,
        "--pet",
        WIDE.key(0).get(0),
        "--out",
        folder.resolve("pet.html"));
    Path loaded = folder.resolve("loaded");
    launch(
        "sql",
        "--store",
        loaded,
        "CREATE NAMESPACE pets",
        "CREATE TABLE pets.heartrate_v2 TBLPROPERTIES ('cql' = '%s, PRIMARY KEY (pet_chip_id, time)')"
            .formatted(String.join(", ", WIDE.columns())));
    time("load", "--store", loaded, "--table", "pets.heartrate_v2", inputs.csv(WIDE));
    time("diff", "--store", store, "--to-store", loaded);
    long pets = inputs.rows(WIDE) / WIDE.rowsEach();
    Path generated = folder.resolve("generated");
    time("generate", "--store", generated, "--pets", pets, "--days", 3, "--interval", "5s");
  }

  private void onCluster() {
    String host = bench.node().host() + ":" + bench.node().port();
    bench.node().execute("DROP TABLE IF EXISTS pets.heartrate_v2");
    time("ingest", "--host", host, inputs.csv(WIDE));
    read("--host", host);
  }

  private void read(String kind, Object place) {
    Path out = folder.resolve(kind.substring(2));
    time("rollup", kind, place, "--every", "hour", "--out", out.resolve("hourly"));
    time("export", kind, place, "--out", out.resolve("export"));
    time("copy", kind, place, "--to-store", out.resolve("copy"));
  }

  private void time(Object... arguments) {
    timings.put("`%s %s`".formatted(arguments[0], arguments[1]), launch(arguments));
  }

  private static Timing launch(Object... arguments) {
    List<String> command = new ArrayList<>(List.of(LAUNCHER.toString()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    long start = System.nanoTime();
    Processes.run(command);
    return Timing.ofSeconds((System.nanoTime() - start) / 1e9);
  }
}
