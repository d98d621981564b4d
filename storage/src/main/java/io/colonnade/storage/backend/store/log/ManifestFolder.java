package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.backend.store.volume.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * Locates a table's manifests and file lists. The first versions are in the folder itself and later
 * ones in subfolders, called shards, because a stream can commit millions of versions within the
 * retention period.
 */
public final class ManifestFolder {
  static final int VERSIONS_PER_SHARD = 10_000;
  static final Pattern FILE_LIST = Pattern.compile("(\\d{18})\\.[\\w-]{1,40}\\.files");

  private static final Pattern SHARD = Pattern.compile("\\d{14}");
  private static final Pattern MANIFEST = Pattern.compile("(\\d{18})\\.json");
  private static final Pattern DRAFT = Pattern.compile("(\\d{18})\\.json\\..*\\.tmp");

  private final Folder folder;

  public ManifestFolder(Folder table) {
    folder = table.child(ManifestLog.FOLDER);
  }

  Folder top() {
    return folder;
  }

  /** The paths at which a manifest may be. Format version 1 had no shards. */
  List<Path> places(long version) {
    Path flat = folder.file(nameOf(version));
    return version < VERSIONS_PER_SHARD
        ? List.of(flat)
        : List.of(shardOf(version).file(nameOf(version)), flat);
  }

  /**
   * The path of a new manifest. The first one after format version 1 gets the path that an earlier
   * release would use, so that such a release finds it and refuses the table instead of committing
   * too.
   */
  Path target(long version, int previousFormat) {
    return (previousFormat == 1 ? folder : shardOf(version)).file(nameOf(version));
  }

  Path newDraft(long version) {
    return folder.file(nameOf(version) + "." + UUID.randomUUID() + ".tmp");
  }

  static String newListName(long version) {
    return String.format(Locale.ROOT, "%018d.%s.files", version, UUID.randomUUID());
  }

  Path list(String name) {
    return shardOf(Long.parseLong(name.substring(0, name.indexOf('.')))).file(name);
  }

  /** The versions that are kept, lowest first. */
  public List<Long> versions() {
    return versionsIn(allNames()).sorted().toList();
  }

  /** The lowest version, or 0 if there is none. */
  long lowest() {
    return first(Comparator.naturalOrder(), Comparator.naturalOrder());
  }

  /** The highest version, or 0 if there is none. */
  public long highest() {
    return first(Comparator.reverseOrder(), Comparator.reverseOrder());
  }

  void deleteDraftsUpTo(long version) throws IOException {
    for (String name : folder.list()) {
      if (isUpTo(DRAFT, name, version)) {
        folder.volume().delete(folder.file(name));
      }
    }
  }

  /** Makes deletions durable. */
  void sync() throws IOException {
    folder.volume().syncFolder(folder.path());
    for (String shard : shardsIn(folder.list()).toList()) {
      folder.volume().syncFolder(folder.file(shard));
    }
  }

  /**
   * Deletes the file lists of versions up to {@code upTo} that are not kept, and any empty shards.
   */
  void keepLists(Set<String> kept, long upTo) throws IOException {
    for (String name : allNames()) {
      if (isUpTo(FILE_LIST, name, upTo) && !kept.contains(name)) {
        folder.volume().delete(list(name));
      }
    }
    for (String shard : shardsIn(folder.list()).toList()) {
      if (Long.parseLong(shard) < upTo / VERSIONS_PER_SHARD) {
        folder.volume().deleteIfEmpty(folder.file(shard));
      }
    }
  }

  public static String nameOf(long version) {
    return String.format(Locale.ROOT, "%018d.json", version);
  }

  /** The first version in an order. It lists shards only until one holds a manifest. */
  private long first(Comparator<String> shardOrder, Comparator<Long> order) {
    List<String> names = folder.list();
    List<String> seen = new ArrayList<>(names);
    for (String shard : shardsIn(names).sorted(shardOrder).toList()) {
      List<String> content = folder.child(shard).list();
      if (versionsIn(content).findAny().isPresent()) {
        seen.addAll(content);
        break;
      }
    }
    return versionsIn(seen).min(order).orElse(0L);
  }

  private List<String> allNames() {
    List<String> names = folder.list();
    return Stream.concat(
            names.stream(), shardsIn(names).flatMap(shard -> folder.child(shard).list().stream()))
        .toList();
  }

  private Folder shardOf(long version) {
    long shard = version / VERSIONS_PER_SHARD;
    return shard == 0 ? folder : folder.child(String.format(Locale.ROOT, "%014d", shard));
  }

  private static boolean isUpTo(Pattern kind, String name, long version) {
    Matcher matcher = kind.matcher(name);
    return matcher.matches() && Long.parseLong(matcher.group(1)) <= version;
  }

  private static Stream<String> shardsIn(List<String> names) {
    return names.stream().filter(SHARD.asMatchPredicate());
  }

  private static Stream<Long> versionsIn(List<String> names) {
    return names.stream()
        .map(MANIFEST::matcher)
        .filter(Matcher::matches)
        .map(name -> Long.parseLong(name.group(1)));
  }
}
