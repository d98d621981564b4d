package io.colonnade.storage.backend.snapshot.folder;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a folder's place in {@code data/keyspace/table-id/snapshots/tag} says about its table.
 *
 * @param id 32 hexadecimal digits, or null if the table's folder is not named as a server does
 */
public record TableLocation(
    Path tableFolder, String table, @Nullable String id, @Nullable String tag) {
  public static final String SNAPSHOTS = "snapshots";
  public static final String BACKUPS = "backups";

  private static final Pattern WITH_ID = Pattern.compile("(.+)-([0-9a-f]{32})");

  public static TableLocation of(Path folder) {
    Path parent = folder.getParent();
    boolean snapshot = parent != null && parent.getName().equals(SNAPSHOTS);
    Path tableFolder =
        snapshot ? parent.getParent() : folder.getName().equals(BACKUPS) ? parent : folder;
    Matcher name = WITH_ID.matcher(tableFolder.getName());
    String tag = snapshot ? folder.getName() : null;
    return name.matches()
        ? new TableLocation(tableFolder, name.group(1), name.group(2), tag)
        : new TableLocation(tableFolder, tableFolder.getName(), null, tag);
  }

  /** The keyspace's name, or the empty string if the folder is not where a server would put it. */
  public String keyspace() {
    return id == null ? "" : tableFolder.getParent().getName();
  }

  public @Nullable Path dataDirectory() {
    return id == null ? null : tableFolder.getParent().getParent();
  }
}
