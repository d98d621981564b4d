package io.colonnade.jobs.ingest.formats;

import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetRuntimeException;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * A Parquet file, whose values become text for the same parsers as CSV. It is read with Parquet's
 * own library because Spark's reader refuses the nanosecond timestamps that pandas writes.
 */
public record ParquetFormat(Columns columns) implements RecordFormat {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  public static ParquetFormat recognise(
      String file, Path path, Configuration conf, ColumnChoice choice) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(HadoopInputFile.fromPath(path, conf))) {
      List<String> names =
          reader.getFileMetaData().getSchema().getFields().stream()
              .filter(field -> field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED))
              .map(Type::getName)
              .toList();
      return new ParquetFormat(Columns.find(file, names, choice));
    } catch (ColonnadeException e) {
      throw e;
    } catch (RuntimeException damaged) {
      throw new IOException(damaged.getMessage(), damaged);
    }
  }

  @Override
  public Records open(FileRange range, Configuration conf) throws IOException {
    return new Reader(
        ParquetFileReader.open(
            HadoopInputFile.fromPath(range.path(), conf),
            HadoopReadOptions.builder(conf)
                .withRange(range.start(), range.end())
                .usePageChecksumVerification()
                .build()));
  }

  private static String valueText(ColumnReader column) {
    LogicalTypeAnnotation meaning =
        column.getDescriptor().getPrimitiveType().getLogicalTypeAnnotation();
    return switch (column.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> integerText(column.getInteger(), meaning);
      case INT64 -> integerText(column.getLong(), meaning);
      case INT96 -> legacyTimestampText(column.getBinary().toByteBuffer());
      case FLOAT -> floatingText(column.getFloat());
      case DOUBLE -> floatingText(column.getDouble());
      case BOOLEAN -> String.valueOf(column.getBoolean());
      case BINARY, FIXED_LEN_BYTE_ARRAY -> {
        if (meaning instanceof UUIDLogicalTypeAnnotation) {
          ByteBuffer bytes = column.getBinary().toByteBuffer();
          yield new UUID(bytes.getLong(), bytes.getLong()).toString();
        }
        yield meaning instanceof DecimalLogicalTypeAnnotation decimal
            ? new BigDecimal(new BigInteger(column.getBinary().getBytes()), decimal.getScale())
                .toPlainString()
            : Cells.strip(column.getBinary().toStringUsingUTF8());
      }
    };
  }

  private static String integerText(long value, LogicalTypeAnnotation meaning) {
    if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
      Instant time = Instant.EPOCH.plus(value, ChronoUnit.valueOf(timestamp.getUnit().name()));
      return timestamp.isAdjustedToUTC()
          ? utcText(time)
          : LocalDateTime.ofInstant(time, ZoneOffset.UTC).toString();
    }
    if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return LocalTime.MIDNIGHT.plus(value, ChronoUnit.valueOf(time.getUnit().name())).toString();
    }
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return BigDecimal.valueOf(value, decimal.getScale()).toPlainString();
    }
    return meaning instanceof DateLogicalTypeAnnotation
        ? LocalDate.ofEpochDay(value).toString()
        : Long.toString(value);
  }

  /** INT96 is little-endian: 8 bytes of nanoseconds in the day, then 4 of the Julian day. */
  private static String legacyTimestampText(ByteBuffer bytes) {
    long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
    long seconds = TimeUnit.DAYS.toSeconds(bytes.getInt() - JULIAN_DAY_OF_EPOCH);
    return utcText(Instant.ofEpochSecond(seconds, nanos));
  }

  /** The text of {@link Instant#toString}, in a fraction of its time. */
  private static String utcText(Instant time) {
    LocalDateTime local =
        LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC);
    return local + (local.getSecond() == 0 && local.getNano() == 0 ? ":00Z" : "Z");
  }

  private static String floatingText(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  private final class Reader implements Records {
    private final ParquetFileReader file;
    private final int[] used =
        IntStream.range(0, columns.names().size()).filter(columns::isUsed).toArray();
    private final MessageType projection;
    private final ColumnReader[] readers = new ColumnReader[used.length];
    private final String[] cells = new String[columns.names().size()];
    private long leftInGroup;
    private long rows;

    Reader(ParquetFileReader file) {
      this.file = file;
      MessageType schema = file.getFileMetaData().getSchema();
      List<Type> fields = new ArrayList<>();
      for (int column : used) {
        fields.add(schema.getType(columns.names().get(column)));
      }
      projection = new MessageType(schema.getName(), fields);
      file.setRequestedSchema(projection);
    }

    @Override
    public boolean next() throws IOException {
      try {
        return readRow();
      } catch (ParquetRuntimeException damaged) {
        throw new IOException(damaged.getMessage(), damaged);
      }
    }

    private boolean readRow() throws IOException {
      while (leftInGroup == 0) {
        PageReadStore group = file.readNextRowGroup();
        if (group == null) {
          return false;
        }
        leftInGroup = group.getRowCount();
        ColumnReadStoreImpl store =
            new ColumnReadStoreImpl(
                group,
                new DummyRecordConverter(projection).getRootConverter(),
                projection,
                file.getFileMetaData().getCreatedBy());
        Arrays.setAll(readers, i -> store.getColumnReader(projection.getColumns().get(i)));
      }
      for (int i = 0; i < used.length; i++) {
        ColumnReader column = readers[i];
        boolean present =
            column.getCurrentDefinitionLevel() == column.getDescriptor().getMaxDefinitionLevel();
        cells[used[i]] = present ? valueText(column) : "";
        column.consume();
      }
      leftInGroup--;
      rows++;
      return true;
    }

    @Override
    public List<String> cells() {
      return Arrays.asList(cells);
    }

    @Override
    public String text() {
      return String.join(",", Arrays.stream(used).mapToObj(column -> cells[column]).toList());
    }

    @Override
    public long lines() {
      return rows;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
