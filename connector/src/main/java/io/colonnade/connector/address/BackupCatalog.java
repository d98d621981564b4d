package io.colonnade.connector.address;

import static java.util.stream.Collectors.joining;

import io.colonnade.connector.options.Options;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.Provenance;
import io.colonnade.storage.backend.snapshot.Provenance.NodeShare;
import io.colonnade.storage.backend.snapshot.ReadOnlyBackend;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.table.Backend;
import io.colonnade.storage.table.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Describes the backup that a catalog reads. Times are ISO text in UTC. */
public final class BackupCatalog {
  private static final int NODES_SHOWN = 8;

  private final SparkSession spark;
  private final ReadOnlyBackend backend;
  private final Map<List<String>, Provenance> described = new HashMap<>();

  public BackupCatalog(SessionSettings session, Options catalog) {
    spark = session.spark();
    Options options = session.layer(Options.NONE, catalog);
    Backend opened = Backends.open(options, session);
    if (!(opened instanceof ReadOnlyBackend files)) {
      if (!Backends.isCluster(options)) {
        Snapshots.requireNoBucketNear(
            new FileTree(session.fileSystem(options)), options.paths().get(0));
      }
      throw new ColonnadeException("There is no snapshot at " + opened.description());
    }
    backend = files;
  }

  public @Nullable String backupName() {
    return backend.backupName();
  }

  public Dataset<Row> backups() {
    return frame(
        "backup STRING, time STRING, nodes INT, missing STRING",
        backend.backups().stream()
            .map(
                backup ->
                    RowFactory.create(
                        backup.name(),
                        text(backup.time()),
                        backup.nodes(),
                        String.join(", ", backup.missing())))
            .toList());
  }

  /** A table that cannot be read has the reason in place of its coverage. */
  public Dataset<Row> tables(List<String> keyspaces) {
    List<Row> rows = new ArrayList<>();
    for (String keyspace : keyspaces) {
      for (String table : backend.tables(keyspace)) {
        try {
          Provenance source = provenance(keyspace, table);
          int sstables = source.nodes().stream().mapToInt(NodeShare::sstables).sum();
          long bytes = source.nodes().stream().mapToLong(NodeShare::bytes).sum();
          rows.add(RowFactory.create(keyspace, table, sstables, bytes, source.coverage()));
        } catch (ColonnadeException e) {
          rows.add(RowFactory.create(keyspace, table, null, null, "refused: " + e.getMessage()));
        }
      }
    }
    return frame(
        "keyspace STRING, table STRING, sstables INT, bytes BIGINT, coverage STRING", rows);
  }

  public List<String> keyspaces() {
    return backend.keyspaces();
  }

  public Dataset<Row> nodes(String keyspace, String table) {
    return frame(
        "node STRING, time STRING, sstables INT, bytes BIGINT",
        provenance(keyspace, table).nodes().stream()
            .map(
                node ->
                    RowFactory.create(
                        node.name(), text(node.time()), node.sstables(), node.bytes()))
            .toList());
  }

  public String source(String keyspace, String table) {
    Provenance source = provenance(keyspace, table);
    int more = source.nodes().size() - NODES_SHOWN;
    return "%s%s from %s%s"
        .formatted(
            source.backup(),
            source.time() == null ? "" : " of " + text(source.time()),
            source.nodes().stream().limit(NODES_SHOWN).map(NodeShare::name).collect(joining(", ")),
            more > 0 ? " and " + more + " more" : "");
  }

  public String coverage(String keyspace, String table) {
    return provenance(keyspace, table).coverage();
  }

  private Provenance provenance(String keyspace, String name) {
    return described.computeIfAbsent(
        List.of(keyspace, name),
        absent -> {
          Table table = backend.table(keyspace, name);
          if (table == null) {
            throw new ColonnadeException(
                "There is no table %s.%s in %s".formatted(keyspace, name, backend.description()));
          }
          return Snapshots.provenance(table);
        });
  }

  private Dataset<Row> frame(String columns, List<Row> rows) {
    return spark.createDataFrame(rows, StructType.fromDDL(columns));
  }

  private static @Nullable String text(@Nullable Instant time) {
    return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
