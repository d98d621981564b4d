package io.colonnade.jobs.parquet;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column of text, blobs or decimals. Its dictionary takes a run of rows at a time, so a key is
 * hashed once for its partition. Values are stored plainly if the dictionary saves nothing on the
 * first page, and once it is full.
 */
final class PagedBytes extends PagedColumn {
  private static final int DICTIONARY_BYTES = 8 << 20;
  private static final int HEAP_BYTES_AN_ENTRY = 160;

  /** A value in the dictionary. */
  private static final class Word {
    final int id;
    final Binary value;

    /** The last page whose statistics have seen the value. */
    int page = -1;

    Word(int id, Binary value) {
      this.id = id;
      this.value = value;
    }
  }

  private final DataType type;
  private final ValuesWriter plain;
  private final RunLengths ids = new RunLengths();
  private final List<Word> words = new ArrayList<>();

  /** Null once values are stored plainly. */
  private @Nullable Map<UTF8String, Word> index = new HashMap<>();

  private long wordBytes;
  private int page;

  PagedBytes(DataType type, ColumnDescriptor column, PageWriter pages) {
    super(column, pages);
    this.type = type;
    var heap = new HeapByteBufferAllocator();
    int length = column.getPrimitiveType().getTypeLength();
    plain =
        type instanceof DecimalType
            ? new FixedLenByteArrayPlainValuesWriter(length, FIRST_BYTES, PAGE_BYTES, heap)
            : new PlainValuesWriter(FIRST_BYTES, PAGE_BYTES, heap);
  }

  @Override
  void add(SpecializedGetters values, int from, int to) {
    for (int start = from, end; start < to; start = end) {
      end = start + 1;
      UTF8String value;
      if (type instanceof DecimalType decimal) {
        BigInteger digits =
            values
                .getDecimal(start, decimal.precision(), decimal.scale())
                .toJavaBigDecimal()
                .unscaledValue();
        value = UTF8String.fromBytes(signExtended(digits));
      } else if (type instanceof BinaryType) {
        value = UTF8String.fromBytes(values.getBinary(start));
      } else {
        value = values.getUTF8String(start);
        end = endOfRun(value, values, end, to);
      }
      addRun(value, end - start);
    }
  }

  /** A batch holds a key once for its partition, so all those rows show the very same bytes. */
  private static int endOfRun(UTF8String value, SpecializedGetters values, int from, int to) {
    for (int i = from; i < to; i++) {
      UTF8String next = values.getUTF8String(i);
      if (next.getBaseOffset() != value.getBaseOffset()
          || next.getBaseObject() != value.getBaseObject()
          || next.numBytes() != value.numBytes()) {
        return i;
      }
    }
    return to;
  }

  private byte[] signExtended(BigInteger digits) {
    byte[] shortest = digits.toByteArray();
    byte[] whole = new byte[column.getPrimitiveType().getTypeLength()];
    Arrays.fill(whole, (byte) (digits.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, whole, whole.length - shortest.length, shortest.length);
    return whole;
  }

  private void addRun(UTF8String value, int rows) {
    int size = Integer.BYTES + value.numBytes();
    if (index == null) {
      Binary bytes = Binary.fromReusedByteArray(value.getBytes());
      statistics.updateStats(bytes);
      addPlainly(bytes, rows);
    } else {
      Word word = index.get(value);
      if (word == null) {
        UTF8String copy = value.copy();
        word = new Word(words.size(), Binary.fromConstantByteArray(copy.getBytes()));
        index.put(copy, word);
        words.add(word);
        wordBytes += size;
      }
      if (word.page != page) {
        word.page = page;
        statistics.updateStats(word.value);
      }
      ids.add(word.id, rows);
    }
    pageBytes += (long) size * rows;
  }

  private void addPlainly(Binary value, int rows) {
    for (int i = 0; i < rows; i++) {
      plain.writeBytes(value);
    }
  }

  @Override
  void flushValues() throws IOException {
    int bitWidth = BytesUtils.getWidthFromMaxInt(Math.max(1, words.size() - 1));
    if (page++ == 0 && wordBytes + (long) ids.count() * bitWidth / Byte.SIZE >= pageBytes) {
      for (int run = 0; run < ids.runs(); run++) {
        addPlainly(words.get(ids.value(run)).value, ids.length(run));
      }
      index = null;
      words.clear();
      wordBytes = 0;
    }
    if (index == null) {
      writePage(plain.getBytes(), Encoding.PLAIN);
      plain.reset();
    } else {
      BytesInput width = BytesInput.from(new byte[] {(byte) bitWidth});
      writePage(BytesInput.concat(width, ids.encode(bitWidth)), Encoding.RLE_DICTIONARY);
      index = wordBytes < DICTIONARY_BYTES ? index : null;
    }
    ids.clear();
  }

  @Override
  @Nullable DictionaryPage dictionary() {
    words.forEach(word -> plain.writeBytes(word.value));
    return words.isEmpty()
        ? null
        : new DictionaryPage(plain.getBytes(), words.size(), Encoding.PLAIN);
  }

  @Override
  long valueBytesHeld() {
    return plain.getAllocatedSize()
        + ids.bytesHeld()
        + wordBytes
        + (long) HEAP_BYTES_AN_ENTRY * words.size();
  }
}
