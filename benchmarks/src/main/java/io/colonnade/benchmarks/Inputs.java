package io.colonnade.benchmarks;

import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The input files, made on first use and without any of Colonnade's code. */
final class Inputs {
  private final Path cache;
  private final int shrink;
  private final Supplier<SparkSession> spark;

  Inputs(Path cache, int shrink, Supplier<SparkSession> spark) {
    this.cache = cache.toAbsolutePath();
    this.shrink = shrink;
    this.spark = spark;
  }

  /** The same tables with one partition in {@code factor}. */
  Inputs shrunk(int factor) {
    return new Inputs(cache, shrink * factor, spark);
  }

  long rows(Simulated table) {
    return (long) table.partitions(shrink) * table.rowsEach();
  }

  /** A folder with one SSTable and its schema.cql. */
  Path snapshot(Simulated table) {
    return snapshots(table, Arrangement.ONE_FILE).get(0);
  }

  /** The folder of each node. */
  List<Path> snapshots(Simulated table, Arrangement arrangement) {
    Path all =
        cached(table, arrangement.label(), folder -> writeSSTables(table, arrangement, folder, 1));
    return IntStream.range(0, arrangement.files())
        .mapToObj(file -> all.resolve(arrangement.folder(file)))
        .distinct()
        .toList();
  }

  /** A Medusa bucket with one backup of a ring. */
  Path bucket(SimulatedRing ring) {
    return cached(
        SimulatedRing.TABLE,
        ring.nodes() + "-nodes",
        folder -> CassandraJvm.run(RingWriter.class, ring.nodes(), shrink, folder));
  }

  /** The same bucket with each SSTable so many times. */
  Path bucket(SimulatedRing ring, int copies) {
    return cached(
        SimulatedRing.TABLE,
        ring.nodes() + "-nodes-" + copies + "-copies",
        folder -> ring.multiply(bucket(ring), folder, copies));
  }

  /** Returns the seconds that Cassandra's writer took each time. */
  List<Double> writeSSTables(Simulated table, Arrangement arrangement, Path folder, int times) {
    return CassandraJvm.run(CassandraWriter.class, table, arrangement, shrink, folder, times);
  }

  /** The same rows sorted by key and time, in four files so that they keep every core busy. */
  Dataset<Row> parquet(Simulated table) {
    return spark.get().read().parquet(parquetFolder(table).toString());
  }

  Path parquetFolder(Simulated table) {
    return cached(table, "parquet", to -> sorted(table).write().parquet(to.toString()));
  }

  /** The same rows in another order, which {@code form} names. */
  Dataset<Row> parquet(Simulated table, String form, Column... order) {
    Consumer<Path> make =
        to ->
            parquet(table)
                .repartitionByRange(4, order)
                .sortWithinPartitions(order)
                .write()
                .parquet(to.toString());
    return spark.get().read().parquet(cached(table, form, make).toString());
  }

  /** The same rows as one CSV file with a header. */
  Path csv(Simulated table) {
    Path folder =
        cached(
            table,
            "csv",
            to -> parquet(table).coalesce(1).write().option("header", true).csv(to.toString()));
    return only(folder, "part-*.csv");
  }

  /** The file of a folder that matches a glob. */
  static Path only(Path folder, String glob) {
    try (var files = Files.newDirectoryStream(folder, glob)) {
      return files.iterator().next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Dataset<Row> sorted(Simulated table) {
    StructType schema =
        StructType.fromDDL(String.join(",", table.columns()).replaceAll(" (uuid|text)", " string"));
    FlatMapFunction<Long, Row> partition =
        number -> {
          List<Object> key =
              table.key(number.intValue()).stream()
                  .map(part -> part instanceof UUID ? part.toString() : part)
                  .toList();
          return IntStream.range(0, table.rowsEach())
              .mapToObj(row -> RowFactory.create(table.row(key, number.intValue(), row).toArray()))
              .iterator();
        };
    Column[] order =
        IntStream.rangeClosed(0, table.keys().size())
            .mapToObj(i -> new Column(schema.fieldNames()[i]))
            .toArray(Column[]::new);
    SparkSession session = spark.get().newSession();
    session.conf().set("spark.sql.datetime.java8API.enabled", true);
    SparkSession.setActiveSession(session);
    try {
      return session
          .range(table.partitions(shrink))
          .flatMap(partition, Encoders.row(schema))
          .repartitionByRange(4, order)
          .sortWithinPartitions(order);
    } finally {
      SparkSession.setActiveSession(spark.get());
    }
  }

  private Path cached(Simulated table, String form, Consumer<Path> make) {
    Path folder = cache.resolve(table.table() + (shrink == 1 ? "" : "-" + shrink)).resolve(form);
    if (!Files.exists(folder)) {
      System.err.println("Making " + folder);
      Path partial = folder.resolveSibling(form + ".partial");
      Folders.delete(partial);
      make.accept(partial);
      try {
        Files.move(partial, folder);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return folder;
  }
}
