package io.colonnade.benchmarks;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What planning a scan of many files costs. */
final class Planning {
  private final SparkSession spark;

  Planning(SparkSession spark) {
    this.spark = spark;
    Counted.register(spark);
  }

  /** Plans a hundredth, a tenth and all of the files, and scans them if that is asked for. */
  void printGrowth(ManyFiles many, boolean scans) {
    Report.columns(
        List.of(
            "Files", "Splits", "Planning", "Live heap", "Requests to plan", "Requests to scan"));
    for (int count = ManyFiles.COUNT / 100; count <= ManyFiles.COUNT; count *= 10) {
      Path files = many.first(count);
      long start = System.nanoTime();
      RDD<?> planned = plan(files.toString());
      Timing planning = Timing.ofSeconds((System.nanoTime() - start) / 1e9);
      long memory = Usage.liveHeapWith(planned);
      Counted.takeRequests();
      RDD<?> counted = plan("counted://" + files);
      long toPlan = Counted.takeRequests();
      if (scans) {
        Bench.require(count * ManyFiles.SMALL_ROWS, counted.count());
      }
      Report.row(
          Report.number(count),
          Report.number(counted.getNumPartitions()),
          planning.toString(),
          Usage.megabytes(memory),
          Report.number(toPlan),
          scans ? Report.number(Counted.takeRequests()) : "");
    }
  }

  private RDD<?> plan(String path) {
    Dataset<Row> rows = spark.read().format(Bench.OURS).load(path);
    RDD<?> planned = rows.queryExecution().toRdd();
    planned.partitions();
    return planned;
  }

  /** The local disk as a remote file system that counts its listings and opened files. */
  public static final class Counted extends RawLocalFileSystem {
    private static final AtomicLong REQUESTS = new AtomicLong();

    static void register(SparkSession spark) {
      spark.sparkContext().hadoopConfiguration().set("fs.counted.impl", Counted.class.getName());
    }

    /** The requests since the last call. */
    static long takeRequests() {
      return REQUESTS.getAndSet(0);
    }

    @Override
    public URI getUri() {
      return URI.create("counted:///");
    }

    @Override
    public FileStatus[] listStatus(org.apache.hadoop.fs.Path path) throws IOException {
      REQUESTS.incrementAndGet();
      return super.listStatus(path);
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer) throws IOException {
      REQUESTS.incrementAndGet();
      return super.open(path, buffer);
    }
  }
}
