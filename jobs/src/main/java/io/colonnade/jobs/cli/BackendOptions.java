package io.colonnade.jobs.cli;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.storage.ColonnadeException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The back end that a command works on. */
public final class BackendOptions {
  private static final String CATALOG = "wc";

  @Option(names = "--store", paramLabel = "DIR", description = "A store; the first write makes it.")
  @Nullable String store;

  @Option(names = "--host", paramLabel = "HOST[:PORT]", description = "A node of a live cluster.")
  @Nullable String host;

  @Option(
      names = "--snapshot",
      paramLabel = "DIR|GLOB",
      description =
          "A Medusa or Scylla Manager bucket, data directories or one table's SSTables. For several"
              + " nodes, repeat it or give a quoted glob such as 'node*/data'.")
  @Nullable List<String> snapshot;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description =
          "With --snapshot: the backup or snapshot to read; a bucket also takes 'latest'.")
  @Nullable String tag;

  @Option(
      names = "--cql",
      paramLabel = "CQL|FILE",
      description = "With --snapshot: the table's definition, if the files come without one.")
  @Nullable String cql;

  @Option(
      names = "--replicas",
      paramLabel = "quorum|one|any",
      description = "With --snapshot: the replicas that every token range needs. Default: quorum.")
  @Nullable String replicas;

  public boolean namesBackup() {
    return tag != null;
  }

  /** A snapshot's catalog, before a backup is chosen. By default it shows an incomplete one too. */
  public Catalog toInspect(SparkSession spark) {
    if (snapshot == null || store != null || host != null) {
      throw new ColonnadeException("Pass the backup to inspect as --snapshot DIR");
    }
    replicas = Objects.requireNonNullElse(replicas, "any");
    return Catalog.backups(spark, CATALOG, snapshot, tag, definition(), replicas);
  }

  public boolean isGiven() {
    return store != null || host != null || snapshot != null;
  }

  /** These options as command-line arguments, for a command that writes. */
  public List<String> arguments() {
    requireWritable();
    return store != null
        ? List.of("--store", store)
        : List.of("--host", Objects.requireNonNull(host));
  }

  public Catalog toRead(SparkSession spark) {
    if (Stream.<@Nullable Object>of(store, host, snapshot).filter(Objects::nonNull).count() != 1) {
      throw new ColonnadeException("Pass one of --store DIR, --host HOST[:PORT] or --snapshot DIR");
    }
    if (snapshot != null) {
      return Catalog.backups(spark, CATALOG, snapshot, tag, definition(), replicas).chooseBackup();
    }
    if (tag != null || cql != null || replicas != null) {
      throw new ColonnadeException("--tag, --cql and --replicas go with --snapshot");
    }
    return store != null
        ? Catalog.store(spark, CATALOG, store)
        : Catalog.cluster(spark, CATALOG, Objects.requireNonNull(host));
  }

  public Catalog toWrite(SparkSession spark) {
    requireWritable();
    Catalog catalog = toRead(spark);
    if (store != null) {
      StoreFolders.requireOutside(spark, "--store", store);
    }
    return catalog;
  }

  /** The text of --cql, or that of the file which it names. */
  private @Nullable String definition() {
    if (cql == null || !(cql.endsWith(".cql") || new File(cql).exists())) {
      return cql;
    }
    try {
      return Files.readString(Path.of(cql));
    } catch (IOException e) {
      throw new ColonnadeException("Cannot read --cql %s: %s".formatted(cql, e), e);
    }
  }

  private void requireWritable() {
    if (snapshot != null || (store == null) == (host == null)) {
      throw new ColonnadeException(
          "Pass one of --store DIR or --host HOST[:PORT]"
              + (snapshot == null ? "" : "; a snapshot is never written to"));
    }
  }
}
