package io.colonnade.jobs.cli;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.jobs.table.Catalog;
import io.colonnade.jobs.table.CatalogTable;
import io.colonnade.jobs.table.TableName;
import io.colonnade.storage.ColonnadeException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command's second table: the one that it writes, or compares the first with. */
public final class TargetOptions {
  /** The name of its catalog, if it is in another back end. */
  public static final String CATALOG = "wc_target";

  @Option(
      names = "--into",
      paramLabel = "KEYSPACE.TABLE",
      description = "The table to write, or to compare with.")
  @Nullable String into;

  @Option(names = "--to-store", paramLabel = "DIR", description = "That table is in this store.")
  @Nullable String store;

  @Option(
      names = "--to-host",
      paramLabel = "HOST[:PORT]",
      description = "That table is in this cluster.")
  @Nullable String host;

  public boolean isGiven() {
    return namesTable() || namesBackend();
  }

  public boolean namesTable() {
    return into != null;
  }

  public boolean namesBackend() {
    return store != null || host != null;
  }

  /** The second table's name, which by default is the first's. */
  public TableName name(TableName first) {
    return into == null ? first : TableName.parse(into, first.keyspace());
  }

  /** Where the second table is, which by default is where the first is. */
  public Catalog catalog(Catalog first) {
    if (store != null && host != null) {
      throw new ColonnadeException("Pass either --to-store or --to-host");
    } else if (store != null) {
      return Catalog.store(first.spark(), CATALOG, store);
    }
    return host != null ? Catalog.cluster(first.spark(), CATALOG, host) : first;
  }

  /** The table to write. */
  public CatalogTable table(CatalogTable source) {
    if (store != null) {
      StoreFolders.requireOutside(source.catalog().spark(), "--to-store", store);
    }
    CatalogTable target = new CatalogTable(catalog(source.catalog()), name(source.name()));
    if (target.catalog().kind() == Catalog.Kind.SNAPSHOT) {
      throw new ColonnadeException("A snapshot is never written to. Add --to-store or --to-host");
    }
    if (target.isSame(source)) {
      throw new ColonnadeException("The target is " + source + ", the table that is being read");
    }
    return target;
  }
}
