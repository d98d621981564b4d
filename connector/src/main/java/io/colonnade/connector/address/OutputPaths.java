package io.colonnade.connector.address;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.FileSystemCache;
import io.colonnade.storage.backend.store.StoreTable;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Keeps output out of the folder of a store's table, which is deleted whole with the table. */
public final class OutputPaths {
  private OutputPaths() {}

  /** Refuses a folder, which need not exist, that is a store's table or lies inside one. */
  public static void requireOutsideTables(String folder, Configuration configuration) {
    try {
      FileSystem files = FileSystemCache.get(new Path(folder), configuration);
      Path path = files.makeQualified(new Path(folder));
      if ("file".equals(path.toUri().getScheme())) {
        // A symbolic link may lead into a table.
        path = new Path(new File(path.toUri().getPath()).getCanonicalFile().toURI());
      }
      for (; path != null; path = path.getParent()) {
        if (hasManifests(files, path) && StoreTable.open(path.toString(), configuration) != null) {
          throw new ColonnadeException(
              "Cannot write inside %s, the folder of a store's table: DROP TABLE would delete the output too. Choose a folder outside it"
                  .formatted(path.toUri().getPath()));
        }
      }
    } catch (IOException e) {
      throw new ColonnadeException("Cannot open the output folder: " + e.getMessage(), e);
    }
  }

  private static boolean hasManifests(FileSystem files, Path folder) {
    try {
      return files.exists(new Path(folder, "_manifest"));
    } catch (IOException e) {
      // A user may be allowed into one prefix of a bucket and not into those above it.
      return false;
    }
  }
}
