package io.colonnade.jobs.cli;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.storage.ColonnadeException;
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
      paramLabel = "DIR",
      description = "One table's SSTables or a data directory, to read.")
  @Nullable String snapshot;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description = "With --snapshot: read the snapshot of this name, not the live files.")
  @Nullable String tag;

  @Option(
      names = "--cql",
      paramLabel = "CQL",
      description = "With --snapshot: the table's definition, if the files come without one.")
  @Nullable String cql;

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
    if (Stream.of(store, host, snapshot).filter(Objects::nonNull).count() != 1) {
      throw new ColonnadeException("Pass one of --store DIR, --host HOST[:PORT] or --snapshot DIR");
    }
    if (snapshot != null) {
      return Catalog.snapshot(spark, CATALOG, snapshot, tag, cql);
    }
    if (tag != null || cql != null) {
      throw new ColonnadeException("--tag and --cql go with --snapshot");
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

  private void requireWritable() {
    if (snapshot != null || (store == null) == (host == null)) {
      throw new ColonnadeException(
          "Pass one of --store DIR or --host HOST[:PORT]"
              + (snapshot == null ? "" : "; a snapshot is never written to"));
    }
  }
}
