package io.colonnade.storage.changes;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The current row of one side, as serialized values. Columns are numbered as they are compared. */
final class SideCursor implements AutoCloseable {
  private final @Nullable BatchReader reader;
  private final Partitioner partitioner;
  private final KeyCodec codec;
  private final int keyColumns;
  private final int clusteringColumns;

  /** For each compared column its place in the batches, or -1 if this side lacks it. */
  private final int[] places;

  private final boolean[] perRun;
  private final @Nullable BytesVector[] vectors;
  private final Values keyValues = new Values();
  private final Values clustering = new Values();

  private @Nullable Batch batch;
  private int row;
  private int run;
  private PartitionKey key = PartitionKey.before(Long.MIN_VALUE);
  private long partitions;

  /** The cursor starts before its first row. Without a reader it has none. */
  SideCursor(
      @Nullable BatchReader reader,
      List<Field> fields,
      TableSchema compared,
      Partitioner partitioner) {
    this.reader = reader;
    this.partitioner = partitioner;
    codec = new KeyCodec(compared);
    keyColumns = compared.partitionKey().size();
    clusteringColumns = compared.clustering().size();
    List<Column> columns = ComparedColumns.of(compared);
    List<String> names = fields.stream().map(Field::name).toList();
    places = columns.stream().mapToInt(column -> names.indexOf(column.name())).toArray();
    perRun = new boolean[places.length];
    for (int i = 0; i < perRun.length; i++) {
      perRun[i] = columns.get(i).isPerPartition();
    }
    vectors = new BytesVector[places.length];
  }

  boolean hasRow() {
    return batch != null;
  }

  void advance() {
    if (batch == null || ++row == batch.rows()) {
      nextBatch();
    } else if (row == batch.runEnd(run)) {
      run++;
      startRun();
    }
  }

  PartitionKey key() {
    return key;
  }

  /** How many partitions have been entered. */
  long partitions() {
    return partitions;
  }

  /** All null for the one row of a partition that has only static values. */
  Values clustering() {
    copy(keyColumns, clusteringColumns, clustering);
    return clustering;
  }

  String describeKey() {
    return codec.describe(key.bytes(), 0, key.bytes().length);
  }

  boolean hasSameBytes(int column, SideCursor other) {
    int length = length(column);
    if (length != other.length(column)) {
      return false;
    }
    if (length <= 0) {
      return true;
    }
    int from = offset(column);
    int otherFrom = other.offset(column);
    return Arrays.equals(
        bytes(column), from, from + length, other.bytes(column), otherFrom, otherFrom + length);
  }

  /**
   * Moves both cursors on by up to {@code most} rows of their partition, as long as the next rows
   * have the same bytes on both sides. Returns how far they moved.
   */
  int skipEqualRows(SideCursor other, int most) {
    int rows = Math.min(most, Math.min(rowsAheadInRun(), other.rowsAheadInRun()));
    for (int column = keyColumns; column < vectors.length && rows > 0; column++) {
      if (!perRun[column]) {
        rows = equalValues(vectors[column], row + 1, other.vectors[column], other.row + 1, rows);
      }
    }
    row += rows;
    other.row += rows;
    return rows;
  }

  /** Some values have several forms: 1.0 and 1.00, or a tuple with and without its last nulls. */
  boolean hasSameValue(int column, CqlType type, SideCursor other) {
    if (hasSameBytes(column, other)) {
      return true;
    }
    int length = length(column);
    int otherLength = other.length(column);
    if (length <= 0 || otherLength <= 0) {
      boolean emptyIsNull = !(type instanceof ScalarType scalar && scalar.hasEmptyValue());
      return emptyIsNull && length <= 0 && otherLength <= 0;
    }
    return ValueOrder.compare(
            type,
            bytes(column),
            offset(column),
            length,
            other.bytes(column),
            other.offset(column),
            otherLength)
        == 0;
  }

  /** Decodes a value into a vector, and returns its serialized size. */
  int appendTo(int column, Vector target) {
    int length = length(column);
    if (length < 0) {
      target.appendNull();
      return 0;
    }
    target.append(bytes(column), offset(column), length);
    return length;
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }

  private int rowsAheadInRun() {
    return Objects.requireNonNull(batch).runEnd(run) - row - 1;
  }

  /** How many values in a row are equal. Their bytes are adjacent, so one call compares them. */
  private static int equalValues(
      @Nullable BytesVector a, int aFrom, @Nullable BytesVector b, int bFrom, int most) {
    if (a == null || b == null) {
      return 0;
    }
    int aStart = a.offset(aFrom);
    int bStart = b.offset(bFrom);
    int mismatch =
        Arrays.mismatch(
            a.bytes(), aStart, a.offset(aFrom + most), b.bytes(), bStart, b.offset(bFrom + most));
    int equalBytes = mismatch < 0 ? Integer.MAX_VALUE : mismatch;
    for (int i = 0; i < most; i++) {
      int end = a.offset(aFrom + i + 1) - aStart;
      if (end > equalBytes
          || end != b.offset(bFrom + i + 1) - bStart
          || a.isNull(aFrom + i) != b.isNull(bFrom + i)) {
        return i;
      }
    }
    return most;
  }

  private void nextBatch() {
    Batch next = reader == null ? null : reader.next();
    batch = next;
    if (next != null) {
      for (int i = 0; i < places.length; i++) {
        vectors[i] = places[i] < 0 ? null : (BytesVector) next.vector(places[i]);
      }
      row = 0;
      run = 0;
      startRun();
    }
  }

  /** A batch's first run may continue the last partition of the batch before. */
  private void startRun() {
    copy(0, keyColumns, keyValues);
    PartitionKey next = partitioner.key(codec.join(keyValues));
    int order = partitioner.compare(next, key);
    if (order < 0) {
      throw new ColonnadeException(
          "Cannot compare the rows after %s: they do not come in the order of %s"
              .formatted(describeKey(), partitioner.className()));
    } else if (order > 0) {
      key = next;
      partitions++;
    }
  }

  /** Replaces the content of {@code target} with some columns of the current row. */
  void copy(int first, int count, Values target) {
    target.clear();
    for (int column = first; column < first + count; column++) {
      target.add(bytes(column), offset(column), length(column));
    }
  }

  private int index(int column) {
    return perRun[column] ? run : row;
  }

  private int length(int column) {
    BytesVector vector = vectors[column];
    int index = index(column);
    return vector == null || vector.isNull(index) ? Values.NULL : vector.length(index);
  }

  private byte[] bytes(int column) {
    return Objects.requireNonNull(vectors[column]).bytes();
  }

  private int offset(int column) {
    return Objects.requireNonNull(vectors[column]).offset(index(column));
  }
}
