package io.colonnade.storage.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.schema.CqlDdl;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/**
 * Writes a table as one {@code keyspace/table} folder for sstableloader and {@code nodetool
 * import}. The folder appears only when it is complete.
 */
public final class SSTableExport implements TableWrite {
  private final Folder target;
  private final Folder staging;
  private final FileWriters writers;

  private SSTableExport(
      Folder out, TableSchema schema, WriteRequest request, SSTableFormat format) {
    Folder keyspace = out.child(PathNames.encode(schema.keyspace()));
    target = keyspace.child(PathNames.encode(schema.name()));
    staging = keyspace.child(".export-" + UUID.randomUUID());
    writers =
        FileWriters.of(Workspace.start(staging, format, out.clock().millis()), schema, request);
    requireFreeTarget();
  }

  /** Prepares the export of rows or raw cells into {@code out}, under the names in the schema. */
  public static TableWrite write(
      TableSchema schema,
      WriteRequest request,
      String out,
      Configuration configuration,
      SSTableFormat format) {
    return new SSTableExport(Folder.of(out, configuration), schema, request, format);
  }

  @Override
  public Writers start() {
    return writers;
  }

  @Override
  public void commit(List<Receipt> receipts) {
    try {
      target.run("write to", () -> gather(new TaskFiles(writers.workspace(), receipts)));
    } finally {
      abort(receipts);
    }
  }

  @Override
  public void abort(List<Receipt> receipts) {
    staging.attempt("tidy", () -> staging.volume().delete(staging.path()));
  }

  /** Numbers the files from 1: Cassandra 4.0 and 3.11 take only small integers as generations. */
  private void gather(TaskFiles files) throws IOException {
    Volume volume = staging.volume();
    files.requirePresent();
    files.stamp(staging.nowMicros());
    Folder complete = staging.child("complete");
    volume.makeFolders(complete.path());
    int generation = 0;
    for (StoredFile file : files.files()) {
      String prefix = writers.workspace().format().prefix(++generation);
      for (Component component : file.lengths().keySet()) {
        volume.move(file.component(staging, component), complete.file(prefix + component.suffix()));
      }
    }
    // As in a snapshot: loaders ignore it, and readers find the names of the keys there.
    volume.write(complete.file("schema.cql"), CqlDdl.script(writers.schema()).getBytes(UTF_8));
    volume.syncFolder(complete.path());
    requireFreeTarget();
    volume.deleteIfEmpty(target.path());
    volume.move(complete.path(), target.path());
    volume.syncFolder(target.parent().path());
  }

  /** Files of an earlier export would be loaded along with the new ones. */
  private void requireFreeTarget() {
    if (!target.list().isEmpty()) {
      throw new ColonnadeException(
          "Cannot export to %s, which is not empty; remove it or choose another folder"
              .formatted(target));
    }
  }
}
