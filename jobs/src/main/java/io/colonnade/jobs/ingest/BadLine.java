package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.Comparator;

/**
 * A line that cannot be stored.
 *
 * @param line counted from the start of its split
 */
@DefaultSerializer(JavaSerializer.class)
record BadLine(int split, long line, String reason, String text) implements Serializable {
  static final Comparator<BadLine> INPUT_ORDER =
      Comparator.comparingInt(BadLine::split).thenComparingLong(BadLine::line);
}
