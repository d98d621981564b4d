package io.colonnade.jobs.output;

import io.colonnade.jobs.parquet.DayFolders;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Tells an output folder's entries, which are its Parquet files and day folders, from anything that
 * users put beside them.
 */
final class Entries {
  private static final Pattern FILE =
      Pattern.compile("part-\\d+-[-\\p{XDigit}]{36}[-.]c\\d+\\.zstd\\.parquet");
  private static final Pattern DAY =
      Pattern.compile("(export_)*day=([-+]?\\d{4,}-\\d\\d-\\d\\d|" + DayFolders.NO_DAY + ")");

  private Entries() {}

  private static boolean isOurs(String name) {
    return FILE.matcher(name).matches() || DAY.matcher(name).matches();
  }

  /** The names of our entries in a folder, which need not exist. */
  static Set<String> in(FileSystem fs, Path folder) throws IOException {
    Set<String> names = new TreeSet<>();
    if (fs.exists(folder)) {
      Arrays.stream(fs.listStatus(folder))
          .map(entry -> entry.getPath().getName())
          .filter(Entries::isOurs)
          .forEach(names::add);
    }
    return names;
  }

  /** Whether a path below the output folder is that of one of our files. */
  static boolean isOurFile(String path) {
    return path.matches("(" + DAY + "/)?" + FILE);
  }

  /** The relative paths of our files in a folder and in its day folders. */
  static List<String> files(FileSystem fs, Path folder) throws IOException {
    List<String> files = new ArrayList<>();
    for (String name : in(fs, folder)) {
      if (isOurFile(name)) {
        files.add(name);
      } else {
        in(fs, new Path(folder, name)).forEach(file -> files.add(name + "/" + file));
      }
    }
    return files;
  }

  /** Hadoop's delete returns false both for a missing path and for a failure. */
  static void delete(FileSystem fs, Path path) throws IOException {
    if (!fs.delete(path, true) && fs.exists(path)) {
      throw new IOException("Cannot delete " + path);
    }
  }

  /** Deletes a day's folder that holds nothing any more. */
  static void deleteIfEmpty(FileSystem fs, Path folder) throws IOException {
    if (isOurs(folder.getName())
        && fs.exists(folder)
        && fs.listStatus(folder, path -> !isSidecar(path.getName())).length == 0) {
      fs.delete(folder, true);
    }
  }

  private static boolean isSidecar(String name) {
    return name.endsWith(".crc") || name.equals(".DS_Store");
  }

  /** Refuses to replace a day's folder that someone has put a file in. */
  static void requireReplaceable(FileSystem fs, Path entry) throws IOException {
    for (FileStatus inside : fs.listStatus(entry)) {
      String name = inside.getPath().getName();
      if (!isOurs(name) && !isSidecar(name)) {
        throw new ColonnadeException(
            "%s would be replaced, but holds %s, which Colonnade did not write. Move it elsewhere"
                .formatted(entry, name));
      }
    }
  }
}
