package io.colonnade.storage.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.files.Weights.Weight;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WeightsTest {
  @Test
  void thinnedFilesKeepHeavyWeightsAndTogetherTheBytesOfEveryToken() {
    List<Weight> file =
        LongStream.range(0, 1000)
            .mapToObj(token -> new Weight(token, token == 700 ? 5000 : 1 + token % 7, null))
            .toList();
    long[] bytes = new long[file.size()];
    for (int phase = 0; phase < 100; phase++) {
      List<Weight> thinned = Weights.thin(file, 100, phase);

      assertThat(thinned).hasSizeLessThan(45).contains(file.get(700));
      thinned.forEach(weight -> bytes[(int) weight.token()] += weight.bytes());
    }
    assertThat(bytes).isEqualTo(file.stream().mapToLong(weight -> 100 * weight.bytes()).toArray());
  }
}
