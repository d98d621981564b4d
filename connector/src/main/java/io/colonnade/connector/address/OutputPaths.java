package io.colonnade.connector.address;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.EnclosingFolders;
import io.colonnade.storage.FileSystemCache;
import io.colonnade.storage.backend.store.StoreTable;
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
      Path output = new Path(folder);
      FileSystem files = FileSystemCache.get(output, configuration);
      for (Path path : EnclosingFolders.marked(files, output, EnclosingFolders.TABLE_MARKER)) {
        // A write that failed may have left the marker without a table.
        if (StoreTable.open(path.toString(), configuration) != null) {
          throw new ColonnadeException(
              "Cannot write inside %s, the folder of a store's table: DROP TABLE would delete the output too. Choose a folder outside it"
                  .formatted(path.toUri().getPath()));
        }
      }
    } catch (IOException e) {
      throw new ColonnadeException("Cannot open the output folder: " + e.getMessage(), e);
    }
  }
}
