package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.Globs;
import io.colonnade.storage.backend.snapshot.folder.TableLocation;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** Finds the nodes that a glob silently passes over, because their folder is empty or mistyped. */
final class NodeGlobs {
  private static final Pattern BRACES = Pattern.compile("(?<!\\\\)\\{([^{}]*)}");

  private NodeGlobs() {}

  /** The paths that a glob starts to match, or names in braces, but at which it finds nothing. */
  static List<String> passedOver(FileTree tree, String pattern) {
    if (!Globs.mayBePattern(pattern) || tree.list(tree.qualify(pattern)) != null) {
      return List.of();
    }
    List<String> paths = new ArrayList<>();
    for (Matcher braces = BRACES.matcher(pattern); braces.find(); ) {
      for (String choice : braces.group(1).split(",", -1)) {
        String one =
            pattern.substring(0, braces.start()) + choice + pattern.substring(braces.end());
        if (tree.expand(one).isEmpty()) {
          paths.add(one);
        }
      }
    }
    List<Path> matches =
        new ArrayList<>(tree.expand(pattern).stream().map(FileEntry::path).toList());
    // A disk that has the table's folder but not the snapshot is judged where folders are chosen.
    matches.addAll(FolderChoice.tableFolders(tree, tree.qualify(pattern)));
    for (FileEntry node : nodeFolders(tree, tree.qualify(pattern), matches)) {
      String folder = node.path().toString();
      if (node.isFolder()
          && !node.name().startsWith(".")
          && matches.stream().noneMatch(match -> (match + "/").startsWith(folder + "/"))) {
        paths.add(FileTree.show(node.path()));
      }
    }
    return paths;
  }

  /** What the glob's first wildcard matches, unless that stands for keyspaces or tables. */
  private static List<FileEntry> nodeFolders(FileTree tree, Path glob, List<Path> matches) {
    Path first = glob;
    while (!first.isRoot() && Globs.mayBePattern(first.getParent().toUri().getPath())) {
      first = first.getParent();
    }
    if (matches.isEmpty() || first.getName().contains("{")) {
      return List.of();
    }
    TableLocation table = TableLocation.of(matches.get(0));
    Path directory = table.dataDirectory();
    int deepest = (directory == null ? table.tableFolder() : directory).depth();
    return first.depth() > deepest ? List.of() : tree.expand(first.toString());
  }
}
