package io.colonnade.jobs.cli;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.TableName;
import io.colonnade.storage.ColonnadeException;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The table that a command writes, when it reads another. */
public final class TargetOptions {
  private static final String CATALOG = "wc_target";

  @Option(names = "--into", paramLabel = "KEYSPACE.TABLE", description = "The table to write.")
  @Nullable String into;

  @Option(names = "--to-store", paramLabel = "DIR", description = "Write it in this store.")
  @Nullable String store;

  @Option(
      names = "--to-host",
      paramLabel = "HOST[:PORT]",
      description = "Write it in this cluster.")
  @Nullable String host;

  public boolean isGiven() {
    return into != null || store != null || host != null;
  }

  public boolean namesTable() {
    return into != null;
  }

  /** The target, which is in the source's back end and has its names unless the options differ. */
  public CatalogTable table(CatalogTable source) {
    TableName name = into == null ? source.name() : TableName.parse(into, source.name().keyspace());
    CatalogTable target = new CatalogTable(catalog(source), name);
    if (target.isSame(source)) {
      throw new ColonnadeException("The target is " + source + ", the table that is being read");
    }
    return target;
  }

  private Catalog catalog(CatalogTable source) {
    SparkSession spark = source.catalog().spark();
    if (store != null && host != null) {
      throw new ColonnadeException("Pass either --to-store or --to-host");
    }
    if (store != null) {
      StoreFolders.requireOutside(spark, "--to-store", store);
      return Catalog.store(spark, CATALOG, store);
    }
    if (host != null) {
      return Catalog.cluster(spark, CATALOG, host);
    }
    if (source.catalog().kind() == Catalog.Kind.SNAPSHOT) {
      throw new ColonnadeException("A snapshot is never written to. Add --to-store or --to-host");
    }
    return source.catalog();
  }
}
