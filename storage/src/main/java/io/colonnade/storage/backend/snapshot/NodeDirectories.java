package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.backend.snapshot.definition.SavedRing;
import io.colonnade.storage.backend.snapshot.definition.SystemTables;
import io.colonnade.storage.backend.snapshot.ownership.RingNode;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Tells which node each data directory belongs to, from the system tables in it. */
final class NodeDirectories {
  /**
   * A node whose {@code system.local} was found.
   *
   * @param directory the data directory that holds that table
   * @param view the ring as it knew it, or empty if its files may not tell all of its peers
   */
  record Node(Path directory, RingNode self, List<RingNode> view) {}

  private final Map<Path, Node> nodes = new LinkedHashMap<>();
  private final boolean isLive;

  /** Reads the system tables' snapshot with this tag, or their live files if they have none. */
  NodeDirectories(FileTree tree, List<Path> directories, @Nullable String tag) {
    Parallel.map(directories, directory -> read(tree, directory, tag)).stream()
        .flatMap(Optional::stream)
        .forEach(node -> nodes.put(node.directory(), node));
    isLive = nodes.keySet().stream().anyMatch(directory -> !hasSnapshot(tree, directory, tag));
  }

  List<Node> all() {
    return List.copyOf(nodes.values());
  }

  /** Whether some node's ring comes from its live files rather than from a snapshot. */
  boolean isLive() {
    return isLive;
  }

  /**
   * The node of a data directory, if that can be told. A node keeps its system tables on one disk,
   * so a directory without them belongs to the only node that shares a parent folder with it.
   */
  @Nullable Node of(Path directory) {
    Node own = nodes.get(directory);
    if (own != null) {
      return own;
    }
    for (Path above = directory.getParent(); above != null; above = above.getParent()) {
      String prefix = above + "/";
      List<Node> near =
          nodes.values().stream()
              .filter(node -> node.directory().toString().startsWith(prefix))
              .toList();
      if (!near.isEmpty()) {
        return near.size() == 1 ? near.get(0) : null;
      }
    }
    return null;
  }

  /**
   * A server flushes its peers only about once an hour, so live files without any prove nothing.
   */
  private static Optional<Node> read(FileTree tree, Path directory, @Nullable String tag) {
    return Optional.ofNullable(SavedRing.read(SystemTables.inDirectory(tree, directory, tag)))
        .map(
            ring ->
                new Node(
                    directory,
                    ring.self(),
                    ring.peers().isEmpty() && !hasSnapshot(tree, directory, tag)
                        ? List.of()
                        : ring.members()));
  }

  private static boolean hasSnapshot(FileTree tree, Path directory, @Nullable String tag) {
    return tag != null
        && SystemTables.hasSnapshot(tree, directory, SavedRing.KEYSPACE, "local", tag);
  }
}
