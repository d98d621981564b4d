package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.UnrepresentableValueException;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes pages into column batches. */
public final class PageBatchReader implements BatchReader {
  private final TableSchema schema;
  private final List<Field> fields;
  private final Pages pages;
  private final Counters counters;
  private final PageCursor row;
  private final Batch batch;
  private final KeyCodec keys;
  private final Values joinedKey = new Values();
  private final int[] perRun;
  private final int[] perRow;

  /** For each field, the index of its selector, or -1. */
  private final int[] selectors;

  /** For each field, its position in the partition key, or -1. */
  private final int[] keyParts;

  /** The index of the field being decoded, for error messages. */
  private int field;

  public PageBatchReader(Selection selection, List<Field> fields, Pages pages, Counters counters) {
    this.schema = selection.schema();
    this.fields = fields;
    this.pages = pages;
    this.counters = counters;
    row = new PageCursor(selection);
    batch = Field.newBatch(fields);
    keys = new KeyCodec(schema);
    perRun = IntStream.range(0, fields.size()).filter(batch::isPerRun).toArray();
    perRow = IntStream.range(0, fields.size()).filter(i -> !batch.isPerRun(i)).toArray();
    selectors = fields.stream().mapToInt(selection::indexOf).toArray();
    keyParts =
        fields.stream()
            .mapToInt(
                f -> f instanceof Field.Value v ? schema.partitionKey().indexOf(v.column()) : -1)
            .toArray();
  }

  @Override
  public @Nullable Batch next() {
    batch.clear();
    try {
      fill();
    } catch (UnrepresentableValueException e) {
      throw e.at(schema.qualifiedName(), fields.get(field).name(), describeKey());
    } catch (MalformedValueException e) {
      throw new ColonnadeException(
          "Cannot read column %s of %s where %s: %s"
              .formatted(
                  fields.get(field).name(), schema.qualifiedName(), describeKey(), e.getMessage()),
          e);
    }
    return batch.rows() == 0 ? null : batch;
  }

  @Override
  public void close() {
    // Requests in flight finish by themselves, and no more are sent.
  }

  /**
   * Ends the batch with the page, so that a reader with enough rows never waits for another page.
   */
  private void fill() {
    if (!row.next(pages)) {
      return;
    }
    do {
      if (row.startsPartition() || batch.rows() == 0) {
        startRun();
      }
      for (int next : perRow) {
        append(next);
      }
      batch.addRows(1);
    } while (batch.rows() < Batch.TARGET_ROWS && row.next());
  }

  private void startRun() {
    counters.add(Counters.Kind.PARTITIONS_READ, row.startsPartition() ? 1 : 0);
    batch.startRun();
    Values key = row.key();
    for (int next : perRun) {
      field = next;
      int part = keyParts[next];
      if (part >= 0) {
        batch.vector(next).append(key.bytes(), key.offset(part), key.length(part));
      } else if (selectors[next] >= 0) {
        append(next);
      } else {
        joinedKey.clear();
        keys.join(key, joinedKey);
        ((NumberVector) batch.vector(next))
            .appendLong(Partitioner.MURMUR3.token(joinedKey.bytes(), 0, joinedKey.length(0)));
      }
    }
  }

  private void append(int next) {
    field = next;
    int selector = selectors[next];
    batch.vector(next).append(row.bytes(), row.offset(selector), row.length(selector));
  }

  private String describeKey() {
    return ValueText.describe(schema.partitionKey(), row.key());
  }
}
