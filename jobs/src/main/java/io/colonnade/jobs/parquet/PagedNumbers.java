package io.colonnade.jobs.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.factory.DefaultV2ValuesWriterFactory;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/**
 * A column of numbers, times or booleans. Integers and times are stored as bit-packed differences,
 * which suits a series and needs no hashing. Floats get a dictionary for as long as that pays.
 */
final class PagedNumbers extends PagedColumn {
  /** The default factory is one for the whole JVM, and follows whichever properties came last. */
  private static final ParquetProperties FLOATS =
      ParquetProperties.builder()
          .withWriterVersion(WriterVersion.PARQUET_2_0)
          .withValuesWriterFactory(new DefaultV2ValuesWriterFactory())
          .build();

  private final DataType type;
  private final PrimitiveTypeName stored;
  private final ValuesWriter encoder;

  PagedNumbers(DataType type, ColumnDescriptor column, PageWriter pages) {
    super(column, pages);
    this.type = type;
    stored = column.getPrimitiveType().getPrimitiveTypeName();
    var heap = new HeapByteBufferAllocator();
    encoder =
        switch (stored) {
          case INT32 -> new DeltaBinaryPackingValuesWriterForInteger(FIRST_BYTES, PAGE_BYTES, heap);
          case INT64 -> new DeltaBinaryPackingValuesWriterForLong(FIRST_BYTES, PAGE_BYTES, heap);
          case BOOLEAN -> new BooleanPlainValuesWriter();
          default -> FLOATS.newValuesWriter(column);
        };
  }

  @Override
  void add(SpecializedGetters values, int from, int to) {
    switch (stored) {
      case INT32 -> addIntegers(values, from, to);
      case INT64 -> addLongs(values, from, to);
      case FLOAT -> addFloats(values, from, to);
      case DOUBLE -> addDoubles(values, from, to);
      default -> addBooleans(values, from, to);
    }
  }

  private void addIntegers(SpecializedGetters values, int from, int to) {
    boolean bytes = type instanceof ByteType;
    boolean shorts = type instanceof ShortType;
    int least = Integer.MAX_VALUE;
    int most = Integer.MIN_VALUE;
    for (int i = from; i < to; i++) {
      int value = bytes ? values.getByte(i) : shorts ? values.getShort(i) : values.getInt(i);
      encoder.writeInteger(value);
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    statistics.updateStats(least);
    statistics.updateStats(most);
  }

  private void addLongs(SpecializedGetters values, int from, int to) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      long value = values.getLong(i);
      encoder.writeLong(value);
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    statistics.updateStats(least);
    statistics.updateStats(most);
  }

  private void addFloats(SpecializedGetters values, int from, int to) {
    for (int i = from; i < to; i++) {
      float value = values.getFloat(i);
      encoder.writeFloat(value);
      statistics.updateStats(value);
    }
  }

  private void addDoubles(SpecializedGetters values, int from, int to) {
    for (int i = from; i < to; i++) {
      double value = values.getDouble(i);
      encoder.writeDouble(value);
      statistics.updateStats(value);
    }
  }

  private void addBooleans(SpecializedGetters values, int from, int to) {
    for (int i = from; i < to; i++) {
      boolean value = values.getBoolean(i);
      encoder.writeBoolean(value);
      statistics.updateStats(value);
    }
  }

  @Override
  void flushValues() throws IOException {
    // The encoder may give its dictionary up at this call, so it is asked for its encoding after.
    BytesInput bytes = encoder.getBytes();
    writePage(bytes, encoder.getEncoding());
    encoder.reset();
  }

  @Override
  @Nullable DictionaryPage dictionary() {
    return encoder.toDictPageAndClose();
  }

  @Override
  long valueBytesHeld() {
    return encoder.getAllocatedSize();
  }
}
