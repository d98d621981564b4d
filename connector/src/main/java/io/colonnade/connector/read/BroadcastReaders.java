package io.colonnade.connector.read;

import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan.Readers;
import io.colonnade.storage.table.Split;
import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.SparkSession;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Sends a scan's readers to each executor once, instead of with every task. They are broadcast as
 * bytes, since a broadcast may use Kryo, which ignores custom Java serialization.
 */
record BroadcastReaders(Broadcast<byte[]> serialized) implements Readers<BatchReader> {
  private static final ClassTag<Readers<BatchReader>> TYPE = ClassTag$.MODULE$.apply(Readers.class);

  static BroadcastReaders of(Readers<BatchReader> readers) {
    byte[] bytes = JavaUtils.bufferToArray(serializer().serialize(readers, TYPE));
    return new BroadcastReaders(
        JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext()).broadcast(bytes));
  }

  @Override
  public BatchReader open(Split split, Counters counters) {
    return serializer()
        .deserialize(ByteBuffer.wrap(serialized.value()), TYPE)
        .open(split, counters);
  }

  private static SerializerInstance serializer() {
    return SparkEnv.get().closureSerializer().newInstance();
  }
}
