package io.colonnade.storage.model.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.model.schema.Values;
import org.junit.jupiter.api.Test;

class KeyCodecTest {
  @Test
  void aKeyHasFromOneTo65535BytesWithItsFraming() {
    assertThat(KeyCodec.canExist(Values.of(new byte[0]))).isFalse();
    assertThat(KeyCodec.canExist(Values.of(new byte[65_535]))).isTrue();
    assertThat(KeyCodec.canExist(Values.of(new byte[65_536]))).isFalse();
    assertThat(KeyCodec.canExist(Values.of(new byte[0], new byte[0]))).isTrue();
    assertThat(KeyCodec.canExist(Values.of(new byte[65_528], new byte[1]))).isTrue();
    assertThat(KeyCodec.canExist(Values.of(new byte[65_529], new byte[1]))).isFalse();
  }
}
