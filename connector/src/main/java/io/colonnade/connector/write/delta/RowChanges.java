package io.colonnade.connector.write.delta;

import static io.colonnade.storage.table.CellSink.NEVER;
import static io.colonnade.storage.table.RowEditor.NO_MARKER;

import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.RowEditor;
import io.colonnade.storage.table.RowEditor.NewValue;
import io.colonnade.storage.table.RowWriter;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Turns one task's deleted and updated rows into the tombstones and cells that change. */
final class RowChanges {
  static final String GIVE_TTL =
      "Set spark.colonnade.ttl to the seconds that the new values should live, or to 0 for ever";

  /**
   * What all tasks share.
   *
   * @param updated the columns of an updated row
   * @param readSecond the instant at which the scan judged TTLs
   */
  record Setup(
      StoredRow row,
      DeltaStatement statement,
      StructType updated,
      WriteOptions options,
      long readSecond)
      implements Serializable {}

  private final RowKeys keys;
  private final List<StoredColumn> columns = new ArrayList<>();
  private final List<StoredColumn> assigned = new ArrayList<>();

  /** Maps the index of each key column that is assigned to its place in an updated row. */
  private final Map<Integer, Integer> assignedKeys = new HashMap<>();

  private final int partitionSize;
  private final int listedSize;
  private final boolean deletesPartitions;
  private final boolean hasMarkers;
  private final long givenTtl;
  private final int defaultTtl;
  private final List<NewValue> regulars = new ArrayList<>();
  private final List<NewValue> statics = new ArrayList<>();

  // Each row of a partition asks for the same deletion or static value, and one is enough.
  private final Values lastDeleted = new Values();
  private final Values lastWithStatics = new Values();
  private final Set<Column> staticsWritten = new HashSet<>();

  RowChanges(Setup setup) {
    TableSchema schema = setup.row().schema();
    DeltaStatement statement = setup.statement();
    List<Column> key = schema.primaryKey();
    keys = new RowKeys(setup.row(), setup.options().zone());
    for (Column column : setup.row().others()) {
      var stored = new StoredColumn(column, StoredRow.ordinal(key.size(), columns.size()), setup);
      columns.add(stored);
      if (statement.assigns(column)) {
        assigned.add(stored);
      }
    }
    for (Column column : key) {
      if (statement.assigns(column)) {
        assignedKeys.put(key.indexOf(column), setup.updated().fieldIndex(column.name()));
      }
    }
    partitionSize = schema.partitionKey().size();
    listedSize = StoredRow.ordinal(key.size(), columns.size());
    deletesPartitions = statement.deletesPartitions(schema);
    hasMarkers = schema.layout() == TableSchema.Layout.CQL;
    givenTtl = setup.options().ttl().constant();
    defaultTtl = schema.defaultTtl();
  }

  void delete(InternalRow stored, RowEditor editor) {
    if (!stored.isNullAt(listedSize)) {
      if (keys.readListed(stored, stored.getInt(listedSize))) {
        editor.delete(keys.key());
      }
    } else if (deletesPartitions) {
      keys.readPartition(stored);
      columns.forEach(column -> isReplaceable(column, stored, editor));
      if (!keys.key().equals(lastDeleted)) {
        lastDeleted.set(keys.key());
        editor.delete(lastDeleted);
      }
    } else if (keys.readRow(stored)) {
      for (StoredColumn column : columns) {
        if (!column.isStatic()) {
          isReplaceable(column, stored, editor);
        }
      }
      editor.delete(keys.key());
    } else {
      deleteStatics(stored, editor);
    }
  }

