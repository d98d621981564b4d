package io.colonnade.jobs.ingest;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.max_by;
import static org.apache.spark.sql.functions.timestamp_millis;
import static org.apache.spark.sql.functions.when;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.jobs.heartrate.Readings;
import io.colonnade.jobs.ingest.formats.Columns;
import io.colonnade.jobs.ingest.formats.Measure;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A reading with more than a run can pack: a rate with its fraction, or other measures.
 *
 * @param position greater for a reading from later in the input
 * @param values the rate and then each of the table's measures, as text or null
 */
@DefaultSerializer(JavaSerializer.class)
record WideReading(String pet, long millis, long position, List<@Nullable String> values)
    implements Serializable {
  private static final int LINE_BITS = 40;
  private static final String POSITION = "position";

  static WideReading at(
      int split, long line, String pet, long millis, List<@Nullable String> values) {
    return new WideReading(pet, millis, (long) split << LINE_BITS | line, values);
  }

  /** Whether the files need wide readings. */
  static boolean areNeeded(List<InputFile> files, IngestSettings settings) {
    return settings.keepFractions()
        || files.stream()
            .flatMap(file -> file.format().columns().measures().stream())
            .anyMatch(column -> column != Columns.ABSENT);
  }

  /**
   * One row for each pet and millisecond, with the last value that the input has for each column.
   */
  static Dataset<Row> distinct(
      SparkSession spark, JavaRDD<WideReading> readings, List<Measure> columns) {
    StructType schema =
        StructType.fromDDL("pet string, millis long, position long, cells array<string>");
    Column[] last = new Column[columns.size()];
    for (int i = 0; i < last.length; i++) {
      Column value = col("cells").getItem(i).cast(columns.get(i).type());
      last[i] = max_by(value, when(value.isNotNull(), col(POSITION))).as(columns.get(i).name());
    }
    return spark
        .createDataFrame(
            readings.map(r -> RowFactory.create(r.pet, r.millis, r.position, r.values.toArray())),
            schema)
        .groupBy(col("pet").as(Readings.PET), timestamp_millis(col("millis")).as(Readings.TIME))
        .agg(last[0], Arrays.copyOfRange(last, 1, last.length));
  }
}
