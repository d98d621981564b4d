package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.Workspace;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;

/**
 * Opens the writers for the tasks of one write.
 *
 * @param nowSeconds the second from which TTLs count, which is the same for every attempt
 * @param bufferBytes the most memory in which a task sorts, or 0 to let {@link SortMemory} decide
 */
public record FileWriters(
    Workspace workspace,
    TableSchema schema,
    WriteRequest request,
    long nowSeconds,
    long bufferBytes)
    implements TableWrite.Writers {
  public static FileWriters of(Workspace workspace, TableSchema schema, WriteRequest request) {
    Storable.check(schema);
    if (request.ifNotExists()) {
      throw new ColonnadeException(
          "Cannot write to %s with ifNotExists, which only a cluster offers"
              .formatted(schema.qualifiedName()));
    }
    long now = workspace.data().clock().instant().getEpochSecond();
    return new FileWriters(workspace, schema, request, now, 0);
  }

  @Override
  public RowWriter rows(int task, long attempt, Counters counters) {
    return new SortingRowWriter(this, new AttemptFolder(workspace, attempt), counters);
  }

  @Override
  public CellWriter cells(int task, long attempt, Counters counters) {
    return new FileCellWriter(this, new AttemptFolder(workspace, attempt), counters);
  }
}
