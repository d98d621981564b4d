package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.DOCUMENTS;
import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.benchmarks.Stopwatch.Work;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.TextRows;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Every column of one file into batches, without Spark, beside Cassandra's scanner. */
final class DecodeSuite {
  private DecodeSuite() {}

  static void run(Bench bench) {
    decode(bench, WIDE, Arrangement.ONE_FILE, 8);
    decode(bench, WIDE, Arrangement.WITH_TTL, 8);
    decode(bench, WIDE, Arrangement.BY_UPDATE, 8);
    decode(bench, DOCUMENTS, Arrangement.ONE_FILE, 3);
  }

  private static void decode(
      Bench bench, Simulated simulated, Arrangement arrangement, double target) {
    String name = simulated.table() + ", " + arrangement.label();
    if (!bench.wants(name)) {
      return;
    }
    Path folder = bench.inputs().snapshots(simulated, arrangement).get(0);
    long rows = bench.inputs().rows(simulated);
    Table table = Snapshots.table(List.of(folder.toString()), new Configuration(), null, null);
    Path data = Inputs.only(folder, "*-Data.db");
    bench.compare(
        name,
        bench.race(new Work(() -> Bench.require(rows, read(table)))).get(0),
        "Cassandra's scanner",
        () ->
            Timing.ofChild(CassandraJvm.run(CassandraScanner.class, data, rows, bench.runs() + 1)),
        target);
  }

  private static long read(Table table) {
    ScanPlan<BatchReader> plan =
        table.pin().plan(TextRows.request(table.schema(), null, Slice.ALL, 1));
    long rows = 0;
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          rows += batch.rows();
        }
      }
    }
    return rows;
  }
}
