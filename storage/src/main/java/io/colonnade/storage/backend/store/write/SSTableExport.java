package io.colonnade.storage.backend.store.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.log.Workspace;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.volume.PathNames;
import io.colonnade.storage.backend.store.volume.Volume;
import io.colonnade.storage.files.Parallel;
import io.colonnade.storage.model.ddl.CqlDdl;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.sstable.writer.StatisticsWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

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
        FileWriters.of(
            Workspace.start(staging, format, false, out.clock().millis()), schema, request);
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
    staging.tryRun("tidy", () -> staging.volume().delete(staging.path()));
  }

  /** Numbers the files from 1: Cassandra 4.0 and 3.11 take only small integers as generations. */
  private void gather(TaskFiles files) throws IOException {
    Volume volume = staging.volume();
    files.requirePresent();
    files.stamp(staging.nowMicros());
    Parallel.map(
        files.files().stream().filter(file -> file.timestampShift() != 0).toList(),
        file -> staging.get("write to", () -> applyShift(file)));
    ObjectNode manifest = ChecksummedJson.object();
    ArrayNode dataFiles = manifest.putArray("files");
    Folder complete = staging.child("complete");
    volume.makeFolders(complete.path());
    int generation = 0;
    for (StoredFile file : files.files()) {
      String prefix = writers.workspace().format().prefix(++generation);
      dataFiles.add(prefix + Component.DATA.suffix());
      for (Component component : file.lengths().keySet()) {
        volume.move(file.component(staging, component), complete.file(prefix + component.suffix()));
      }
    }
    // As in a snapshot, loaders ignore this file and readers get the key columns' names from it.
    volume.write(complete.file("schema.cql"), script(writers.schema()).getBytes(UTF_8));
    // An object store moves the files one by one. This list lets a reader notice missing ones.
    volume.write(complete.file("manifest.json"), manifest.toString().getBytes(UTF_8));
    volume.syncFolder(complete.path());
    requireFreeTarget();
    volume.deleteIfEmpty(target.path());
    volume.move(complete.path(), target.path());
    volume.syncFolder(target.parent().path());
  }

  /**
   * A server cannot apply a timestamp shift, so it is added to the timestamp base in Statistics.db.
   */
  private Path applyShift(StoredFile file) throws IOException {
    Path path = file.component(staging, Component.STATISTICS);
    byte[] content = staging.volume().read(path);
    if (content == null) {
      throw new FileNotFoundException(path + " is not there");
    }
    staging
        .volume()
        .write(
            path,
            StatisticsWriter.shiftTimestamps(
                writers.workspace().format(), content, file.timestampShift()));
    return path;
  }

  /** A server lists columns by name, so the comment keeps the order in which they were declared. */
  private static String script(TableSchema schema) {
    return CqlDdl.script(
        schema.withOptions(DeclaredOrder.optionsOnServer(schema)).withMasks(Map.of()));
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
