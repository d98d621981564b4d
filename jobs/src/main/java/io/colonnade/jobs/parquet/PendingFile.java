package io.colonnade.jobs.parquet;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.package$;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A Parquet file that is being written. It is created only when its first row group is full. */
final class PendingFile implements OutputFile {
  private final FileSystem fs;
  private final Path path;
  private final StructType schema;
  private final MessageType message;
  private final ZstdPages compressor;
  private @Nullable FSDataOutputStream stream;
  private @Nullable ParquetFileWriter writer;
  private @Nullable PendingRowGroup group;

  PendingFile(FileSystem fs, Path path, StructType schema, ZstdPages compressor) {
    this.fs = fs;
    this.path = path;
    this.schema = schema;
    this.compressor = compressor;
    message = ParquetSchemas.of(schema);
  }

  String name() {
    return path.getName();
  }

  /** The row group to add rows to, of which it must get at least one. */
  PendingRowGroup group() {
    if (group == null) {
      group = new PendingRowGroup(schema, message, compressor);
    }
    return group;
  }

  long rowsHeld() {
    return group == null ? 0 : group.rows();
  }

  long bytesHeld() {
    return group == null ? 0 : group.bytesHeld();
  }

  void endRowGroup() throws IOException {
    if (group != null) {
      group.writeTo(writer());
      group = null;
    }
  }

  void finish() throws IOException {
    endRowGroup();
    // Spark refuses dates before 1582 unless a version tells it that the calendar is the ISO one.
    writer().end(Map.of("org.apache.spark.version", package$.MODULE$.SPARK_VERSION_SHORT()));
  }

  void abandon() {
    IOUtils.closeStream(stream);
  }

  private ParquetFileWriter writer() throws IOException {
    if (writer == null) {
      writer =
          new ParquetFileWriter(
              this,
              message,
              ParquetFileWriter.Mode.CREATE,
              /* rowGroupSize= */ 0,
              /* maxPaddingSize= */ 0,
              ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
              ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
              /* pageWriteChecksumEnabled= */ true);
      writer.start();
    }
    return writer;
  }

  @Override
  public PositionOutputStream create(long blockSize) throws IOException {
    stream = fs.create(path);
    return HadoopStreams.wrap(stream);
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSize) throws IOException {
    return create(blockSize);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
