package io.colonnade.connector.lineage;

import io.colonnade.storage.table.TableSnapshot;
import java.util.function.BooleanSupplier;

/**
 * The fact that a query read a table. Unlike the snapshot, it holds no list of files, so it can be
 * kept for as long as a checkpoint may live.
 *
 * @param staleness whether a commit has changed the table since
 */
public record TableRead(String location, BooleanSupplier staleness) {
  public static TableRead of(TableSnapshot snapshot) {
    return new TableRead(snapshot.table().location(), snapshot.staleness());
  }
}