  void update(InternalRow stored, InternalRow row, RowEditor editor) {
    boolean isRow = keys.readRow(stored);
    assignedKeys.forEach((column, ordinal) -> keys.requireSame(column, row, ordinal));
    regulars.clear();
    statics.clear();
    long longestRemoved = NO_MARKER;
    for (StoredColumn column : assigned) {
      byte[] bytes;
      try {
        bytes = column.newValue(row);
      } catch (ColonnadeException e) {
        throw keys.refusal("the value for %s does not fit: %s".formatted(column, e.getMessage()));
      }
      if (column.holds(stored, bytes) || !isReplaceable(column, stored, editor)) {
        continue;
      }
      long expiry = bytes == null ? NEVER : newExpiry(column, stored);
      (column.isStatic() ? statics : regulars).add(new NewValue(column.column(), bytes, expiry));
      if (bytes == null && !column.isStatic()) {
        long removed = column.hasCells(stored) ? column.lastExpiry(stored) : after(defaultTtl);
        longestRemoved = Math.max(longestRemoved, removed);
      }
    }
    if (!regulars.isEmpty() && !isRow) {
      throw keys.refusal(
          "it has only static values, so %s cannot be set. Leave out the rows whose clustering is null"
              .formatted(regulars.get(0).column().name()));
    }
    if (!regulars.isEmpty()) {
      editor.update(keys.key(), regulars, markerExpiry(row, longestRemoved));
    }
    writeStatics(editor);
  }

  /**
   * A row that CQL's UPDATE made has no marker, and would vanish with its last value. So a row that
   * loses its last value gets a marker, for as long as that value would have lived.
   */
  private long markerExpiry(InternalRow row, long longestRemoved) {
    if (longestRemoved == NO_MARKER
        || columns.stream().anyMatch(column -> !column.isStatic() && !column.isAbsent(row))) {
      return NO_MARKER;
    }
    if (!hasMarkers) {
      throw keys.refusal("with COMPACT STORAGE, a row without a value does not exist. Use DELETE");
    }
    return longestRemoved;
  }

  private void deleteStatics(InternalRow stored, RowEditor editor) {
    statics.clear();
    for (StoredColumn column : columns) {
      if (column.isStatic()) {
        isReplaceable(column, stored, editor);
        statics.add(new NewValue(column.column(), null, NEVER));
      } else if (column.hasCells(stored)) {
        throw keys.emptyKey();
      }
    }
    writeStatics(editor);
  }

  private void writeStatics(RowEditor editor) {
    if (statics.isEmpty()) {
      return;
    }
    Values partition = keys.key();
    partition.truncate(partitionSize);
    if (!partition.equals(lastWithStatics)) {
      lastWithStatics.set(partition);
      staticsWritten.clear();
    }
    statics.removeIf(value -> !staticsWritten.add(value.column()));
    if (!statics.isEmpty()) {
      editor.update(partition, statics, NO_MARKER);
    }
  }

  /**
   * False if the column was written while the statement ran. That may have been this statement, if
   * Spark lost a shuffle's files and read the row again, and {@code n = n + 1} must not add twice.
   */
  private boolean isReplaceable(StoredColumn column, InternalRow stored, RowEditor editor) {
    long writeTime = column.lastWriteTime(stored);
    RowEditor.Written written = editor.judge(writeTime);
    if (written == RowEditor.Written.IN_THE_FUTURE) {
      throw keys.refusal(
          ("%s has the write time %d, which is in the future and would hide the change."
                  + " Replace it by an INSERT with a later writetime")
              .formatted(column, writeTime));
    }
    return written == RowEditor.Written.BEFORE;
  }

  private long newExpiry(StoredColumn column, InternalRow stored) {
    if (givenTtl != RowWriter.DEFAULT_TTL) {
      return after(givenTtl);
    } else if (!column.hasCells(stored)) {
      return after(defaultTtl);
    }
    long expiry = column.lastExpiry(stored);
    if (column.firstExpiry(stored) != expiry) {
      throw keys.refusal(
          "the elements of %s expire at different times, so there is no one TTL to keep. %s"
              .formatted(column, GIVE_TTL));
    }
    return expiry;
  }

  private static long after(long ttl) {
    return ttl == 0 ? NEVER : Instant.now().getEpochSecond() + ttl;
  }
}
