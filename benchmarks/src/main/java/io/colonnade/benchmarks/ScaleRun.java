package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.WIDE;
import static java.util.Objects.requireNonNull;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.colonnade.jobs.Colonnade;
import io.colonnade.storage.testing.Folders;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The cases of {@link ScaleSuite}. The commands run in this JVM, so no time includes its start. */
final class ScaleRun implements AutoCloseable {
  private static final int MAX_GROWTH = 12;
  private static final String TABLE = Simulated.KEYSPACE + "." + WIDE.table();

  private final Path folder;
  private final long wideRows;
  private final SparkSession spark;
  private final Map<String, Usage> onWide = new HashMap<>();

  ScaleRun(Path folder, long wideRows) {
    this.folder = folder;
    this.wideRows = wideRows;
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.extensions", "io.colonnade.connector.ColonnadeExtensions")
            .config("spark.sql.sources.v2.bucketing.enabled", true)
            .config("spark.sql.shuffle.partitions", 8)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
            // Spark otherwise refuses to start in less than 450 MB.
            .config("spark.testing.reservedMemory", Math.min(300 << 20, heapBytes() / 2))
            .getOrCreate();
  }

  void tenfold() {
    pipeline(10 * pets(), WIDE.rowsEach(), 5_000, againstWide(10 * wideRows));
  }

  void onePartition() {
    pipeline(1, 5 * wideRows, 50, againstWide(5 * wideRows));
  }

  void oneRowPartitions() {
    pipeline(wideRows, 1, 5_000, againstWide(wideRows));
  }

  void smallFiles() {
    long rows = ManyFiles.COUNT * ManyFiles.SMALL_ROWS;
    BiConsumer<String, Usage> steps = againstWide(rows);
    Folders.delete(folder);
    ManyFiles files = ManyFiles.small(spark, folder.resolve("files"));
    String all = files.first(ManyFiles.COUNT).toString();
    steps.accept("scan", scan(() -> spark.read().format(Bench.OURS).load(all)));
    outputs("--snapshot=" + all, steps);
    requireRows(rows);
    System.out.println();
    new Planning(spark).printGrowth(files, true);
  }

  void largeFiles() {
    new Planning(spark).printGrowth(ManyFiles.large(spark, folder.resolve("large")), false);
  }

  /** Every partition and every period of time is spread over the whole input. */
  void flood() {
    int payload = 500;
    long rows = 10 * heapBytes() / payload * wideRows / 10_000_000;
    String path = folder.resolve("flood").toString();
    Dataset<Row> shuffled =
        spark
            .range(0, rows, 1, 2)
            .selectExpr("id * 1000003 % " + rows + " AS c")
            .selectExpr(
                "int(c % 200) AS k",
                "c", "repeat(lpad(c, 10, '0'), %d) AS v".formatted(payload / 10));
    Usage usage =
        Usage.of(
            () ->
                shuffled
                    .write()
                    .format(Bench.OURS)
                    .option("cql", "k int, c bigint, v text, PRIMARY KEY (k, c)")
                    .save(path));
    Bench.require(
        rows, spark.read().format(Bench.OURS).load(path).where("bigint(left(v, 10)) = c").count());
    Report.columns(List.of("Step", rows(rows), "Peak live heap", "Peak open files"));
    Report.row(
        "write of " + Usage.megabytes(rows * payload),
        usage.time(),
        usage.heap(),
        "" + usage.handles());
  }

  private void pipeline(
      long pets, long rowsEach, int millisApart, BiConsumer<String, Usage> steps) {
    Folders.delete(folder);
    Path input = folder.resolve("input");
    readings(pets, rowsEach, millisApart).write().parquet(input.toString());
    ScratchTable table = new ScratchTable(spark, folder.resolve("store"), WIDE);
    String store = "--store=" + folder.resolve("store");

    steps.accept("ingest", command("ingest", store, input.toString()));
    steps.accept("scan", scan(table::read));
    outputs(store, steps);
    steps.accept("compact", command("compact", store));
    Bench.require(pets * rowsEach, table.read().count());
    requireRows(pets * rowsEach);
  }

  private void outputs(String source, BiConsumer<String, Usage> steps) {
    steps.accept("rollup", command("rollup", source, "--every=hour", out("rollup")));
    steps.accept("export", command("export", source, out("export")));
    steps.accept("sstables", command("sstables", source, out("sstables")));
  }

  private void requireRows(long rows) {
    Dataset<Row> rollup = spark.read().parquet(folder.resolve("rollup").toString());
    Bench.require(rows, rollup.selectExpr("sum(readings)").first().getLong(0));
    Bench.require(rows, spark.read().parquet(folder.resolve("export").toString()).count());
  }

  private Dataset<Row> readings(long pets, long rowsEach, int millisApart) {
    long rows = pets * rowsEach;
    return spark
        .range(0, rows, 1, (int) Math.max(2, rows / 2_500_000))
        .selectExpr(
            "concat('00000000-0000-4000-8000-', 100000000000 + id DIV %d) AS pet_chip_id"
                .formatted(rowsEach),
            "timestamp_millis(%d + id %% %d * %d) AS time"
                .formatted(Simulated.START.toEpochMilli(), rowsEach, millisApart),
            "60 + pmod(hash(id), 80) AS heart_rate");
  }

  private String out(String name) {
    return "--out=" + folder.resolve(name);
  }

  private static Usage scan(Supplier<Dataset<Row>> rows) {
    return Usage.of(() -> TimedQuery.SCAN.run(WIDE, rows.get()));
  }

  private static Usage command(String... arguments) {
    String[] all =
        Stream.concat(Stream.of(arguments), Stream.of("--table", TABLE)).toArray(String[]::new);
    return Usage.of(
        () -> {
          StringWriter text = new StringWriter();
          if (Colonnade.run(new PrintWriter(text), new PrintWriter(text), all) != 0) {
            throw new IllegalStateException(text.toString());
          }
        });
  }

  private long pets() {
    return wideRows / WIDE.rowsEach();
  }

  /** Prints each step beside the same step on the wide table. */
  private BiConsumer<String, Usage> againstWide(long rows) {
    if (onWide.isEmpty()) {
      pipeline(Math.max(1, pets() / 2), WIDE.rowsEach(), 5_000, (step, warmUp) -> {});
      pipeline(pets(), WIDE.rowsEach(), 5_000, onWide::put);
    }
    Report.columns(
        List.of(
            "Step",
            "wide",
            rows(rows),
            "Growth",
            "At most 12×",
            "Peak live heap",
            "Peak open files"));
    return (step, usage) -> {
      Usage wide = requireNonNull(onWide.get(step));
      double growth = usage.seconds() / wide.seconds();
      Report.row(
          step,
          wide.time(),
          usage.time(),
          String.format(Locale.ROOT, "%.1f×", growth),
          growth <= MAX_GROWTH ? "yes" : "no",
          wide.heap() + ", then " + usage.heap(),
          "" + usage.handles());
    };
  }

  private static String rows(long rows) {
    return String.format(Locale.ROOT, "%,d rows", rows);
  }

  private static long heapBytes() {
    return Long.parseLong(
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption("MaxHeapSize")
            .getValue());
  }

  @Override
  public void close() {
    spark.stop();
  }
}
