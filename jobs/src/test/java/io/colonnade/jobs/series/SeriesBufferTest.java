package io.colonnade.jobs.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SeriesBufferTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void seriesLongerThanItsMemoryComeOutWholeAndInOrder(boolean backwards) {
    Sparks.shared();
    Counting counted = new Counting();
    Fold buffer = backwards ? SeriesBuffer.reversing(counted) : SeriesBuffer.delaying(counted);
    List<Integer> lengths = List.of(3, 2_200_001, 1 << 20, 1, 1 << 21);
    long[] times = new long[999];
    double[] values = new double[times.length];
    for (int length : lengths) {
      for (int from = 0; from < length; from += times.length) {
        int count = Math.min(times.length, length - from);
        for (int i = 0; i < count; i++) {
          times[i] = backwards ? length - 1 - from - i : from + i;
          values[i] = times[i] + 0.5;
        }
        buffer.add(times, values, count);
      }
      buffer.finish();
    }
    assertThat(counted.lengths).isEqualTo(lengths);
  }

  /** Takes only series that count up from zero. */
  private static final class Counting implements Fold {
    final List<Integer> lengths = new ArrayList<>();
    private int next;

    @Override
    public void add(long[] times, double[] values, int count) {
      for (int i = 0; i < count; i++, next++) {
        if (times[i] != next || values[i] != next + 0.5) {
          throw new AssertionError("Value " + next + " is " + values[i] + " at " + times[i]);
        }
      }
    }

    @Override
    public void finish() {
      lengths.add(next);
      next = 0;
    }
  }
}
