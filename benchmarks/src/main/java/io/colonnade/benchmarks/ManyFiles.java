package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.KEYSPACE;
import static io.colonnade.benchmarks.Simulated.WIDE;

import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** A snapshot of thousands of files that all hold every partition. */
final class ManyFiles {
  static final int COUNT = 5_000;
  private static final int PETS = 20;
  private static final int READINGS = 10;
  static final long SMALL_ROWS = PETS * READINGS;

  private final Path folder;
  private final int distinct;
  private int copies;

  private ManyFiles(SparkSession spark, Path folder, int distinct, int pets, int readings) {
    this.folder = folder;
    this.distinct = distinct;
    TableSchema schema = CqlParser.parseTable(WIDE.createTable(WIDE.table()), "", "");
    TableWrite write =
        SSTableExport.write(
            schema,
            WriteRequest.append(schema.columns(), false),
            folder.toString(),
            spark.sparkContext().hadoopConfiguration(),
            SSTableFormat.NB);
    write.commit(
        Parallel.map(
            IntStream.range(0, distinct).boxed().toList(),
            task ->
                ScratchTable.writeReadings(
                    write, task, pets, task * readings, (task + 1) * readings)));
  }

  /** Each file has the next few readings of a few pets. */
  static ManyFiles small(SparkSession spark, Path folder) {
    return new ManyFiles(spark, folder, COUNT, PETS, READINGS);
  }

  /** Links to one file of 100,000 pets, so that the table needs no room. */
  static ManyFiles large(SparkSession spark, Path folder) {
    return new ManyFiles(spark, folder, 1, 100_000, 5);
  }

  /** A snapshot of some of the files, under a path that no cache knows. */
  Path first(int count) {
    Path all = folder.resolve(KEYSPACE).resolve(WIDE.table());
    try (var components = Files.newDirectoryStream(all, "nb-*")) {
      Path copy = Files.createDirectory(folder.resolve("copy" + ++copies));
      Files.copy(all.resolve("schema.cql"), copy.resolve("schema.cql"));
      for (Path component : components) {
        String[] name = component.getFileName().toString().split("-", 3);
        for (int id = Integer.parseInt(name[1]); id <= count; id += distinct) {
          Files.createLink(copy.resolve("nb-" + id + "-" + name[2]), component);
        }
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
