package io.colonnade.storage.table;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.MalformedValueException;
import io.colonnade.storage.model.schema.ScalarType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads and merges counter values. A value is an int16 n, then |n| int16 shard numbers, then the
 * shards sorted by id, each a 16-byte id, an int64 clock and an int64 count. A listed shard is
 * global if 2^15 was subtracted from its number, and otherwise local. Unlisted shards are remote.
 * Cassandra has written only global shards since 2.1.
 */
public final class CounterShards {
  private static final int ID_BYTES = 16;
  private static final int SHARD_BYTES = ID_BYTES + 2 * Long.BYTES;

  /** When two shards have the same id, the kind that is declared later wins. */
  private enum Kind {
    REMOTE,
    LOCAL,
    GLOBAL
  }

  private record Shard(byte[] id, Kind kind, long clock, long count) {}

  private CounterShards() {}

  /**
   * The counter's total, whether the cell comes from files (shards) or from a cluster (a total).
   */
  public static long value(Cell cell) {
    return cell.valueLength == Long.BYTES
        ? BigEndian.getLong(cell.bytes, cell.valueOffset)
        : total(cell);
  }

  public static long total(Cell cell) {
    long total = 0;
    for (int at = firstShard(cell); at < cell.valueOffset + cell.valueLength; at += SHARD_BYTES) {
      total += BigEndian.getLong(cell.bytes, at + ID_BYTES + Long.BYTES);
    }
    return total;
  }

  /**
   * Merges two versions of a counter. A tombstone wins whatever its timestamp. Otherwise the
   * winning version of each shard is kept.
   */
  public static Cell merge(Cell a, Cell b) {
    if (a.isTombstone() != b.isTombstone()) {
      return a.isTombstone() ? a : b;
    }
    if (a.isTombstone()) {
      return Cell.winner(a, b);
    }
    if (a.valueLength == 0 || b.valueLength == 0) {
      return a.valueLength == 0 ? a : b;
    }
    Map<byte[], Shard> shards = new TreeMap<>(Arrays::compareUnsigned);
    for (Cell cell : List.of(a, b)) {
      for (Shard shard : decode(cell)) {
        shards.merge(shard.id(), shard, CounterShards::merge);
      }
    }
    return encode(a, shards.values(), Math.max(a.timestamp, b.timestamp));
  }

  private static Shard merge(Shard a, Shard b) {
    if (a.kind() != b.kind()) {
      return a.kind().compareTo(b.kind()) > 0 ? a : b;
    }
    if (a.kind() == Kind.LOCAL) {
      return new Shard(a.id(), Kind.LOCAL, a.clock() + b.clock(), a.count() + b.count());
    }
    if (a.clock() == b.clock()) {
      return a.count() >= b.count() ? a : b;
    }
    // A negative clock marked a remote shard for removal, and outranks every other.
    boolean removal = a.kind() == Kind.REMOTE && (a.clock() < 0 || b.clock() < 0);
    return (a.clock() > b.clock()) != removal ? a : b;
  }

  private static List<Shard> decode(Cell cell) {
    int first = firstShard(cell);
    Kind[] kinds = new Kind[(cell.valueOffset + cell.valueLength - first) / SHARD_BYTES];
    Arrays.fill(kinds, Kind.REMOTE);
    for (int at = cell.valueOffset + Short.BYTES; at < first; at += Short.BYTES) {
      short entry = BigEndian.getShort(cell.bytes, at);
      if ((entry & Short.MAX_VALUE) >= kinds.length) {
        throw new MalformedValueException(ScalarType.COUNTER);
      }
      kinds[entry & Short.MAX_VALUE] = entry < 0 ? Kind.GLOBAL : Kind.LOCAL;
    }
    List<Shard> shards = new ArrayList<>();
    for (int i = 0; i < kinds.length; i++) {
      int at = first + i * SHARD_BYTES;
      shards.add(
          new Shard(
              Arrays.copyOfRange(cell.bytes, at, at + ID_BYTES),
              kinds[i],
              BigEndian.getLong(cell.bytes, at + ID_BYTES),
              BigEndian.getLong(cell.bytes, at + ID_BYTES + Long.BYTES)));
    }
    return shards;
  }

  private static Cell encode(Cell withPath, Collection<Shard> shards, long timestamp) {
    int listed = (int) shards.stream().filter(shard -> shard.kind() != Kind.REMOTE).count();
    Cell cell = new Cell();
    cell.timestamp = timestamp;
    cell.pathLength = withPath.pathLength;
    cell.valueOffset = Math.max(0, cell.pathLength);
    cell.valueLength = Short.BYTES * (1 + listed) + SHARD_BYTES * shards.size();
    ByteBuffer out = ByteBuffer.allocate(cell.valueOffset + cell.valueLength);
    out.put(withPath.bytes, withPath.pathOffset, cell.valueOffset).putShort((short) listed);
    int number = 0;
    for (Shard shard : shards) {
      if (shard.kind() != Kind.REMOTE) {
        out.putShort((short) (shard.kind() == Kind.GLOBAL ? number + Short.MIN_VALUE : number));
      }
      number++;
    }
    shards.forEach(shard -> out.put(shard.id()).putLong(shard.clock()).putLong(shard.count()));
    cell.bytes = new byte[out.position()];
    out.flip().get(cell.bytes);
    return cell;
  }

  private static int firstShard(Cell cell) {
    if (cell.valueLength < Short.BYTES) {
      throw new MalformedValueException(ScalarType.COUNTER);
    }
    int header = Short.BYTES * (1 + Math.abs(BigEndian.getShort(cell.bytes, cell.valueOffset)));
    if (header > cell.valueLength || (cell.valueLength - header) % SHARD_BYTES != 0) {
      throw new MalformedValueException(ScalarType.COUNTER);
    }
    return cell.valueOffset + header;
  }
}
