package io.colonnade.jobs.output;

import io.colonnade.jobs.files.FileSystems;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.LocalPaths;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * A folder of Parquet that changes only once its new files are complete. Readers skip names that
 * start with an underscore, so the bookkeeping lives inside it. {@link Swap} adds to these files:
 *
 * <pre>
 * _colonnade/definition        what the folder holds
 * _colonnade/source            the id of the table that it came from, if that is known
 * _colonnade/staging-TIME-ID/  a run's new entries; TIME, since S3 does not date folders
 * </pre>
 */
final class OutputFolder implements Closeable {
  private static final String METADATA = "_colonnade";
  private static final String DEFINITION = "definition";
  private static final Pattern STAGING = Pattern.compile("staging-(\\d{1,18})-.+");
  private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

  private final FileSystem fs;
  private final Path root;
  private final String definition;
  private final Rerun rerun;
  private final Predicate<String> inScope;
  private final Path metadata;
  private final Path marker;
  private final Path source;
  private final Path staging;
  private final Set<String> kept = new HashSet<>();
  private List<String> outgoing = List.of();

  private OutputFolder(
      FileSystem fs, Path root, String definition, Rerun rerun, Predicate<String> inScope) {
    this.fs = fs;
    this.root = root;
    this.definition = definition.strip();
    this.rerun = rerun;
    this.inScope = inScope;
    metadata = new Path(root, METADATA);
    marker = new Path(metadata, DEFINITION);
    source = new Path(metadata, "source");
    staging = new Path(metadata, "staging-" + System.currentTimeMillis() + "-" + UUID.randomUUID());
  }

  /**
   * Refuses a folder that holds anything but earlier output of the same definition.
   *
   * @param inScope selects by name the entries (files or day folders) that this run replaces
   */
  static OutputFolder open(
      SparkSession spark,
      String directory,
      String definition,
      Rerun rerun,
      Predicate<String> inScope)
      throws IOException {
    StoreFolders.requireOutside(spark, "--out", directory);
    Path path = FileSystems.path(directory);
    return open(
        FileSystems.of(path, spark.sessionState().newHadoopConf()),
        path,
        definition,
        rerun,
        inScope);
  }

  static OutputFolder open(
      FileSystem fs, Path path, String definition, Rerun rerun, Predicate<String> inScope)
      throws IOException {
    OutputFolder folder = new OutputFolder(fs, fs.makeQualified(path), definition, rerun, inScope);
    if (fs.exists(folder.metadata)) {
      try (Swap swap = new Swap(fs, folder.root, folder.metadata)) {
        folder.outgoing = folder.inspect(swap);
      }
    } else {
      folder.requireEmpty();
    }
    return folder;
  }

  /** What a folder holds, or the empty string if it has no output. */
  static String definitionAt(SparkSession spark, String directory) throws IOException {
    Path marker = new Path(new Path(FileSystems.path(directory), METADATA), DEFINITION);
    FileSystem fs = FileSystems.of(marker, spark.sessionState().newHadoopConf());
    return fs.exists(marker) ? Swap.read(fs, marker).strip() : "";
  }

  /** Checks that the folder holds this output, and lists the entries that the run replaces. */
  private List<String> inspect(Swap swap) throws IOException {
    if (!fs.exists(marker)) {
      requireEmpty();
      return List.of();
    }
    String held = swap.read(marker).strip();
    if (!held.equals(definition)) {
      throw new ColonnadeException(
          "%s holds the %s, not the %s. Pass another --out, or remove the folder"
              .formatted(LocalPaths.show(root), held, definition));
    }
    rerun.requireSource(LocalPaths.show(root), sourceId(swap));
    swap.undoUnfinished();
    List<String> names = Entries.in(fs, root).stream().filter(inScope).toList();
    for (String name : names) {
      Entries.requireReplaceable(fs, new Path(root, name));
    }
    return names;
  }

  private String sourceId(Swap swap) throws IOException {
    return fs.exists(source) ? swap.read(source).strip() : "";
  }

  private void requireEmpty() throws IOException {
    if (fs.exists(root) && fs.listStatus(root, OutputFolder::isForeign).length > 0) {
      throw new ColonnadeException(
          "--out %s holds what Colonnade did not write. Pass a new or empty folder"
              .formatted(LocalPaths.show(root)));
    }
  }

  private static boolean isForeign(Path path) {
    return !path.getName().equals(METADATA) && !path.getName().startsWith(".");
  }

  /** Where to write the new entries. It does not exist yet. */
  Path staging() {
    return staging;
  }

  /** The entries that this run replaces. */
  List<Path> outgoing() {
    return outgoing.stream().map(name -> new Path(root, name)).toList();
  }

  /** The entries that this run has written so far. */
  List<Path> staged() throws IOException {
    return Entries.in(fs, staging).stream().map(name -> new Path(staging, name)).toList();
  }

  /** Keeps an entry that this run would otherwise remove. */
  void keep(Path entry) {
    kept.add(entry.getName());
  }

  /** Moves the staged entries in, and removes the old ones in scope. */
  void publish() throws IOException {
    try (Swap swap = new Swap(fs, root, metadata)) {
      if (!inspect(swap).equals(outgoing)) {
        throw new ColonnadeException(
            "Another run changed %s meanwhile. Run this one again"
                .formatted(LocalPaths.show(root)));
      }
      if (!fs.exists(marker)) {
        swap.write(marker, List.of(definition), staging);
      }
      swap.exchange(outgoing.stream().filter(name -> !kept.contains(name)).toList(), staging);
      if (!sourceId(swap).equals(rerun.sourceId())) {
        Entries.delete(fs, source);
        swap.write(source, List.of(rerun.sourceId()), staging);
      }
    }
  }

  /** Removes this run's staging folder, and those of runs that were killed long ago. */
  @Override
  public void close() throws IOException {
    fs.delete(staging, true);
    if (fs.exists(metadata)) {
      long abandonedBefore = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
      for (FileStatus other : fs.listStatus(metadata)) {
        Matcher name = STAGING.matcher(other.getPath().getName());
        if (name.matches() && Long.parseLong(name.group(1)) < abandonedBefore) {
          fs.delete(other.getPath(), true);
        }
      }
    }
  }
}
