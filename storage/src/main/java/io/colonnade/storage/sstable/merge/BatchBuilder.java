package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.sstable.decoder.ColumnSlots;
import io.colonnade.storage.sstable.decoder.FileCursor;
import io.colonnade.storage.sstable.decoder.Projection;
import io.colonnade.storage.sstable.decoder.RowCells;
import io.colonnade.storage.table.Field;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Puts the rows of merged partitions into a batch. */
final class BatchBuilder {
  private final Projection projection;
  private final PartitionMerger merger;
  private final Field[] fields;
  private final Batch batch;
  private final KeyCodec keyCodec;
  private final Values keyValues = new Values();
  private final CellAppender cells;
  private final ColumnCopier copier = new ColumnCopier();
  private final int[] tokenFields;
  private final int[] keyFields;
  private final int[] staticFields;
  private final int[] clusteringFields;
  private final int[] regularFields;
  private final int[] rowFields;

  private boolean runIsOpen;
  private long bytes;
  private int current;

  BatchBuilder(
      TableSchema schema, ColumnSlots slots, Projection projection, PartitionMerger merger) {
    this.projection = projection;
    this.merger = merger;
    List<Field> list = projection.fields();
    fields = list.toArray(Field[]::new);
    batch = Field.newBatch(list);
    keyCodec = new KeyCodec(schema);
    cells = new CellAppender(slots, projection.now());
    tokenFields = fieldsWhere(field -> field instanceof Field.Token);
    keyFields = fieldsOf(Column.Kind.PARTITION_KEY);
    staticFields = fieldsOf(Column.Kind.STATIC);
    clusteringFields = fieldsOf(Column.Kind.CLUSTERING);
    regularFields = fieldsOf(Column.Kind.REGULAR);
    rowFields = fieldsWhere(field -> !field.isPerPartition());
  }

  Batch startBatch() {
    batch.clear();
    runIsOpen = false;
    bytes = 0;
    return batch;
  }

  boolean isFull() {
    return bytes >= Batch.TARGET_BYTES;
  }

  /** The name of the field that was added last, for error messages. */
  String currentField() {
    return fields[current].name();
  }

  void startPartition() {
    runIsOpen = false;
  }

  /** Adds the merger's current row. */
  void addRow() {
    openRun();
    Values clustering = merger.clustering();
    for (int field : clusteringFields) {
      append(field, clustering);
    }
    append(regularFields, merger.row().cells());
    bytes += merger.rowBytes();
    batch.addRows(1);
  }

  /** Adds the rows that a plain merger has just picked. */
  void addPlain(PlainMerger picked, int rows) {
    openRun();
    for (int field : rowFields) {
      current = field;
      int column = projection.blockColumnOfField(field);
      if (fields[field] instanceof Field.WriteTime) {
        copier.copyTimestamps(picked, column, rows, (NumberVector) batch.vector(field));
      } else if (fields[field].type().isMultiCell()) {
        CollectionVector vector = (CollectionVector) batch.vector(field);
        bytes += copier.copyCollections(picked, column, rows, fields[field].type(), vector);
      } else {
        bytes += copier.copyValues(picked, column, rows, batch.vector(field));
      }
    }
    batch.addRows(rows);
  }

  void addStaticOnlyRow() {
    openRun();
    for (int field : rowFields) {
      batch.vector(field).appendNull();
    }
    batch.addRows(1);
  }

  private void openRun() {
    if (runIsOpen) {
      return;
    }
    runIsOpen = true;
    batch.startRun();
    FileCursor file = merger.file(0);
    for (int field : tokenFields) {
      ((NumberVector) batch.vector(field)).appendLong(file.token());
    }
    if (keyFields.length > 0) {
      keyCodec.split(file.key(), 0, file.keyLength(), keyValues);
      for (int field : keyFields) {
        append(field, keyValues);
      }
      bytes += file.keyLength();
    }
    if (staticFields.length > 0) {
      append(staticFields, merger.statics());
      bytes = Math.max(bytes, batch.bytesUsed() / 2);
    }
  }

  private void append(int field, Values values) {
    current = field;
    int index = projection.source(field);
    batch.vector(field).append(values.bytes(), values.offset(index), values.length(index));
  }

  /** Walks the fields and the row's columns together, since both are in slot order. */
  private void append(int[] sortedFields, RowCells row) {
    int column = 0;
    for (int field : sortedFields) {
      current = field;
      int slot = projection.source(field);
      while (column < row.columns() && row.slot(column) < slot) {
        column++;
      }
      Vector vector = batch.vector(field);
      if (column < row.columns() && row.slot(column) == slot) {
        cells.append(fields[field], row, column, vector);
      } else {
        vector.appendNull();
      }
    }
  }

  private int[] fieldsOf(Column.Kind kind) {
    return fieldsWhere(
        field -> {
          Column column = field.column();
          return column != null && column.kind() == kind;
        });
  }

  private int[] fieldsWhere(Predicate<Field> test) {
    return IntStream.range(0, fields.length)
        .filter(field -> test.test(fields[field]))
        .boxed()
        .sorted(Comparator.comparingInt(projection::source))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
