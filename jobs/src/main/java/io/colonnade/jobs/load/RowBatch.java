package io.colonnade.jobs.load;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Good rows in one array, which Spark stores and reads back without an object for each.
 *
 * @param bytes {@link UnsafeRow}s of {@code width} fields, end to end
 * @param ends where each row ends
 * @param keyHashes the {@link KeyHashes#of hash} of each row's primary key
 */
@DefaultSerializer(JavaSerializer.class)
record RowBatch(int width, byte[] bytes, int[] ends, long[] keyHashes) implements Serializable {
  private static final int FULL_BYTES = 1 << 20;

  Iterator<InternalRow> rows() {
    return IntStream.range(0, ends.length).mapToObj(this::row).iterator();
  }

  private InternalRow row(int index) {
    int start = index == 0 ? 0 : ends[index - 1];
    UnsafeRow row = new UnsafeRow(width);
    row.pointTo(bytes, (long) Platform.BYTE_ARRAY_OFFSET + start, ends[index] - start);
    return row;
  }

  /** Gathers one batch after another. */
  static final class Builder {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private IntStream.Builder ends = IntStream.builder();
    private LongStream.Builder keyHashes = LongStream.builder();

    void add(UnsafeRow row, byte[] key) {
      bytes.writeBytes(row.getBytes());
      ends.add(bytes.size());
      keyHashes.add(KeyHashes.of(key));
    }

    boolean isFull() {
      return bytes.size() >= FULL_BYTES;
    }

    RowBatch drain(int width) {
      RowBatch batch =
          new RowBatch(
              width, bytes.toByteArray(), ends.build().toArray(), keyHashes.build().toArray());
      bytes.reset();
      ends = IntStream.builder();
      keyHashes = LongStream.builder();
      return batch;
    }
  }
}
