package io.colonnade.jobs.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The files of one attempt of a task: one in all, or one for each day. No two share a name. */
final class AttemptFiles implements AutoCloseable {
  private static final long BYTES_A_TASK = 256 << 20;
  private static final long BYTES_A_ROW_GROUP = 128 << 20;

  /** A time series compresses very well, and many readers decode a whole row group at a time. */
  private static final long ROWS_A_ROW_GROUP = 1 << 20;

  private static final int ROW_BYTES_BETWEEN_CHECKS = 1 << 20;

  private final FileSystem fs;
  private final Path folder;
  private final StructType written;
  private final @Nullable DayFolders days;
  private final @Nullable DayReader dayReader;
  private final int timeColumn;
  private final ZstdPages compressor = new ZstdPages();
  private final Map<Long, PendingFile> open = new HashMap<>();
  private final List<String> finished = new ArrayList<>();
  private long rows;

  AttemptFiles(FileSystem fs, Path folder, StructType schema, @Nullable DayFolders days) {
    this.fs = fs;
    this.folder = folder;
    this.days = days;
    timeColumn = days == null ? 0 : schema.fieldIndex(days.column());
    dayReader =
        days == null
            ? null
            : new DayReader(
                schema.fields()[timeColumn].dataType() instanceof DateType, days.zone());
    written =
        days == null || days.written()
            ? schema
            : new StructType(Arrays.copyOf(schema.fields(), timeColumn));
  }

  /** Writes batches, whose columns at {@code ordinals} are those of the schema. */
  void addBatches(Iterator<ColumnarBatch> batches, int[] ordinals) throws IOException {
    SpecializedGetters[] columns = new SpecializedGetters[ordinals.length];
    while (batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      int size = batch.numRows();
      Arrays.setAll(columns, i -> new ColumnarArray(batch.column(ordinals[i]), 0, size));
      SpecializedGetters times = columns[timeColumn];
      for (int from = 0, to; from < size; from = to) {
        long day = day(times, from);
        to = dayReader == null ? size : dayReader.endOfDay(day, times, from + 1, size);
        file(day).group().add(columns, from, to);
      }
      rows += size;
      limitMemory();
    }
  }

  void addRows(Iterator<InternalRow> input) throws IOException {
    long unchecked = 0;
    while (input.hasNext()) {
      InternalRow row = input.next();
      file(day(row, timeColumn)).group().add(row);
      rows++;
      unchecked += row instanceof UnsafeRow bytes ? bytes.getSizeInBytes() : written.defaultSize();
      if (unchecked >= ROW_BYTES_BETWEEN_CHECKS) {
        limitMemory();
        unchecked = 0;
      }
    }
  }

  /** Adds a file even if there are no rows, from which a reader learns the columns. */
  void addSchema() throws IOException {
    file(DayReader.NONE);
  }

  private long day(SpecializedGetters times, int index) {
    return dayReader == null ? DayReader.NONE : dayReader.day(times, index);
  }

  private PendingFile file(long day) throws IOException {
    PendingFile file = open.get(day);
    if (file == null) {
      if (days != null && days.grouped()) {
        finish();
      }
      String name =
          String.format(
              Locale.ROOT,
              "part-%05d-%s-c000.zstd.parquet",
              TaskContext.getPartitionId(),
              UUID.randomUUID());
      file = new PendingFile(fs, new Path(folder, name), written, compressor);
      open.put(day, file);
    }
    return file;
  }

  private void limitMemory() throws IOException {
    long held = 0;
    for (PendingFile file : open.values()) {
      long bytes = file.bytesHeld();
      if (bytes >= BYTES_A_ROW_GROUP || file.rowsHeld() >= ROWS_A_ROW_GROUP) {
        file.endRowGroup();
      } else {
        held += bytes;
      }
    }
    while (held > BYTES_A_TASK) {
      PendingFile largest =
          Collections.max(open.values(), Comparator.comparingLong(PendingFile::bytesHeld));
      held -= largest.bytesHeld();
      largest.endRowGroup();
    }
  }

  /** Completes the open files. Returns the path that each file is to have in the output. */
  List<String> finish() throws IOException {
    for (Map.Entry<Long, PendingFile> entry : open.entrySet()) {
      entry.getValue().finish();
      finished.add((days == null ? "" : days.name(entry.getKey()) + "/") + entry.getValue().name());
    }
    open.clear();
    return finished;
  }

  long rows() {
    return rows;
  }

  @Override
  public void close() {
    open.values().forEach(PendingFile::abandon);
    compressor.release();
  }
}
