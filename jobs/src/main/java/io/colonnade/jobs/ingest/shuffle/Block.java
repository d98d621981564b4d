package io.colonnade.jobs.ingest.shuffle;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.shiftleft;
import static org.apache.spark.sql.functions.shiftright;
import static org.apache.spark.sql.functions.timestamp_millis;

import io.colonnade.jobs.heartrate.Readings;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Readings of one pet within one window of 2^24 ms (4.7 hours), in the order of the input. Each is
 * a long: its millisecond within the window in the high 32 bits, and its rate in the low ones.
 *
 * <p>A public bean, because that is how Spark encodes a {@code long[]} without boxing.
 */
public final class Block implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int WINDOW_BITS = 24;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private long token;
  private String pet = "";
  private long window;
  private long position;
  private long[] readings = {};

  /** For Spark. */
  public Block() {}

  Block(long token, String pet, long window, long position, long[] readings) {
    this.token = token;
    this.pet = pet;
    this.window = window;
    this.position = position;
    this.readings = readings;
  }

  static long windowOf(long millis) {
    return millis >> WINDOW_BITS;
  }

  static long pack(long millis, int rate) {
    return (millis & ((1L << WINDOW_BITS) - 1)) << Integer.SIZE | rate;
  }

  /** Packed readings in time order, with only the last of those that share a time. */
  static long[] distinct(long[] readings) {
    int sorted = 1;
    while (sorted < readings.length
        && readings[sorted - 1] >> Integer.SIZE < readings[sorted] >> Integer.SIZE) {
      sorted++;
    }
    if (sorted >= readings.length) {
      return readings;
    }
    long[] order = new long[readings.length];
    Arrays.setAll(order, i -> (readings[i] & ~LOW_HALF) | i);
    Arrays.sort(order);
    int kept = 0;
    for (int i = 0; i < order.length; i++) {
      if (i + 1 == order.length || order[i] >> Integer.SIZE != order[i + 1] >> Integer.SIZE) {
        order[kept++] = readings[(int) order[i]];
      }
    }
    return Arrays.copyOf(order, kept);
  }

  /** One row a reading, with the columns of {@link Readings}. */
  static Dataset<Row> unpack(Dataset<Block> blocks) {
    Column reading = col("reading");
    Column millis = shiftleft(col("window"), WINDOW_BITS).plus(shiftright(reading, Integer.SIZE));
    return blocks
        .select(col("pet"), col("window"), explode(col("readings")).as("reading"))
        .select(
            col("pet").as(Readings.PET),
            timestamp_millis(millis).as(Readings.TIME),
            reading.bitwiseAND(LOW_HALF).cast("int").as(Readings.RATE));
  }

  /** The pet's UUID. */
  public String getPet() {
    return pet;
  }

  public void setPet(String pet) {
    this.pet = pet;
  }

  public long getToken() {
    return token;
  }

  public void setToken(long token) {
    this.token = token;
  }

  public long getWindow() {
    return window;
  }

  public void setWindow(long window) {
    this.window = window;
  }

  /** Greater for a block from later in the input. */
  public long getPosition() {
    return position;
  }

  public void setPosition(long position) {
    this.position = position;
  }

  public long[] getReadings() {
    return readings;
  }

  public void setReadings(long[] readings) {
    this.readings = readings;
  }
}
