package io.colonnade.jobs.cli;

import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.TableName;
import io.colonnade.storage.ColonnadeException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The other side of a comparison. */
public final class ComparedOptions {
  private static final String CATALOG = "wc_other";

  @Option(
      names = "--since",
      paramLabel = "VERSION|TAG",
      description = "Compare with an earlier version of the store, or an earlier backup.")
  @Nullable String since;

  @Option(
      names = "--into",
      paramLabel = "KEYSPACE.TABLE",
      description = "The other table's name, or KEYSPACE.*. Default: the same name.")
  @Nullable String into;

  @Option(names = "--to-store", paramLabel = "DIR", description = "The other is in this store.")
  @Nullable String store;

  @Option(
      names = "--to-host",
      paramLabel = "HOST[:PORT]",
      description = "The other is in this cluster.")
  @Nullable String host;

  @Option(
      names = "--to-snapshot",
      paramLabel = "DIR",
      description = "The other is in this bucket or data directory.")
  @Nullable String snapshot;

  @Option(names = "--to-tag", paramLabel = "TAG", description = "With --to-snapshot: its backup.")
  @Nullable String tag;

  /** The earlier state, or null if the other side is another table. */
  public @Nullable String since() {
    return since;
  }

  /** Refuses options that name no other side, or several. */
  public void check() {
    long places = Stream.of(store, host, snapshot).filter(Objects::nonNull).count();
    if (places > 1 || (since != null) == (places == 1 || into != null)) {
      throw new ColonnadeException(
          "Say what to compare with: either --since, or --into and at most one of --to-store, --to-host and --to-snapshot");
    }
    if (tag != null && snapshot == null) {
      throw new ColonnadeException("--to-tag goes with --to-snapshot");
    }
  }

  /** Where the other table is, which by default is where the first is. */
  public Catalog catalog(Catalog first) {
    SparkSession spark = first.spark();
    if (store != null) {
      return Catalog.store(spark, CATALOG, store);
    } else if (host != null) {
      return Catalog.cluster(spark, CATALOG, host);
    }
    return snapshot == null
        ? first
        : Catalog.backups(spark, CATALOG, List.of(snapshot), tag, null, null).chooseBackup();
  }

  public TableName name(TableName first) {
    return into == null ? first : TableName.parse(into, first.keyspace());
  }
}
