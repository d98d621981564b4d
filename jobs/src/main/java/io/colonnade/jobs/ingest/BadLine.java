package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.Comparator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A line that cannot be stored.
 *
 * @param line counted from the start of its split
 */
@DefaultSerializer(JavaSerializer.class)
public record BadLine(int split, long line, String reason, String text) implements Serializable {
  public static final Comparator<BadLine> INPUT_ORDER =
      Comparator.comparingInt(BadLine::split).thenComparingLong(BadLine::line);

  /** For each split, the name of its file and the lines of it that come before. */
  public record Places(String[] files, long[] linesBefore) implements Serializable {
    /** The error that stops a command at a bad line. */
    public ColonnadeException refusal(BadLine bad, boolean anyGood) {
      return new ColonnadeException(
          "%s, line %d: %s. Nothing was stored%s"
              .formatted(
                  files[bad.split],
                  linesBefore[bad.split] + bad.line,
                  bad.reason,
                  anyGood ? "; --rejects DIR sets bad lines aside" : ""));
    }

    /** Bad lines as rows of file, line, reason and text. */
    public Dataset<Row> rejects(SparkSession spark, JavaRDD<BadLine> lines) {
      return spark.createDataFrame(
          lines.map(
              bad ->
                  RowFactory.create(
                      files[bad.split], linesBefore[bad.split] + bad.line, bad.reason, bad.text)),
          StructType.fromDDL("file string, line long, reason string, text string"));
    }
  }
}
