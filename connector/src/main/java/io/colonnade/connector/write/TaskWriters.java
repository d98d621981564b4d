package io.colonnade.connector.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.connector.metrics.Metrics;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;

/** Opens each task's writer on its executor. */
public record TaskWriters(TableWrite.Writers writers, InputColumns input)
    implements DataWriterFactory, StreamingDataWriterFactory {

  /** Kryo cannot serialize a record, so this one uses Java's serialization. */
  @DefaultSerializer(JavaSerializer.class)
  public record Finished(TableWrite.Receipt receipt) implements WriterCommitMessage {}

  /** What the metrics of a write show. */
  public static Counters.Kind[] counted() {
    return new Counters.Kind[] {
      Counters.Kind.ROWS_WRITTEN,
      Counters.Kind.BYTES_WRITTEN,
      Counters.Kind.REQUESTS,
      Counters.Kind.RETRIES
    };
  }

  /** A task that did not finish has a null message. */
  public static List<TableWrite.Receipt> receipts(WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .map(message -> ((Finished) message).receipt())
        .toList();
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partition, long attempt, long epoch) {
    return createWriter(partition, attempt);
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partition, long attempt) {
    Counters counters = new Counters();
    SparkRowEncoder encoder = new SparkRowEncoder(input);
    RowWriter writer = writers.rows(partition, attempt, counters);
    return new DataWriter<>() {
      @Override
      public void write(InternalRow row) {
        encoder.write(row, writer);
      }

      @Override
      public WriterCommitMessage commit() {
        return new Finished(writer.finish());
      }

      /** Spark calls {@link #close} next, which discards what was not finished. */
      @Override
      public void abort() {}

      @Override
      public void close() {
        writer.close();
      }

      @Override
      public CustomTaskMetric[] currentMetricsValues() {
        return Metrics.current(counters, counted());
      }
    };
  }
}
