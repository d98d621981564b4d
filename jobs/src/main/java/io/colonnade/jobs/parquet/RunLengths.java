package io.colonnade.jobs.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/** A page's levels or dictionary ids, held as runs of equal numbers. */
final class RunLengths {
  /** From this length on, a run is smaller than its values would be if they were bit-packed. */
  private static final int LONG_RUN = 32;

  private int[] values = new int[4];
  private int[] lengths = new int[4];
  private int runs;
  private int count;

  void add(int value, int length) {
    count += length;
    if (runs > 0 && values[runs - 1] == value) {
      lengths[runs - 1] += length;
    } else if (length > 0) {
      if (runs == values.length) {
        values = Arrays.copyOf(values, 2 * runs);
        lengths = Arrays.copyOf(lengths, 2 * runs);
      }
      values[runs] = value;
      lengths[runs++] = length;
    }
  }

  int count() {
    return count;
  }

  int runs() {
    return runs;
  }

  int value(int run) {
    return values[run];
  }

  int length(int run) {
    return lengths[run];
  }

  long bytesHeld() {
    return 2L * Integer.BYTES * values.length;
  }

  void clear() {
    runs = 0;
    count = 0;
  }

  /** Parquet's hybrid of runs and bit-packing, without a length in front. */
  BytesInput encode(int bitWidth) throws IOException {
    if (count / LONG_RUN >= runs) {
      // The library's encoder would have to be given each value of a run.
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      for (int run = 0; run < runs; run++) {
        BytesUtils.writeUnsignedVarInt(lengths[run] << 1, out);
        BytesUtils.writeIntLittleEndianPaddedOnBitWidth(out, values[run], bitWidth);
      }
      return BytesInput.from(out);
    }
    var encoder =
        new RunLengthBitPackingHybridEncoder(
            bitWidth,
            PagedColumn.FIRST_BYTES,
            PagedColumn.PAGE_BYTES,
            new HeapByteBufferAllocator());
    for (int run = 0; run < runs; run++) {
      for (int i = 0; i < lengths[run]; i++) {
        encoder.writeInt(values[run]);
      }
    }
    return encoder.toBytes();
  }
}
