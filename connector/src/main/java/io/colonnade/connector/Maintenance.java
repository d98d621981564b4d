package io.colonnade.connector;

import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.write.CellJob;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.Slice;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.store.Compaction;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Spark jobs on raw cells, which keep their write times, TTLs and tombstones. A table is named as
 * in SQL, by {@code catalog.keyspace.table}, in one of the session's {@link ColonnadeCatalog}s. A
 * job returns the number of rows that it wrote.
 */
public final class Maintenance {
  private Maintenance() {}

  /**
   * Copies a table between any two back ends. A missing target is created like the source; in one
   * that exists, the cells merge with those that are there.
   */
  public static long copy(SparkSession spark, String from, String to) {
    Session session = Session.of(spark);
    TableAddress origin = address(session, from);
    TableSnapshot source = origin.require().pin();
    Place place = address(session, to).place();
    Table existing = place.load();
    if (existing != null) {
      requireRoom(source.schema(), existing.schema());
    }
    ScanPlan<CellReader> cells = cells(spark, origin, source);
    WriteRequest request = request(spark, source);
    if (existing == null && place instanceof Place.Named named) {
      named.ensureKeyspace();
    }
    TableWrite write =
        existing == null
            ? place.create(like(source, place), false, request)
            : existing.write(request);
    long rows = CellJob.run(spark, cells, write);
    spark.catalog().refreshTable(to);
    return rows;
  }

  /** Merges the files of a store's table, by token range. No query's answer changes. */
  public static long compact(SparkSession spark, String table) {
    Table stored = address(Session.of(spark), table).require();
    Compaction compaction =
        TableAddress.requireStore(stored, "files to compact").compaction(parallelism(spark));
    return CellJob.run(spark, compaction.cells(), compaction.write());
  }

  /**
   * Deletes the versions of a store's table that were replaced longer ago than {@code retention},
   * and the files that only they or failed jobs used. A query that still reads such a version
   * fails. Writers do this by themselves, with a retention of seven days.
   */
  public static void cleanUp(SparkSession spark, String table, Duration retention) {
    Table stored = address(Session.of(spark), table).require();
    TableAddress.requireStore(stored, "files to clean up").cleanUp(retention);
  }

  /**
   * Writes a table into {@code out/keyspace/table}, for {@code sstableloader} or {@code nodetool
   * import}.
   *
   * @param format {@code nb} for Cassandra 4 and 5, or {@code me} for 3.11 and ScyllaDB
   */
  public static long sstables(SparkSession spark, String table, String out, String format) {
    Session session = Session.of(spark);
    TableAddress origin = address(session, table);
    TableSnapshot source = origin.require().pin();
    ScanPlan<CellReader> cells = cells(spark, origin, source);

    Options files = Options.NONE.with(Option.PATH, out).with(Option.SSTABLES, format);
    TableWrite write =
        Place.of(files, session)
            .create(like(source, origin.place()), false, request(spark, source));
    return CellJob.run(spark, cells, write);
  }

  private static ScanPlan<CellReader> cells(
      SparkSession spark, TableAddress origin, TableSnapshot source) {
    ReadOptions read =
        ReadOptions.of(origin.options(), Set.of(), origin.session().zone(), Instant.now());
    Instant now = Objects.requireNonNullElse(read.asOf(), source.ttlInstant());
    Splitting splitting =
        new Splitting(parallelism(spark), read.splitSize(), read.splitCount(), 0, false, true);
    return source.planCells(new ScanRequest(List.of(), null, Slice.ALL, now, splitting));
  }

  private static WriteRequest request(SparkSession spark, TableSnapshot source) {
    return new WriteRequest(
        source.schema().columns(), false, true, false, false, parallelism(spark), null);
  }

  private static TableSchema like(TableSnapshot source, Place place) {
    return TableDefinition.like(source.schema(), place.keyspace(), place.name(), Map.of());
  }

  private static void requireRoom(TableSchema source, TableSchema target) {
    String prefix =
        "Cannot copy %s into %s: ".formatted(source.qualifiedName(), target.qualifiedName());
    if (!source.partitionKey().equals(target.partitionKey())
        || !source.clustering().equals(target.clustering())
        || source.layout() != target.layout()) {
      throw new ColonnadeException(prefix + "their primary keys or storage layouts differ");
    }
    for (Column column : source.columns()) {
      if (!target.columns().contains(column)) {
        throw new ColonnadeException(
            prefix + "it has no column %s %s".formatted(column.name(), column.type().cql()));
      }
    }
  }

  private static int parallelism(SparkSession spark) {
    return spark.sparkContext().defaultParallelism();
  }

  private static TableAddress address(Session session, String table) {
    String[] parts = Expressions.column(table).fieldNames();
    String key = "spark.sql.catalog." + parts[0];
    if (parts.length != 3
        || !ColonnadeCatalog.class.getName().equals(session.settings().get(key))) {
      throw new ColonnadeException(
          "%s is not catalog.keyspace.table in a catalog of class %s"
              .formatted(table, ColonnadeCatalog.class.getName()));
    }
    ColonnadeCatalog catalog = new ColonnadeCatalog();
    catalog.initialize(
        parts[0],
        new CaseInsensitiveStringMap(OptionParser.withPrefix(session.settings(), key + ".")));
    return catalog.address(session, parts[1], parts[2]);
  }
}
