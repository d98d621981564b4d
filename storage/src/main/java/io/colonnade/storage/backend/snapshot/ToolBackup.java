package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.bucket.Backup;
import io.colonnade.storage.backend.snapshot.bucket.Bucket;
import io.colonnade.storage.backend.snapshot.bucket.NodeBackup;
import io.colonnade.storage.backend.snapshot.bucket.SavedTable;
import io.colonnade.storage.backend.snapshot.definition.BackupSchema;
import io.colonnade.storage.backend.snapshot.definition.SavedRing;
import io.colonnade.storage.backend.snapshot.definition.SystemSchemaFiles;
import io.colonnade.storage.backend.snapshot.definition.SystemTables;
import io.colonnade.storage.backend.snapshot.definition.TableIds;
import io.colonnade.storage.backend.snapshot.ownership.Coverage;
import io.colonnade.storage.backend.snapshot.ownership.Replication;
import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import io.colonnade.storage.backend.snapshot.ownership.SavedNode;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keyspaces and tables of one backup in the bucket of a backup tool. */
final class ToolBackup extends ReadOnlyBackend {
  private final FileTree tree;
  private final Bucket bucket;
  private final SnapshotOptions options;

  // These are found on first use, since the bucket's backups can be listed without choosing one.
  private @Nullable Backup backup;
  private @Nullable List<NodeBackup> nodes;

  ToolBackup(FileTree tree, Bucket bucket, SnapshotOptions options) {
    this.tree = tree;
    this.bucket = bucket;
    this.options = options;
  }

  @Override
  public List<Listed> backups() {
    return Parallel.map(
        bucket.backups(),
        any -> new Listed(any.name(), any.time(), any.finished().size(), any.missing()));
  }

  @Override
  public String backupName() {
    return backup().name();
  }

  @Override
  public String description() {
    return "%s (backup %s)"
        .formatted(bucket.root(), options.tag() == null ? "not named" : backupName());
  }

  @Override
  public List<String> keyspaces() {
    return nodes().stream()
        .flatMap(node -> node.keyspaces().keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public @Nullable Map<String, String> keyspace(String keyspace) {
    List<NodeBackup> holders =
        nodes().stream().filter(node -> node.keyspaces().containsKey(keyspace)).toList();
    return holders.isEmpty() ? null : schemaOf(holders).replicationOptions(keyspace);
  }

  @Override
  public List<String> tables(String keyspace) {
    return nodes().stream()
        .flatMap(node -> node.keyspaces().getOrDefault(keyspace, Map.of()).keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public @Nullable Table table(String keyspace, String name) {
    List<NodeBackup> holders =
        nodes().stream().filter(node -> node.table(keyspace, name) != null).toList();
    return holders.isEmpty() ? null : new BackupTable(contents(keyspace, name, holders));
  }

  private TableContents contents(String keyspace, String name, List<NodeBackup> holders) {
    String title = "the %s backup %s".formatted(bucket.tool(), backupName());
    String subject = "%s.%s in %s".formatted(keyspace, name, title);
    List<SavedTable> listed =
        holders.stream().map(node -> Objects.requireNonNull(node.table(keyspace, name))).toList();
    List<String> ids = listed.stream().map(SavedTable::id).distinct().toList();
    if (ids.size() > 1) {
      throw new ColonnadeException(
          "%s was dropped and created again while the nodes were saved: it has the ids %s"
              .formatted(subject, ids));
    }
    List<SavedNode> saved =
        new ArrayList<>(Parallel.map(nodes(), node -> saved(node, node.table(keyspace, name))));
    List<Components> files =
        saved.stream().flatMap(node -> node.files().stream()).map(DataFile::components).toList();
    BackupSchema definitions = schemaOf(holders);
    TableSchema schema = definitions.resolve(keyspace, name, ids.get(0), files, options.cql());
    Replication replication = definitions.replication(keyspace, files);
    if (listed.stream().anyMatch(SavedTable::usesTablets)) {
      replication = replication.withTablets();
    }
    List<RingNode> absent = new ArrayList<>(backup().absent());
    if (replication.strategy() == Replication.Strategy.SIMPLE) {
      absent.addAll(inOtherDataCentres(holders.get(0)));
    }
    absent.forEach(node -> saved.add(new SavedNode(node, null, false, List.of(), List.of())));
    Coverage coverage = Coverage.of(subject, saved, replication, options.replicas());
    return new TableContents(
        schema,
        TableIds.parse(ids.get(0)),
        "%s.%s in %s".formatted(keyspace, name, description()),
        new FileScan(schema, new FileSet(coverage.files())),
        Provenance.of(title, backup().time(), saved, replication, options.replicas(), coverage),
        () -> true);
  }

  /** A node whose manifest lacks the table counts as absent, since it may have had rows of it. */
  private SavedNode saved(NodeBackup node, @Nullable SavedTable table) {
    List<DataFile> files =
        table == null ? List.of() : table.sstables(tree).stream().map(DataFile::of).toList();
    RingNode place = node.node();
    // A tool may know a node by another name than its token map does.
    SavedRing own = place.tokens().isEmpty() ? SavedRing.read(systemTables(node)) : null;
    if (own != null) {
      place =
          new RingNode(
              place.name(), own.self().dataCenter(), own.self().rack(), own.self().tokens());
    }
    return new SavedNode(place, node.time(), table != null, node.view(), files);
  }

  /**
   * The peers in data centres of which no node was saved. SimpleStrategy places replicas on them,
   * but the token maps of the saved nodes do not list them.
   */
  private List<RingNode> inOtherDataCentres(NodeBackup witness) {
    Set<@Nullable String> dataCentres = new HashSet<>();
    Set<String> tokens = new HashSet<>();
    for (NodeBackup node : nodes()) {
      dataCentres.add(node.node().dataCenter());
      tokens.addAll(node.node().tokens());
    }
    SavedRing ring = SavedRing.read(systemTables(witness));
    return ring == null || dataCentres.contains(null)
        ? List.of()
        : ring.peers().stream()
            .filter(
                peer ->
                    !dataCentres.contains(peer.dataCenter())
                        && !tokens.contains(peer.tokens().get(0)))
            .toList();
  }

  /** The node that was saved last knows every column that the others' files can have. */
  private BackupSchema schemaOf(List<NodeBackup> holders) {
    NodeBackup last = Collections.max(holders, Comparator.comparing(NodeBackup::time));
    return new BackupSchema(new SystemSchemaFiles(systemTables(last)), last.script());
  }

  private SystemTables systemTables(NodeBackup node) {
    return SystemTables.of(
        (keyspace, name) -> {
          SavedTable table = node.table(keyspace, name);
          return table == null ? List.of() : table.sstables(tree);
        });
  }

  private Backup backup() {
    if (backup == null) {
      backup = bucket.choose(options.tag());
    }
    return backup;
  }

  private List<NodeBackup> nodes() {
    if (nodes == null) {
      if (backup().finished().isEmpty()) {
        throw new ColonnadeException(
            "No node has finished %s; it lacks %s"
                .formatted(description(), String.join(", ", backup().missing())));
      }
      nodes = backup().nodes();
    }
    return nodes;
  }
}
