package io.colonnade.jobs.files;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Recognises the folders that a store owns, by any spelling of their paths. */
public final class StoreFolders {
  private static final String MANIFESTS = "_manifest";
  private static final String KEYSPACE_FILE = "keyspace.json";

  /** Elsewhere a store is only read, so it deletes nothing there. */
  private static final Set<String> WRITABLE =
      Set.of("file", "hdfs", "viewfs", "webhdfs", "swebhdfs");

  private StoreFolders() {}

  /** Refuses an output folder that dropping a table, or cleaning it up, would delete. */
  public static void requireOutside(SparkSession spark, String option, String directory) {
    try {
      FileSystem fs = fileSystem(spark, directory);
      Path folder = WRITABLE.contains(fs.getUri().getScheme()) ? resolve(fs, directory) : null;
      for (; folder != null; folder = folder.getParent()) {
        if (fs.exists(Globs.child(folder, MANIFESTS))
            || fs.exists(Globs.child(folder, KEYSPACE_FILE))) {
          throw inside(option, directory, FileSystems.name(folder));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Also refuses a folder inside {@code keyspace}, a keyspace's folder that may not exist yet. */
  public static void requireOutside(
      SparkSession spark, String option, String directory, String keyspace) {
    if ((realName(spark, directory) + "/").startsWith(realName(spark, keyspace) + "/")) {
      throw inside(option, directory, keyspace);
    }
  }

  private static ColonnadeException inside(String option, String directory, String owned) {
    return new ColonnadeException(
        ("%s %s is within %s, where a store keeps its tables, so DROP TABLE could delete it."
                + " Choose a folder outside the store")
            .formatted(option, directory, owned));
  }

  /** One name for all spellings of a folder, which need not exist. */
  public static String realName(SparkSession spark, String directory) {
    try {
      FileSystem fs = fileSystem(spark, directory);
      // For HDFS this is the name node's address and port, however the URI names them.
      String service = fs.getCanonicalServiceName();
      return (service == null ? fs.getUri() : service) + resolve(fs, directory).toUri().getPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean isTable(SparkSession spark, String directory) {
    try {
      return fileSystem(spark, directory).exists(new Path(FileSystems.path(directory), MANIFESTS));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a keyspace that a catalog found in a folder is a store's. */
  public static boolean isKeyspace(SparkSession spark, String directory, String keyspace) {
    // A store escapes other names. A plain one spares listing a folder of many SSTables.
    String glob = (keyspace.matches("\\w+") ? keyspace : "*") + "/" + KEYSPACE_FILE;
    try {
      Path file = new Path(FileSystems.path(directory), glob);
      return !Globs.expand(fileSystem(spark, directory), file, any -> true).isEmpty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FileSystem fileSystem(SparkSession spark, String directory) throws IOException {
    return FileSystems.of(FileSystems.path(directory), spark.sessionState().newHadoopConf());
  }

  private static Path resolve(FileSystem fs, String directory) throws IOException {
    Path path = fs.makeQualified(FileSystems.path(directory));
    return fs.getUri().getScheme().equals("file")
        ? new Path("file", null, new File(path.toUri().getPath()).getCanonicalPath())
        : path;
  }
}
