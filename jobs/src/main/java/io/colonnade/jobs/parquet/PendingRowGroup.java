package io.colonnade.jobs.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** A row group in memory, as compressed pages. */
final class PendingRowGroup {
  private final ColumnChunkPageWriteStore store;
  private final Iterator<ColumnDescriptor> descriptors;
  private final List<PagedColumn> columns = new ArrayList<>();
  private final FieldShredder[] fields;
  private long rows;

  PendingRowGroup(StructType schema, MessageType message, ZstdPages compressor) {
    store =
        new ColumnChunkPageWriteStore(
            compressor,
            message,
            new HeapByteBufferAllocator(),
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
    descriptors = message.getColumns().iterator();
    fields =
        Arrays.stream(schema.fields())
            .map(field -> shredder(field.name(), field.dataType(), 1, 0))
            .toArray(FieldShredder[]::new);
  }

  /** Follows {@link ParquetSchemas}: a collection has a repeated group around its elements. */
  private FieldShredder shredder(String name, DataType type, int present, int depth) {
    if (type instanceof StructType struct) {
      return FieldShredder.struct(
          present,
          Arrays.stream(struct.fields())
              .map(field -> shredder(name, field.dataType(), present + 1, depth))
              .toList());
    } else if (type instanceof ArrayType array) {
      return FieldShredder.list(
          present, depth + 1, shredder(name, array.elementType(), present + 2, depth + 1));
    } else if (type instanceof MapType map) {
      FieldShredder key = shredder(name, map.keyType(), present + 1, depth + 1);
      FieldShredder value = shredder(name, map.valueType(), present + 2, depth + 1);
      return FieldShredder.map(name, present, depth + 1, key, value);
    }
    ColumnDescriptor descriptor = descriptors.next();
    PageWriter pages = store.getPageWriter(descriptor);
    PagedColumn column =
        type instanceof StringType || type instanceof BinaryType || type instanceof DecimalType
            ? new PagedBytes(type, descriptor, pages)
            : new PagedNumbers(type, descriptor, pages);
    columns.add(column);
    return column;
  }

  /** Adds a range of a batch's rows. Columns beyond the schema's are left out. */
  void add(SpecializedGetters[] batch, int from, int to) throws IOException {
    for (int i = 0; i < fields.length; i++) {
      fields[i].write(batch[i], from, to, 0, 0);
    }
    rows += to - from;
  }

  void add(InternalRow row) throws IOException {
    for (int i = 0; i < fields.length; i++) {
      fields[i].write(row, i, i + 1, 0, 0);
    }
    rows++;
  }

  long rows() {
    return rows;
  }

  long bytesHeld() {
    long bytes = 0;
    for (PagedColumn column : columns) {
      bytes += column.bytesHeld();
    }
    return bytes;
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    for (PagedColumn column : columns) {
      column.finish();
    }
    file.startBlock(rows);
    store.flushToFileWriter(file);
    file.endBlock();
  }
}
