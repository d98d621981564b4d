package io.colonnade.storage.model.ring;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The partitions that belong to a node. Outside Murmur3, keys with the same leading bits can lie on
 * both sides of a border, as "customer1" and "customer9" may under ByteOrderedPartitioner. Their
 * whole tokens then decide.
 */
public final class OwnedRanges implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Partitioner partitioner;
  private final TokenRanges tokens;

  /** Ownership changes just after each of these tokens. There are none for Murmur3. */
  private final RingToken[] borders;

  private final long[] leadingBits;
  private final boolean ownsStart;

  private OwnedRanges(
      Partitioner partitioner, TokenRanges tokens, List<RingToken> borders, boolean ownsStart) {
    this.partitioner = partitioner;
    this.tokens = tokens;
    this.borders = borders.toArray(RingToken[]::new);
    this.leadingBits = borders.stream().mapToLong(RingToken::leading).toArray();
    this.ownsStart = ownsStart;
  }

  /**
   * Some of the ranges into which ascending tokens cut the ring. Range {@code i} ends at token
   * {@code i}, and the one after the last token runs to the ring's end.
   */
  public static OwnedRanges of(Partitioner partitioner, List<RingToken> ring, BitSet chosen) {
    boolean exact = partitioner == Partitioner.MURMUR3;
    List<TokenRange> ranges = new ArrayList<>();
    List<RingToken> borders = new ArrayList<>();
    for (int from = chosen.nextSetBit(0); from >= 0; ) {
      int last = chosen.nextClearBit(from) - 1;
      long start = Long.MIN_VALUE;
      long end = Long.MAX_VALUE;
      if (from > 0) {
        borders.add(ring.get(from - 1));
        start = ring.get(from - 1).leading();
      }
      if (last < ring.size()) {
        borders.add(ring.get(last));
        end = ring.get(last).leading();
      }
      start = exact || start == Long.MIN_VALUE ? start : start - 1;
      if (start < end) {
        ranges.add(new TokenRange(start, end));
      }
      from = chosen.nextSetBit(last + 1);
    }
    return new OwnedRanges(
        partitioner, new TokenRanges(ranges), exact ? List.of() : borders, chosen.get(0));
  }

  public static OwnedRanges ofMurmur3(TokenRanges tokens) {
    return new OwnedRanges(Partitioner.MURMUR3, tokens, List.of(), false);
  }

  public Partitioner partitioner() {
    return partitioner;
  }

  /** Ranges that hold the token of every owned partition. */
  public TokenRanges tokens() {
    return tokens;
  }

  /** Whether the node owns the key at the start of an array, which has this token. */
  public boolean contains(long token, byte[] key, int keyLength) {
    if (Arrays.binarySearch(leadingBits, token) < 0) {
      return tokens.contains(token);
    }
    int found = Arrays.binarySearch(borders, RingToken.of(partitioner, token, key, keyLength));
    int bordersBefore = found >= 0 ? found : -found - 1;
    return ownsStart == (bordersBefore % 2 == 0);
  }
}
