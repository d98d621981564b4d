package io.colonnade.jobs.ingest.formats;

import io.colonnade.jobs.files.FileSystems;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.Globs;
import io.colonnade.storage.LocalPaths;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Finds the files that a command is to read. */
public final class InputFiles {
  /** Looks into a file. */
  public interface Opener<T> {
    T open(Path path, long length) throws IOException;
  }

  private InputFiles() {}

  /** The files that the arguments name, in their order; those of a folder or glob by name. */
  public static <T> List<T> find(List<String> arguments, Configuration conf, Opener<T> opener) {
    List<T> files = new ArrayList<>();
    for (String argument : arguments) {
      Map<Path, Long> lengths = new TreeMap<>();
      try {
        Path path = FileSystems.path(argument);
        FileSystem fs = FileSystems.of(path, conf);
        collect(fs, Globs.expand(fs, path, InputFiles::isVisible), lengths);
      } catch (IOException e) {
        throw unreadable(argument, e);
      }
      if (lengths.isEmpty()) {
        throw new ColonnadeException("No file found at " + argument);
      }
      lengths.forEach((path, length) -> files.add(open(path, length, opener)));
    }
    return files;
  }

  private static void collect(FileSystem fs, List<FileStatus> found, Map<Path, Long> lengths)
      throws IOException {
    for (FileStatus status : found) {
      if (status.isDirectory()) {
        collect(fs, List.of(fs.listStatus(status.getPath(), InputFiles::isVisible)), lengths);
      } else if (status.getLen() > 0 || !status.getPath().getName().startsWith("part-")) {
        // Spark leaves an empty part for a task that had no rows.
        lengths.put(status.getPath(), status.getLen());
      }
    }
  }

  private static boolean isVisible(Path path) {
    return !path.getName().startsWith(".") && !path.getName().startsWith("_");
  }

  private static <T> T open(Path path, long length, Opener<T> opener) {
    String name = LocalPaths.show(path);
    if (length == 0) {
      throw new ColonnadeException(name + " is empty, or a pipe, which cannot be read twice");
    }
    try {
      return opener.open(path, length);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** As Spark sizes the splits of its own file sources, and by the same settings. */
  public static long splitSize(SparkSession spark, long bytes) {
    long share = bytes / spark.sparkContext().defaultParallelism() + 1;
    return Math.min(
        spark.sessionState().conf().filesMaxPartitionBytes(),
        Math.max(spark.sessionState().conf().filesOpenCostInBytes(), share));
  }

  /** The number of tasks for some splits. Small files share a task. */
  public static int tasks(SparkSession spark, int splits, long bytes) {
    long most = spark.sparkContext().defaultParallelism() * (4 + bytes / splitSize(spark, bytes));
    return (int) Math.max(1, Math.min(splits, most));
  }

  public static ColonnadeException unreadable(String name, IOException cause) {
    String reason =
        cause instanceof CharacterCodingException
            ? "it is not in the encoding that --encoding names"
            : cause.getMessage();
    return new ColonnadeException("Cannot read " + name + ": " + reason, cause);
  }
}
