package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.WriteRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The whole state of a table at one version.
 *
 * @param time when it was committed, in milliseconds. It is never earlier than the previous
 *     version's
 * @param tableId distinguishes a table from an earlier or later one in the same folder
 * @param epochs the last epoch that each streaming query committed
 */
public record Manifest(
    long version,
    long time,
    String operation,
    String tableId,
    TableSchema schema,
    Marks marks,
    Map<String, Long> epochs,
    List<StoredFile> files) {

  /**
   * The high-water marks of all earlier commits. None ever decreases.
   *
   * @param lastTimestamp the highest timestamp that the store has assigned
   * @param lastChange the last version that changed rows
   * @param lastReset the last version that discarded all earlier rows
   * @param abandonedBefore writes that started before this time may have lost their files
   */
  public record Marks(long lastTimestamp, long lastChange, long lastReset, long abandonedBefore) {}

  /** The state of a folder before its first commit. */
  public static Manifest initial(TableSchema schema) {
    return new Manifest(0, 0, "", "", schema, new Marks(0, 0, 0, 0), Map.of(), List.of());
  }

  /** A copy with the next version number, for a commit to change. */
  Manifest next(String nextOperation, long now) {
    return new Manifest(
        version + 1, Math.max(time, now), nextOperation, tableId, schema, marks, epochs, files);
  }

  /** A new, empty table in the same folder. */
  public Manifest replacedBy(String newId, TableSchema newSchema) {
    return new Manifest(version, time, operation, newId, newSchema, marks, Map.of(), files)
        .emptied();
  }

  public Manifest emptied() {
    return withFiles(List.of())
        .withMarks(new Marks(marks.lastTimestamp, version, version, marks.abandonedBefore));
  }

  /** Adds files that change the table's rows. */
  public Manifest adding(List<StoredFile> added) {
    return compacted(List.of(), added)
        .withMarks(new Marks(marks.lastTimestamp, version, marks.lastReset, marks.abandonedBefore));
  }

  /** Replaces files with others that hold the same rows. */
  public Manifest compacted(List<StoredFile> removed, List<StoredFile> added) {
    Set<StoredFile> gone = Set.copyOf(removed);
    return withFiles(
        Stream.concat(files.stream().filter(file -> !gone.contains(file)), added.stream())
            .toList());
  }

  public Manifest withSchema(TableSchema newSchema) {
    return new Manifest(version, time, operation, tableId, newSchema, marks, epochs, files);
  }

  public Manifest withLastTimestamp(long timestamp) {
    return withMarks(
        new Marks(timestamp, marks.lastChange, marks.lastReset, marks.abandonedBefore));
  }

  Manifest abandoningBefore(long startTime) {
    long bound = Math.max(marks.abandonedBefore, startTime);
    return withMarks(new Marks(marks.lastTimestamp, marks.lastChange, marks.lastReset, bound));
  }

  /**
   * Whether a stream's epoch is already committed. Spark replays only a query's last batch, so an
   * earlier number means a reset checkpoint, and is refused.
   */
  public boolean hasEpoch(WriteRequest.Epoch epoch) {
    Long last = epochs.get(epoch.queryId());
    if (last != null && epoch.number() < last) {
      throw new ColonnadeException(
          ("Cannot write batch %d of a stream to %s, which already has its batch %d: the checkpoint"
                  + " was set back or partly deleted. Start the stream with a new checkpoint folder")
              .formatted(epoch.number(), schema.qualifiedName(), last));
    }
    return last != null && epoch.number() == last;
  }

  public Manifest withEpoch(WriteRequest.Epoch epoch) {
    Map<String, Long> changed = new TreeMap<>(epochs);
    changed.put(epoch.queryId(), epoch.number());
    return new Manifest(version, time, operation, tableId, schema, marks, changed, files);
  }

  public Commit describe() {
    long bytes = files.stream().mapToLong(StoredFile::storedLength).sum();
    return new Commit(version, Instant.ofEpochMilli(time), operation, files.size(), bytes);
  }

  Manifest withFiles(List<StoredFile> newFiles) {
    return new Manifest(version, time, operation, tableId, schema, marks, epochs, newFiles);
  }

  private Manifest withMarks(Marks newMarks) {
    return new Manifest(version, time, operation, tableId, schema, newMarks, epochs, files);
  }
}
