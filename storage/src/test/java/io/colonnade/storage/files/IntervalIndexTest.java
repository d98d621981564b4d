package io.colonnade.storage.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.ring.TokenRanges;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IntervalIndexTest {
  @Test
  void findsWhatLookingAtEveryRangeFinds() {
    Random random = new Random(1);
    for (int owners = 0; owners < 60; owners++) {
      List<List<TokenRange>> ranges =
          Stream.generate(
                  () -> Stream.generate(() -> range(random)).limit(random.nextInt(4)).toList())
              .limit(owners)
              .toList();
      IntervalIndex index =
          new IntervalIndex(ranges.stream().map(own -> new TokenRanges(own).ranges()).toList());
      for (int query = 0; query < 50; query++) {
        TokenRange wanted = range(random);
        BitSet found = new BitSet();
        index.mark(wanted.start(), wanted.end(), found);
        for (int owner = 0; owner < owners; owner++) {
          List<TokenRange> own = ranges.get(owner);
          assertThat(found.get(owner))
              .isEqualTo(
                  own.stream().anyMatch(r -> r.start() < wanted.end() && r.end() > wanted.start()));
          assertThat(new TokenRanges(own).contains(wanted.end()))
              .isEqualTo(own.stream().anyMatch(r -> r.contains(wanted.end())));
        }
      }
    }
  }

  private static TokenRange range(Random random) {
    int start = random.nextInt(100) - 50;
    return new TokenRange(start, start + 1L + random.nextInt(random.nextBoolean() ? 3 : 40));
  }
}
