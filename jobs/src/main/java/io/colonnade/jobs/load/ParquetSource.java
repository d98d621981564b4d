package io.colonnade.jobs.load;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;

import io.colonnade.connector.pushdown.Fields;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.collections4.iterators.LazyIteratorChain;
import org.apache.commons.collections4.iterators.PeekingIterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The rows that Spark's reader gives a task from one Parquet file. */
final class ParquetSource implements FieldSource {
  private static final int VALUES = 0;
  private static final int FILE = 1;
  private static final int ROW_INDEX = 2;

  private final PeekingIterator<Row> rows;
  private final Footer footer;
  private final String file;
  private Row row;

  /**
   * What a file's footer says.
   *
   * @param nanos the columns of nanosecond timestamps, as pandas writes them, and whether each is
   *     in UTC. Spark reads them only as numbers
   */
  record Footer(String schema, List<String> names, Map<Integer, Boolean> nanos, long rows)
      implements Serializable {
    static Footer of(Path path, Configuration conf) throws IOException {
      try (ParquetFileReader reader =
          ParquetFileReader.open(HadoopInputFile.fromPath(path, conf))) {
        MessageType schema = reader.getFileMetaData().getSchema();
        Map<Integer, Boolean> nanos = new HashMap<>();
        for (int i = 0; i < schema.getFieldCount(); i++) {
          if (schema.getType(i).getLogicalTypeAnnotation()
                  instanceof TimestampLogicalTypeAnnotation time
              && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS) {
            nanos.put(i, time.isAdjustedToUTC());
          }
        }
        List<String> names = schema.getFields().stream().map(field -> field.getName()).toList();
        return new Footer(schema.toString(), names, nanos, reader.getRecordCount());
      } catch (RuntimeException damaged) {
        throw new IOException(damaged.getMessage(), damaged);
      }
    }
  }

  private ParquetSource(PeekingIterator<Row> rows, Footer footer) {
    this.rows = rows;
    this.footer = footer;
    row = rows.peek();
    file = row.getString(FILE);
  }

  /** What {@link SplitLoader} makes of files that have one schema. Each file is one split. */
  static JavaRDD<Serializable> load(
      SparkSession spark, Footer footer, List<LoadSplit> splits, LoadSettings settings) {
    spark.conf().set("spark.sql.legacy.parquet.nanosAsLong", true);
    Map<Path, LoadSplit> byPath = new HashMap<>();
    splits.forEach(split -> byPath.put(split.range().path(), split));
    if (byPath.size() < splits.size()) {
      throw new ColonnadeException("The arguments name a Parquet file twice");
    }
    // Spark takes every path for a glob.
    Dataset<Row> files =
        spark
            .read()
            .parquet(
                byPath.keySet().stream()
                    .map(path -> path.toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"))
                    .toArray(String[]::new));
    Column place = files.metadataColumn("_metadata");
    return files
        .select(struct(col("*")), place.getField("file_path"), place.getField("row_index"))
        .javaRDD()
        .mapPartitions(
            all -> {
              PeekingIterator<Row> rows = new PeekingIterator<>(all);
              return new LazyIteratorChain<Serializable>() {
                @Override
                protected @Nullable Iterator<Serializable> nextIterator(int count) {
                  if (!rows.hasNext()) {
                    return null;
                  }
                  ParquetSource source = new ParquetSource(rows, footer);
                  LoadSplit split = byPath.get(new Path(URI.create(source.file)));
                  return new SplitLoader(
                      Objects.requireNonNull(split, source.file), source, settings);
                }
              };
            });
  }

  @Override
  public boolean next() {
    boolean more = rows.hasNext() && rows.peek().getString(FILE).equals(file);
    if (more) {
      row = rows.next();
    }
    return more;
  }

  @Override
  public Fields fields() {
    Row struct = row.getStruct(VALUES);
    List<@Nullable Object> values = new ArrayList<>(struct.size());
    for (int i = 0; i < struct.size(); i++) {
      Boolean utc = footer.nanos.get(i);
      if (utc == null || struct.isNullAt(i)) {
        values.add(toJava(struct.get(i)));
      } else {
        Instant time = Instant.EPOCH.plusNanos(struct.getLong(i));
        values.add(utc ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC));
      }
    }
    return new Fields(footer.names, values);
  }

  private static @Nullable Object toJava(@Nullable Object value) {
    if (value instanceof Row struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (String name : struct.schema().fieldNames()) {
        fields.put(name, toJava(struct.getAs(name)));
      }
      return fields;
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (var each = map.iterator(); each.hasNext(); ) {
        Tuple2<?, ?> entry = each.next();
        entries.put(toJava(entry._1()), toJava(entry._2()));
      }
      return entries;
    }
    if (value instanceof scala.collection.Iterable<?> array) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (var each = array.iterator(); each.hasNext(); ) {
        elements.add(toJava(each.next()));
      }
      return elements;
    }
    return value;
  }

  @Override
  public String text() {
    return row.getStruct(VALUES).json();
  }

  @Override
  public long lines() {
    return row.getLong(ROW_INDEX) + 1;
  }

  @Override
  public void close() {}
}
