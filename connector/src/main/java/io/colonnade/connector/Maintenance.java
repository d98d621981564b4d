package io.colonnade.connector;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.address.TableSite;
import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.write.CellJob;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.copy.CollectionCopy;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellCopy;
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
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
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

  /** Copies a table, and sends {@code notes} a sentence on each option that the target rejected. */
  public static long copy(SparkSession spark, String from, String to, Consumer<String> notes) {
    SessionSettings session = SessionSettings.of(spark);
    TableAddress origin = address(session, from);
    Instant began = TableSnapshot.now();
    TableSnapshot source = origin.require().pin();
    TableAddress target = address(session, to);
    TableSite site = target.site();
    Table existing = site.load();
    ScanRequest scan = scan(spark, origin, source);
    WriteRequest request = request(spark, source);
    Map<String, String> masks = masksToKeep(source, target);
    ScanPlan<CellReader> cells;
    TableWrite write;
    if (existing != null) {
      requireRoom(source.schema(), existing.schema());
      requireMasks(source, masks, existing.schema().masks(), existing.location());
      cells = CollectionCopy.plan(source, scan, existing.pin(), completeAt(source, began));
      write = existing.write(request);
    } else {
      requireMasks(source, masks, target.isOnCluster() ? masks : Map.of(), to);
      cells = source.planCells(scan);
      TableSchema schema = like(source, site).withMasks(masks);
      if (site instanceof TableSite.Named named) {
        named.ensureKeyspace();
        write = named.backend().stageCopy(schema, notes).write(request);
      } else {
        write = site.create(schema, false, request);
      }
    }
    long rows = CellJob.run(spark, cells, write);
    spark.catalog().refreshTable(to);
    return rows;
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
    TableAddress origin = address(session, table);
    TableSnapshot source = origin.require().pin();
    requireMasks(source, masksToKeep(source, origin), Map.of(), "the SSTables in " + out);
    ScanPlan<CellReader> cells = source.planCells(scan(spark, origin, source));
    Options files = Options.NONE.with(Option.PATH, out).with(Option.SSTABLES, format);
    TableWrite write =
        TableSite.of(files, session)
            .create(like(source, origin.site()), false, request(spark, source));
    return CellJob.run(spark, cells, write);
  }

  private static ScanRequest scan(SparkSession spark, TableAddress origin, TableSnapshot source) {
    ReadOptions read =
        ReadOptions.of(origin.options(), Set.of(), origin.session().zone(), Instant.now());
    Instant now = Objects.requireNonNullElse(read.asOf(), source.ttlInstant());
    Splitting splitting =
        new Splitting(parallelism(spark), read.splitSize(), read.splitCount(), 0, false, true);
    return ScanRequest.allRows(now, splitting);
  }

  /**
   * The instant at which the source held its collections complete: now for a cluster, and for a
   * backup the time when it was taken. Null if the files do not record that.
   */
  private static @Nullable Instant completeAt(TableSnapshot source, Instant began) {
    if (source.table().liveId() != null) {
      return Instant.now();
    }
    return source.ttlInstant().isBefore(began) ? source.ttlInstant() : null;
  }

  /**
   * The column masks that the copy must have. {@code dropMasks} is also read straight from the
   * session, since the options of a store include no cluster settings.
   */
  private static Map<String, String> masksToKeep(TableSnapshot source, TableAddress address) {
    String key = ClusterSetting.DROP_MASKS.key();
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.put(key, address.session().settings().get(key, "false"));
    given.putAll(address.options().cluster());
    return Boolean.parseBoolean(given.get(key)) ? Map.of() : source.schema().masks();
  }

  private static void requireMasks(
      TableSnapshot source,
      Map<String, String> needed,
      Map<String, String> present,
      String target) {
    List<String> bare =
        needed.keySet().stream().filter(name -> !present.containsKey(name)).sorted().toList();
    if (!bare.isEmpty()) {
      throw new ColonnadeException(
          ("Cannot copy %s into %s: the source masks %s, which any reader of the copy would see in the"
                  + " clear. Copy into a cluster's table that is new or masked, or set %s=true")
              .formatted(
                  source.schema().qualifiedName(),
                  target,
                  String.join(", ", bare),
                  ClusterSetting.DROP_MASKS.key()));
    }
  }

  private static WriteRequest request(SparkSession spark, TableSnapshot source) {
    return new WriteRequest(
        source.schema().columns(), false, true, false, false, parallelism(spark), null, false);
  }

  private static TableSchema like(TableSnapshot source, TableSite site) {
    return TableDefinition.like(source.schema(), site.keyspace(), site.name(), Map.of());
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
