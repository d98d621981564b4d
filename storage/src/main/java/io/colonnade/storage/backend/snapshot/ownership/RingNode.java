package io.colonnade.storage.backend.snapshot.ownership;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's place in the ring. Its tokens identify it, since sources name one node differently.
 *
 * @param name what messages call the node
 * @param dataCenter null if the source does not tell, like {@code rack}
 * @param tokens as the server prints them: decimal, or hexadecimal for ByteOrderedPartitioner
 */
public record RingNode(
    String name, @Nullable String dataCenter, @Nullable String rack, List<String> tokens) {
  /** Leaves out the tokens, of which a node may have hundreds. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
