package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.NodeDirectories.Node;
import io.colonnade.storage.backend.snapshot.definition.SchemaSources;
import io.colonnade.storage.backend.snapshot.definition.SystemSchemaFiles;
import io.colonnade.storage.backend.snapshot.definition.TableIds;
import io.colonnade.storage.backend.snapshot.folder.SnapshotManifest;
import io.colonnade.storage.backend.snapshot.folder.SnapshotManifest.TokenSpan;
import io.colonnade.storage.backend.snapshot.folder.TableFolder;
import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.backend.snapshot.ownership.Coverage;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.backend.snapshot.ownership.Replication;
import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import io.colonnade.storage.backend.snapshot.ownership.SavedNode;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Makes one table of a server's own folders, and checks that they hold enough of its replicas. */
final class FolderTable {
  private final FileTree tree;

  /**
   * Lists the system tables. A change in them alone is no reason to find the table's files again.
   */
  private final FileTree systemTree;

  private final TableFolders folders;
  private final SnapshotOptions options;
  private final TableLocation location;

  FolderTable(FileTree tree, TableFolders folders, SnapshotOptions options) {
    this.tree = tree;
    systemTree = tree.separatePass();
    this.folders = folders;
    this.options = options;
    location = folders.all().get(0).location();
  }

  /** The table at paths or globs of table folders, snapshot folders or single Data.db files. */
  static TableContents atPaths(FileTree tree, List<String> paths, SnapshotOptions options) {
    TableFolders folders = FolderChoice.find(tree, paths, options.tag());
    // The disk that holds a node's system tables may have no snapshot of this table.
    List<Path> directories =
        paths.stream()
            .flatMap(
                path ->
                    Stream.concat(
                        tree.expand(path).stream().map(match -> match.path()),
                        Globs.mayBePattern(path)
                            ? FolderChoice.tableFolders(tree, tree.qualify(path)).stream()
                            : Stream.empty()))
            .map(folder -> TableLocation.of(folder).dataDirectory())
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    List<String> passedOver =
        paths.stream().flatMap(path -> NodeGlobs.passedOver(tree, path).stream()).toList();
    return new FolderTable(tree, folders, options).contents(directories, passedOver, true);
  }

  /**
   * Finds the table's definition and the files to read.
   *
   * @param directories the data directories in which the table was looked for
   * @param passedOver the paths that seem to stand for a node, but at which the table was not found
   * @param alone false if the user's CQL may be meant for other tables of a catalog
   */
  TableContents contents(List<Path> directories, List<String> passedOver, boolean alone) {
    TableSchema schema = new SchemaSources(tree, folders).resolve(options.cql(), alone);
    // Someone who names single files does not expect a whole table.
    boolean isPartial = folders.all().stream().anyMatch(TableFolder::isPartial);
    NodeDirectories known =
        new NodeDirectories(systemTree, isPartial ? List.of() : directories, location.tag());
    List<SavedNode> nodes = savedNodes(known);
    Replication replication = replication(known);
    String subject = "The table at " + folders.describe();
    Coverage coverage = Coverage.of(subject, nodes, replication, options.replicas());
    requireNone(Stream.concat(passedOver.stream(), emptyCopies()).toList(), coverage);
    List<DataFile> files = coverage.files();
    if (location.tag() != null && known.isLive()) {
      files = despiteLaterChanges(subject, nodes, replication, coverage);
    }
    String title = location.tag() == null ? "the files" : "the snapshot " + location.tag();
    return new TableContents(
        schema,
        TableIds.of(schema, folders),
        folders.describe(),
        new FileScan(schema, new FileSet(files)),
        Provenance.of(title, folders.createdAt(), nodes, replication, options.replicas(), coverage),
        () -> folders.all().stream().allMatch(TableFolder::isSameSnapshot));
  }

  /**
   * The files to read when the ring is known only from live system tables, and so may have changed
   * since the snapshot. A range's new owner then lacks its rows, so no replica can be left out.
   */
  private List<DataFile> despiteLaterChanges(
      String subject, List<SavedNode> nodes, Replication replication, Coverage coverage) {
    if (options.replicas() == Replicas.ONE) {
      return Coverage.of(subject, nodes, replication, Replicas.ANY).files();
    } else if (options.replicas() == Replicas.ANY && !coverage.missing().isEmpty()) {
      return nodes.stream()
          .flatMap(node -> node.files().stream().map(file -> file.onNode(node.node().name())))
          .toList();
    }
    return coverage.files();
  }

