package io.colonnade.connector;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.write.CellJob;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.copy.CopiedKeys;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Spark jobs on raw cells, which keep their write times, TTLs and tombstones. A table is named as
 * in SQL, by {@code catalog.keyspace.table}, in one of the session's {@link ColonnadeCatalog}s. A
 * job returns the number of rows that it wrote.
 */
public final class Maintenance {
  private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

  private Maintenance() {}

  /**
   * Copies a table between any two back ends. A missing target is created like the source; in one
   * that exists, the cells merge with those that are there, and each copied collection replaces the
   * target's.
   */
  public static long copy(SparkSession spark, String from, String to) {
    return copy(spark, from, to, LOG::warn);
  }

  /**
   * Copies a table, and sends {@code notes} a sentence on each option that the target rejected, and
   * on rows that stay hidden in it.
   */
  public static long copy(SparkSession spark, String from, String to, Consumer<String> notes) {
    TableCopy.Result result = prepareCopy(spark, from, to).notes(notes).run();
    if (result.hidden() > 0) {
      notes.accept(
          "Deletions or newer cells in %s hide %d of the copied rows"
              .formatted(to, result.hidden()));
    }
    return result.rows();
  }

  /**
   * As {@link #copy}, with a choice of rows and write times, and a result that counts hidden rows.
   */
  public static TableCopy prepareCopy(SparkSession spark, String from, String to) {
    return new TableCopy(spark, from, to);
  }

  /** Merges the files of a store's table, by token range. No query's answer changes. */
  public static long compact(SparkSession spark, String table) {
    Table stored = address(SessionSettings.of(spark), table).require();
    CellCopy compaction =
        TableAddress.requireStore(stored, "files to compact").compaction(parallelism(spark));
    return CellJob.run(spark, compaction.cells(), compaction.write());
  }

  /**
   * Deletes the versions of a store's table that were replaced longer ago than {@code retention},
   * and the files that only they or failed jobs used. A query that still reads such a version
   * fails. Writers do this by themselves, with a retention of seven days.
   */
  public static void cleanUp(SparkSession spark, String table, Duration retention) {
    Table stored = address(SessionSettings.of(spark), table).require();
    TableAddress.requireStore(stored, "files to clean up").cleanUp(retention);
  }

  /**
   * Writes a table into {@code out/keyspace/table}, for {@code sstableloader} or {@code nodetool
   * import}.
   *
   * @param format {@code nb} for Cassandra 4 and 5, or {@code me} for 3.11 and ScyllaDB
   */
  public static long sstables(SparkSession spark, String table, String out, String format) {
    SessionSettings session = SessionSettings.of(spark);
    CellSource source = CellSource.pin(address(session, table));
    source.requireMasks(source.masksToKeep(source.address()), Map.of(), "the SSTables in " + out);
    ScanPlan<CellReader> cells = source.table().planCells(source.scan(CopiedKeys.ALL));
    Options files = Options.NONE.with(Option.PATH, out).with(Option.SSTABLES, format);
    TableWrite write =
        TableSite.of(files, session)
            .create(
                source.schemaAt(source.address().site()), false, source.request(source.schema()));
    return CellJob.run(spark, cells, write);
  }

  private static int parallelism(SparkSession spark) {
    return spark.sparkContext().defaultParallelism();
  }

  static TableAddress address(SessionSettings session, String table) {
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
