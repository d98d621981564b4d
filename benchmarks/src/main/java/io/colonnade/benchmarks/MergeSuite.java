package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.benchmarks.Stopwatch.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What it costs that a table's rows are spread over many files. */
final class MergeSuite {
  private MergeSuite() {}

  static void run(Bench bench) {
    scan(bench, WIDE, Arrangement.FOUR_PERIODS);
    scan(bench, WIDE, Arrangement.FOUR_INTERLEAVED);
    scan(bench, WIDE, Arrangement.THREE_REPLICAS);
    scan(bench, Simulated.NARROW, Arrangement.FOUR_INTERLEAVED);
    scan(bench, Simulated.NARROW, Arrangement.THREE_REPLICAS);
    plan(bench);
  }

  private static void scan(Bench bench, Simulated table, Arrangement arrangement) {
    String name = table.table() + " scan, " + arrangement.label();
    if (!bench.wants(name)) {
      return;
    }
    Dataset<Row> many = bench.files(bench.inputs().snapshots(table, arrangement));
    Dataset<Row> one = bench.files(List.of(bench.inputs().snapshot(table)));
    bench.check(TimedQuery.SCAN, table, many);
    List<Timing> timings =
        bench.race(
            QuerySuites.work(TimedQuery.SCAN, table, many),
            QuerySuites.work(TimedQuery.SCAN, table, one));
    Timing asManyRows = Timing.ofSeconds(timings.get(1).seconds() * arrangement.copies());
    Report.ratio(name, timings.get(0), "One file, for as many stored rows", asManyRows, 0.5);
  }

  private static void plan(Bench bench) {
    String name = "planning a scan of 1,000 files";
    if (!bench.wants(name)) {
      return;
    }
    Path files = bench.inputs().snapshots(WIDE, Arrangement.THOUSAND_FILES).get(0);
    // Spark's own start is not planning.
    bench.files(List.of(bench.inputs().snapshot(WIDE))).rdd().partitions();
    Path copies = bench.scratch("planning");
    // Each run sees the files under a new path, so that no cache of ours knows them.
    AtomicInteger run = new AtomicInteger();
    Work planning =
        new Work(
            () -> copy(files, copies.resolve("run" + run.incrementAndGet())),
            () -> bench.files(List.of(copies.resolve("run" + run.get()))).rdd().partitions());
    Report.limit(name, bench.race(planning).get(0).seconds(), 1, "s");
  }

  private static void copy(Path from, Path to) {
    try (var files = Files.newDirectoryStream(from)) {
      Files.createDirectories(to);
      for (Path file : files) {
        Files.copy(file, to.resolve(file.getFileName()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
