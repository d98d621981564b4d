package io.colonnade.storage.backend.snapshot.folder;

import static io.colonnade.storage.backend.snapshot.folder.SSTableFiles.prefix;
import static java.util.stream.Collectors.toMap;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The SSTables that one folder holds at one moment. Its subfolders hold other data, such as
 * snapshots and indexes, and are left out, except for two in which ScyllaDB keeps live files.
 */
public final class TableFolder {
  public static final String SCHEMA = "schema.cql";

  private static final String UNFINISHED = "TOC.txt.tmp";
  private static final String PENDING_DELETE = "pending_delete";

  /** ScyllaDB also serves reads from the SSTables in these subfolders. */
  private static final List<String> SET_ASIDE = List.of("staging", "quarantine");

  private static final int MAX_LISTINGS = 20;

  private final FileTree tree;
  private final Path path;
  private final @Nullable Set<String> chosen;
  private final List<FileEntry> entries;
  private final List<Components> sstables = new ArrayList<>();

  private TableFolder(
      FileTree tree, Path path, @Nullable Set<String> chosen, List<FileEntry> entries) {
    this.tree = tree;
    this.path = path;
    this.chosen = chosen;
    this.entries = entries;
  }

  /**
   * Lists a folder. A server may be compacting in it, so unless it is a snapshot, the listing
   * counts only if it is the same after the logs were read.
   *
   * @param chosen the names of the only Data.db files to take, or null for all
   */
  public static TableFolder list(FileTree tree, Path path, @Nullable Set<String> chosen) {
    List<FileEntry> entries = existing(path, tree.list(path));
    for (int attempt = 0; attempt < MAX_LISTINGS; attempt++) {
      TableFolder folder = new TableFolder(tree, path, chosen, entries);
      Set<String> obsolete = folder.obsolete(folder.groupFiles().keySet());
      List<Components> setAside = chosen == null ? folder.setAside() : List.of();
      List<FileEntry> after = folder.isSnapshot() ? entries : existing(path, tree.listAgain(path));
      if (names(after).equals(names(entries))) {
        TableFolder settled = new TableFolder(tree, path, chosen, after);
        Map<String, List<FileEntry>> groups = settled.groupFiles();
        groups.keySet().removeAll(obsolete);
        settled.sstables.addAll(setAside);
        groups.forEach(settled::addSSTable);
        return settled;
      }
      entries = after;
    }
    throw new ColonnadeException(
        FileTree.show(path) + " keeps changing while it is listed; read a snapshot of it");
  }

  public static boolean holdsSSTables(FileTree tree, Path folder) {
    return tree.files(folder).stream()
        .anyMatch(file -> file.name().endsWith(Component.DATA.suffix()));
  }

  /** Whether this is a server's finished snapshot, and no other has taken its place since. */
  public boolean isSameSnapshot() {
    return location().tag() != null
        && entries.stream()
            .anyMatch(entry -> entry.name().equals(SnapshotManifest.NAME) && tree.confirms(entry));
  }

  /** False for a snapshot's folder into which nothing was copied. A live folder may be empty. */
  public boolean isSaved() {
    return location().tag() == null || !entries.isEmpty();
  }

  public Path path() {
    return path;
  }

  public TableLocation location() {
    return TableLocation.of(path);
  }

  public List<Components> sstables() {
    return sstables;
  }

  /**
   * Whether the user named single files, in which case the folder's other files are not required.
   */
  public boolean isPartial() {
    return chosen != null;
  }

  public boolean has(String name) {
    return entries.stream().anyMatch(entry -> entry.name().equals(name));
  }

  public List<String> subfolders() {
    return entries.stream().filter(FileEntry::isFolder).map(FileEntry::name).toList();
  }

  public Set<String> fileNames() {
    return new HashSet<>(entries.stream().map(FileEntry::name).toList());
  }

  public @Nullable String text(String name) {
    return has(name) ? tree.text(Globs.child(path, name)) : null;
  }

  public String show(String name) {
    return FileTree.show(Globs.child(path, name));
  }

  @Nullable SnapshotManifest manifest() {
    String text = text(SnapshotManifest.NAME);
    return text == null ? null : SnapshotManifest.parse(show(SnapshotManifest.NAME), text);
  }

  private boolean isSnapshot() {
    return has(SnapshotManifest.NAME) || location().tag() != null;
  }

  private static List<FileEntry> existing(Path path, @Nullable List<FileEntry> entries) {
    if (entries == null) {
      throw new ColonnadeException("The folder " + FileTree.show(path) + " does not exist");
    }
    return entries;
  }

  /**
   * What must stay the same between two listings. Any file may grow, but a log's growth changes
   * which SSTables count.
   */
  private static List<String> names(List<FileEntry> entries) {
    return entries.stream()
        .map(entry -> entry.name() + (TransactionLog.isNamed(entry.name()) ? entry.length() : ""))
        .toList();
  }

  /**
   * Groups the files by the prefix that an SSTable's components share. Hidden files belong to other
   * programs.
   */
  private Map<String, List<FileEntry>> groupFiles() {
    Map<String, List<FileEntry>> groups = new TreeMap<>();
    for (FileEntry entry : entries) {
      if (!entry.isFolder() && !entry.name().startsWith(".")) {
        groups.computeIfAbsent(prefix(entry.name()), prefix -> new ArrayList<>()).add(entry);
      }
    }
    return groups;
  }

  private Set<String> obsolete(Set<String> present) {
    Set<String> obsolete = new HashSet<>();
    for (FileEntry entry : entries) {
      if (TransactionLog.isNamed(entry.name())) {
        obsolete.addAll(
            TransactionLog.obsolete(FileTree.show(entry.path()), textOrEmpty(entry), present));
      } else if (entry.name().endsWith(UNFINISHED)) {
        obsolete.add(prefix(entry.name()));
      } else if (entry.isFolder() && entry.name().equals(PENDING_DELETE)) {
        // ScyllaDB lists here the SSTables that it is removing together.
        for (FileEntry log :
            Objects.requireNonNullElse(tree.listAgain(entry.path()), List.<FileEntry>of())) {
          if (log.name().endsWith(".log")) {
            textOrEmpty(log).lines().forEach(toc -> obsolete.add(prefix(toc)));
          }
        }
      }
    }
    return obsolete;
  }

  private List<Components> setAside() {
    return entries.stream()
        .filter(entry -> entry.isFolder() && SET_ASIDE.contains(entry.name()))
        .flatMap(entry -> list(tree, entry.path(), null).sstables.stream())
        .filter(sstable -> sstable.has(Component.SCYLLA))
        .toList();
  }

  /** A log that has gone since it was listed changes the listing, which is then taken again. */
  private String textOrEmpty(FileEntry log) {
    return Objects.requireNonNullElse(tree.text(log.path()), "");
  }

  private void addSSTable(String prefix, List<FileEntry> files) {
    if (chosen == null || chosen.contains(prefix + Component.DATA.suffix())) {
      sstables.addAll(
          SSTableFiles.group(tree, files.stream().collect(toMap(FileEntry::name, file -> file))));
    }
  }
}
