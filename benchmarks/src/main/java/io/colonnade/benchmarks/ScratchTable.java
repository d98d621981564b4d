package io.colonnade.benchmarks;

import static io.colonnade.benchmarks.Simulated.KEYSPACE;
import static java.util.Objects.requireNonNull;

import io.colonnade.connector.ColonnadeCatalog;
import io.colonnade.connector.Maintenance;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A simulated table in a store of its own, whose catalog has the name of its folder. */
final class ScratchTable {
  private final SparkSession spark;
  private final Path store;
  private final Simulated table;
  private final String catalog;

  ScratchTable(SparkSession spark, Path store, Simulated table) {
    this.spark = spark;
    this.store = store;
    this.table = table;
    catalog = store.getFileName().toString().replace('-', '_');
    spark.conf().set("spark.sql.catalog." + catalog, ColonnadeCatalog.class.getName());
    spark.conf().set("spark.sql.catalog." + catalog + ".path", store.toString());
  }

  String name() {
    return catalog + "." + KEYSPACE + "." + table.table();
  }

  Path folder() {
    return store.resolve(KEYSPACE).resolve(table.table());
  }

  /** Replaces the store by one that holds the empty table. */
  void recreate() {
    Folders.delete(store);
    spark.sql("CREATE NAMESPACE " + catalog + "." + KEYSPACE);
    spark.sql(
        "CREATE TABLE %s TBLPROPERTIES ('cql' = '%s')"
            .formatted(name(), table.createTable(table.table())));
  }

  Dataset<Row> read() {
    return spark.table(name());
  }

  void append(Dataset<Row> rows) {
    rows.write().insertInto(name());
  }

  long compact() {
    return Maintenance.compact(spark, name());
  }

  /** Commits some readings of each pet without Spark, whose jobs would take ten times as long. */
  void appendReadings(int pets, int from, int to) {
    StoreTable stored =
        requireNonNull(
            StoreTable.open(folder().toString(), spark.sparkContext().hadoopConfiguration()));
    TableWrite write = stored.write(WriteRequest.append(stored.schema().columns(), false));
    write.commit(List.of(writeReadings(write, 0, pets, from, to)));
  }

  /** Runs a task that writes some readings of each pet to a table like the wide one. */
  static TableWrite.Receipt writeReadings(TableWrite write, int task, int pets, int from, int to) {
    Values row = Values.of(new byte[16], new byte[Long.BYTES], new byte[Integer.BYTES]);
    try (RowWriter writer = write.start().rows(task, task, new Counters())) {
      for (int reading = from; reading < to; reading++) {
        for (int pet = 0; pet < pets; pet++) {
          BigEndian.putInt(row.bytes(), row.offset(0), pet);
          BigEndian.putLong(row.bytes(), row.offset(1), Simulated.time(reading).toEpochMilli());
          BigEndian.putInt(
              row.bytes(), row.offset(2), 60 + (int) (Simulated.random(pet, reading) % 80));
          writer.write(row, RowWriter.ASSIGN_TIMESTAMP, RowWriter.DEFAULT_TTL);
        }
      }
      return writer.finish();
    }
  }

  /** Returns what brings the table back to its present state, by deleting all later files. */
  Runnable checkpoint() {
    List<Path> present = paths();
    return () -> paths().stream().filter(path -> !present.contains(path)).forEach(Folders::delete);
  }

  private List<Path> paths() {
    try (Stream<Path> tree = Files.walk(folder())) {
      return tree.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
