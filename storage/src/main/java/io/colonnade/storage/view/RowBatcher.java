package io.colonnade.storage.view;

import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.UnrepresentableValueException;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Field;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a view's rows into batches of the requested fields. A view's columns must come in this
 * order: the partition key, those given as serialized values, and optionally a cell's timestamp and
 * TTL.
 */
final class RowBatcher {
  private static final int TOKEN = -1;
  private static final int WRITE_TIME = -2;
  private static final int TTL = -3;

  private final TableSchema schema;
  private final List<Field> fields;
  private final long now;
  private final KeyCodec keyCodec;
  private final int keyColumns;
  private final Batch batch;

  /** For each field, its column's place in the view, or one of the constants. */
  private final int[] sources;

  private final Values key = new Values();
  private final Values keyParts = new Values();
  private boolean inRun;

  RowBatcher(TableSchema schema, List<Field> fields, long now) {
    this.schema = schema;
    this.fields = fields;
    this.now = now;
    keyCodec = new KeyCodec(schema);
    keyColumns = schema.partitionKey().size();
    batch = Field.newBatch(fields);
    sources = fields.stream().mapToInt(this::source).toArray();
  }

  /**
   * A reader that fills each batch by calling {@code advance}, which adds some rows to this object
   * and returns false once there are no more.
   */
  BatchReader reader(BooleanSupplier advance, Runnable close) {
    return new BatchReader() {
      private boolean more = true;

      @Override
      public @Nullable Batch next() {
        batch.clear();
        inRun = false;
        while (more && batch.rows() < Batch.TARGET_ROWS && batch.bytesUsed() < Batch.TARGET_BYTES) {
          more = advance.getAsBoolean();
        }
        return batch.rows() == 0 ? null : batch;
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }

  boolean reads(Column column) {
    return fields.stream()
        .anyMatch(field -> field instanceof Field.Value value && value.column().equals(column));
  }

  void startPartition(byte[] bytes, int length) {
    key.clear();
    key.add(bytes, 0, length);
    inRun = false;
  }

  /** The table and the current key, for a message. */
  String describePartition() {
    return schema.qualifiedName() + " where " + describeKey();
  }

  /**
   * Adds a row.
   *
   * @param values of the columns that follow the partition key
   * @param times the cell whose timestamp and TTL the row shows; null if it has none
   */
  void add(Values values, @Nullable Cell times) {
    if (!inRun) {
      startRun();
    }
    for (int i = 0; i < sources.length; i++) {
      int source = sources[i];
      int index = source - keyColumns;
      if (index >= 0 && index < values.size()) {
        append(i, values, index);
      } else if (source == WRITE_TIME || index == values.size()) {
        appendTimestamp(batch.vector(i), times);
      } else if (source == TTL || index > 0) {
        appendTtl(batch.vector(i), times);
      }
    }
    batch.addRows(1);
  }

  private void startRun() {
    inRun = true;
    batch.startRun();
    keyCodec.split(key.bytes(), 0, key.length(0), keyParts);
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] == TOKEN) {
        long token = Partitioner.MURMUR3.token(key.bytes(), 0, key.length(0));
        ((NumberVector) batch.vector(i)).appendLong(token);
      } else if (batch.isPerRun(i)) {
        append(i, keyParts, sources[i]);
      }
    }
  }

  private void append(int field, Values values, int index) {
    try {
      batch.vector(field).append(values.bytes(), values.offset(index), values.length(index));
    } catch (UnrepresentableValueException e) {
      throw e.at(schema.qualifiedName(), fields.get(field).name(), describeKey());
    }
  }

  private static void appendTimestamp(Vector vector, @Nullable Cell cell) {
    if (cell == null) {
      vector.appendNull();
    } else {
      appendNumber(vector, cell.timestamp);
    }
  }

  private void appendTtl(Vector vector, @Nullable Cell cell) {
    if (cell == null || cell.ttl == CellSink.NO_TTL) {
      vector.appendNull();
    } else {
      appendNumber(vector, Math.min(Integer.MAX_VALUE, cell.expiry - now));
    }
  }

  private static void appendNumber(Vector vector, long number) {
    if (vector instanceof BytesVector text) {
      byte[] digits = Long.toString(number).getBytes(StandardCharsets.UTF_8);
      text.appendBytes(digits, 0, digits.length);
    } else {
      ((NumberVector) vector).appendLong(number);
    }
  }

  private String describeKey() {
    return keyCodec.describe(key.bytes(), 0, key.length(0));
  }

  private int source(Field field) {
    if (field instanceof Field.Value value) {
      return schema.columns().indexOf(value.column());
    }
    return field instanceof Field.Token ? TOKEN : field instanceof Field.Ttl ? TTL : WRITE_TIME;
  }
}
