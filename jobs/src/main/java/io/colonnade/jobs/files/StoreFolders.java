package io.colonnade.jobs.files;

import static io.colonnade.storage.EnclosingFolders.KEYSPACE_MARKER;
import static io.colonnade.storage.EnclosingFolders.TABLE_MARKER;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.EnclosingFolders;
import io.colonnade.storage.Globs;
import io.colonnade.storage.LocalPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Recognises the folders that a store owns, by any spelling of their paths. */
public final class StoreFolders {
  private interface Question<T> {
    T ask(FileSystem fs, Path path) throws IOException;
  }

  private StoreFolders() {}

  /** Refuses an output folder that dropping a table, or cleaning it up, would delete. */
  public static void requireOutside(SparkSession spark, String option, String directory) {
    for (String marker : List.of(TABLE_MARKER, KEYSPACE_MARKER)) {
      List<Path> owned =
          ask(spark, directory, (fs, path) -> EnclosingFolders.marked(fs, path, marker));
      if (!owned.isEmpty()) {
        throw inside(option, directory, LocalPaths.show(owned.get(0)));
      }
    }
  }

  /** Refuses an output folder inside the folder of a keyspace that may not exist yet. */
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

  /** A name that is the same for all spellings of a folder, which need not exist. */
  public static String realName(SparkSession spark, String directory) {
    return ask(spark, directory, StoreFolders::realName);
  }

  private static String realName(FileSystem fs, Path path) throws IOException {
    // For HDFS this is the name node's address and port, however the URI names them.
    String service = fs.getCanonicalServiceName();
    return (service == null ? fs.getUri() : service)
        + LocalPaths.canonical(fs.makeQualified(path)).toUri().getPath();
  }

  public static boolean isTable(SparkSession spark, String directory) {
    return ask(spark, directory, (fs, path) -> fs.exists(new Path(path, TABLE_MARKER)));
  }

  /** Whether a keyspace that a catalog found in a folder belongs to a store. */
  public static boolean isKeyspace(SparkSession spark, String directory, String keyspace) {
    // A store escapes unusual names, so their folders have to be found by a glob. That is avoided
    // for a plain name, since it would list a folder that may hold many SSTables.
    String glob = (keyspace.matches("\\w+") ? keyspace : "*") + "/" + KEYSPACE_MARKER;
    return !ask(spark, directory, (fs, path) -> Globs.expand(fs, new Path(path, glob), any -> true))
        .isEmpty();
  }

  private static <T> T ask(SparkSession spark, String directory, Question<T> question) {
    Path path = FileSystems.path(directory);
    try {
      return question.ask(FileSystems.of(path, spark.sessionState().newHadoopConf()), path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
