package io.colonnade.storage.model.ring;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A serialized partition key with its token. Its {@link Partitioner} orders it. */
public record PartitionKey(long token, byte[] bytes) implements Serializable {
  /** Sorts before every key that has this token. */
  public static PartitionKey before(long token) {
    return new PartitionKey(token, new byte[0]);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionKey that
        && token == that.token
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(token);
  }

  @Override
  public String toString() {
    return "0x" + HexFormat.of().formatHex(bytes) + "@" + token;
  }
}
