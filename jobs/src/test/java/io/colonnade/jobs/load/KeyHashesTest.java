package io.colonnade.jobs.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

final class KeyHashesTest {
  @Test
  void aRepeatIsFoundWithinABatchAndAcrossTasks() {
    long last = Long.MAX_VALUE;

    assertThat(allDiffer(new long[] {last, 0, last / 2}, new long[] {1, last - 1})).isTrue();
    assertThat(allDiffer(new long[] {}, new long[] {})).isTrue();
    assertThat(allDiffer(new long[] {7, last, 7}, new long[] {1})).isFalse();
    for (long repeated : new long[] {0, last / 2, last}) {
      assertThat(allDiffer(new long[] {5, repeated}, new long[] {repeated, 6})).isFalse();
    }
  }

  private static boolean allDiffer(long[] first, long[] second) {
    var context = JavaSparkContext.fromSparkContext(Sparks.newSession(Map.of()).sparkContext());
    return KeyHashes.allDiffer(
        context.parallelize(List.of(first, second), 2), first.length + second.length);
  }
}