  /** The folders grouped by node. One whose node is not known counts as a node without tokens. */
  private List<SavedNode> savedNodes(NodeDirectories known) {
    Map<Node, List<TableFolder>> identified = new LinkedHashMap<>();
    known.all().forEach(node -> identified.put(node, new ArrayList<>()));
    Map<Path, List<TableFolder>> unknown = new LinkedHashMap<>();
    for (TableFolder folder : folders.all()) {
      Path directory = folder.location().dataDirectory();
      Node node = directory == null ? null : known.of(directory);
      if (node != null) {
        identified.computeIfAbsent(node, any -> new ArrayList<>()).add(folder);
      }
      // Beside a single known node, this may just as well be another node without system tables.
      // Its rows must then not be judged by the known node's tokens.
      if (node == null || (known.all().size() == 1 && !node.directory().equals(directory))) {
        Path name = Objects.requireNonNullElse(directory, folder.location().tableFolder());
        unknown.computeIfAbsent(name, any -> new ArrayList<>()).add(folder);
      }
    }
    List<TableFolder> unjudged = unknown.values().stream().flatMap(List::stream).toList();
    List<SavedNode> nodes = new ArrayList<>();
    identified.forEach(
        (node, own) ->
            nodes.add(
                new SavedNode(
                    node.self(),
                    savedAt(own),
                    own.stream().anyMatch(TableFolder::isSaved),
                    node.view(),
                    files(own.stream().filter(folder -> !unjudged.contains(folder)).toList()))));
    unknown.forEach(
        (path, own) ->
            nodes.add(
                new SavedNode(
                    new RingNode(FileTree.show(path), null, null, List.of()),
                    savedAt(own),
                    true,
                    List.of(),
                    files(own))));
    return nodes;
  }

  private @Nullable Instant savedAt(List<TableFolder> own) {
    return own.stream()
        .map(folders::manifest)
        .filter(Objects::nonNull)
        .map(SnapshotManifest::createdAt)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  /** A file whose tokens the manifest lists is opened only by the splits that reach them. */
  private List<DataFile> files(List<TableFolder> own) {
    List<DataFile> files = new ArrayList<>();
    for (TableFolder folder : own) {
      SnapshotManifest manifest = folders.manifest(folder);
      for (Components sstable : folder.sstables()) {
        String name = sstable.name().substring(sstable.name().lastIndexOf('/') + 1);
        TokenSpan span = manifest == null ? null : manifest.tokens().get(name);
        DataFile file = DataFile.of(sstable);
        files.add(span == null ? file : file.withBounds(span.first(), span.last()));
      }
    }
    return files;
  }

  private Replication replication(NodeDirectories known) {
    if (known.all().isEmpty()) {
      return Replication.UNKNOWN;
    }
    SystemSchemaFiles system =
        new SystemSchemaFiles(systemTree, known.all().get(0).directory(), location.tag());
    Replication replication = system.replication(location.keyspace());
    List<Boolean> told =
        folders.all().stream()
            .map(folders::manifest)
            .filter(Objects::nonNull)
            .map(SnapshotManifest::usesTablets)
            .filter(Objects::nonNull)
            .toList();
    // ScyllaDB does not flush a schema change, so its live files may lack a keyspace's tablets.
    boolean inDoubt =
        told.isEmpty() && known.isLive() && SystemSchemaFiles.isScylla(folders.sstables());
    return told.contains(true) || inDoubt ? replication.withTablets() : replication;
  }

  /** A server leaves a table's folder empty on a disk that it does not need, but never a copy. */
  private Stream<String> emptyCopies() {
    return folders.all().stream()
        .filter(
            folder ->
                folders.all().size() > 1
                    && folder.location().id() == null
                    && folder.location().tag() == null
                    && folder.fileNames().isEmpty())
        .map(folder -> FileTree.show(folder.path()));
  }

  /** Such paths do no harm if the ring is known, and has all the nodes that were asked for. */
  private void requireNone(List<String> withoutTable, Coverage coverage) {
    boolean harmless =
        coverage.share().isPresent()
            && (coverage.missing().isEmpty() || options.replicas() == Replicas.ONE);
    if (!withoutTable.isEmpty() && !harmless && options.replicas() != Replicas.ANY) {
      throw new ColonnadeException(
          "The table %s is not in %s, so a node may be missing. Correct the path, or set replicas to 'any' to read whatever is there"
              .formatted(location.table(), String.join(", ", withoutTable)));
    }
  }
}
