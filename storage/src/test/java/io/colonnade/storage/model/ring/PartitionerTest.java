package io.colonnade.storage.model.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.cassandra.dht.ByteOrderedPartitioner;
import org.apache.cassandra.dht.IPartitioner;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.dht.RandomPartitioner;
import org.apache.cassandra.utils.MurmurHash;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PartitionerTest {
  private final Random random = new Random(1);

  @Test
  void hashesEqualCassandrasForRandomKeys() {
    long[] expected = new long[2];
    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = new byte[4 + random.nextInt(70)];
      random.nextBytes(bytes);
      int length = bytes.length - 3;
      MurmurHash.hash3_x64_128(ByteBuffer.wrap(bytes), 2, length, 0, expected);
      assertThat(Murmur3.second(bytes, 2, length)).isEqualTo(expected[1]);
      assertThat(Partitioner.MURMUR3.token(bytes, 2, length))
          .isEqualTo(
              Murmur3Partitioner.instance
                  .getToken(ByteBuffer.wrap(bytes, 2, length))
                  .getTokenValue());
    }
  }

  @ParameterizedTest
  @EnumSource(Partitioner.class)
  void keysSortAsInCassandra(Partitioner partitioner) {
    IPartitioner oracle =
        switch (partitioner) {
          case MURMUR3 -> Murmur3Partitioner.instance;
          case RANDOM -> RandomPartitioner.instance;
          case BYTE_ORDERED -> ByteOrderedPartitioner.instance;
        };
    List<PartitionKey> keys = new ArrayList<>();
    for (int i = 0; i < 3_000; i++) {
      // Few distinct bytes give long shared prefixes, and so equal byte-ordered tokens.
      byte[] key = new byte[1 + random.nextInt(12)];
      for (int at = 0; at < key.length; at++) {
        key[at] = (byte) (random.nextInt(4) == 0 ? random.nextInt(3) - 1 : 0);
      }
      keys.add(partitioner.key(key));
    }
    assertThat(keys.stream().sorted(partitioner).toList())
        .isEqualTo(
            keys.stream()
                .sorted(
                    Comparator.comparing(key -> oracle.decorateKey(ByteBuffer.wrap(key.bytes()))))
                .toList());
    assertThat(keys)
        .allMatch(key -> partitioner.compare(PartitionKey.before(key.token()), key) < 0);
    assertThat(partitioner.className()).isEqualTo(oracle.getClass().getName());
  }

  @Test
  void otherPartitionersAreRefusedByName() {
    assertThatThrownBy(
            () -> Partitioner.named("org.apache.cassandra.dht.LocalPartitioner", "a file"))
        .hasMessageContainingAll("a file", "LocalPartitioner");
  }
}
