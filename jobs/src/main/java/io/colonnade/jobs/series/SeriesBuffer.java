package io.colonnade.jobs.series;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.DiskBlockManager;
import org.jspecify.annotations.Nullable;

/**
 * Holds a series back, and passes it on to another fold once it has ended. Up to a block of values
 * stay in memory. A longer series goes to a file in Spark's local folder, each block as its times
 * and then its values.
 */
public final class SeriesBuffer implements Fold {
  private static final int BLOCK = 1 << 20;

  private final Fold target;
  private final boolean reverses;
  private long[] times = new long[0];
  private double[] values = new double[0];
  private int size;
  private @Nullable FileChannel file;
  private long spilled;

  private SeriesBuffer(Fold target, boolean reverses) {
    this.target = target;
    this.reverses = reverses;
  }

  public static Fold delaying(Fold target) {
    return new SeriesBuffer(target, false);
  }

  static Fold reversing(Fold target) {
    return new SeriesBuffer(target, true);
  }

  @Override
  public void add(long[] moreTimes, double[] moreValues, int count) {
    for (int from = 0; from < count; ) {
      if (size == BLOCK) {
        spill();
      }
      int taken = Math.min(count - from, BLOCK - size);
      if (size + taken > times.length) {
        times = Arrays.copyOf(times, Math.min(BLOCK, 2 * (size + taken)));
        values = Arrays.copyOf(values, times.length);
      }
      System.arraycopy(moreTimes, from, times, size, taken);
      System.arraycopy(moreValues, from, values, size, taken);
      size += taken;
      from += taken;
    }
  }

  @Override
  public void finish() {
    if (file == null) {
      pass(size);
    } else {
      spill();
      replay(file);
    }
    file = null;
    spilled = 0;
    size = 0;
    target.finish();
  }

  private void pass(int count) {
    if (reverses) {
      ArrayUtils.reverse(times, 0, count);
      ArrayUtils.reverse(values, 0, count);
    }
    target.add(times, values, count);
  }

  private void spill() {
    ByteBuffer block = ByteBuffer.allocate(2 * Long.BYTES * size);
    block.asLongBuffer().put(times, 0, size);
    block.asDoubleBuffer().put(size, values, 0, size);
    try {
      if (file == null) {
        DiskBlockManager disk = SparkEnv.get().blockManager().diskBlockManager();
        file =
            FileChannel.open(
                disk.createTempLocalBlock()._2().toPath(),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (block.hasRemaining()) {
        file.write(block);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    spilled += size;
    size = 0;
  }

  private void replay(FileChannel blocks) {
    long last = (spilled - 1) / BLOCK;
    try (blocks) {
      for (long i = 0; i <= last; i++) {
        long first = (reverses ? last - i : i) * BLOCK;
        int count = (int) Math.min(BLOCK, spilled - first);
        ByteBuffer block = ByteBuffer.allocate(2 * Long.BYTES * count);
        IOUtils.readFully(blocks.position(2 * Long.BYTES * first), block);
        block.flip().asLongBuffer().get(times, 0, count);
        block.asDoubleBuffer().get(count, values, 0, count);
        pass(count);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
