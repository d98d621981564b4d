package io.colonnade.storage.sstable;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.table.Counters;

/**
 * The logic that Index.db and the tries share. Entries must ascend, and a key counts as absent only
 * once Data.db has confirmed the entries on both sides of it.
 */
abstract class IndexCursor implements PartitionIndex {
  final SSTable sstable;
  final DataProbe data;

  private final Partitioner partitioner;
  private Entry current = new Entry();
  private Entry previous = new Entry();
  private boolean started;
  private boolean ended;
  private boolean held;

  IndexCursor(SSTable sstable, Component keys, Counters counters) {
    this.sstable = sstable;
    partitioner = sstable.partitioner();
    data = new DataProbe(sstable, keys, counters);
  }

  /** Moves so that the next entry is at or before this key, or else the file's first. */
  abstract void jump(PartitionKey from);

  /** Whether reading on to a later key is cheaper than a jump. */
  abstract boolean isNear(PartitionKey from);

  /** Fills in the next entry; false after the last. */
  abstract boolean read(Entry entry);

  @Override
  public final void seek(PartitionKey from) {
    boolean there =
        previous.exists && compare(previous, from) < 0 && (ended || compare(current, from) >= 0);
    if (!there && !(current.exists && compare(current, from) <= 0 && isNear(from))) {
      jump(from);
      current.exists = false;
      started = true;
      ended = false;
      advance();
    }
    while (!ended && compare(current, from) < 0) {
      advance();
    }
    if (ended || compare(current, from) != 0) {
      if (!previous.exists && (ended || current.position != 0)) {
        throw data.damaged("the index has no entry before this one");
      }
      confirm(previous);
      confirm(current);
    }
    held = true;
  }

  @Override
  public final boolean next() {
    if (!started) {
      jump(PartitionKey.before(Long.MIN_VALUE));
      started = true;
      advance();
      if (ended || current.position != 0) {
        throw data.damaged("the index does not start with the first partition");
      }
    } else if (!held && !ended) {
      advance();
    }
    held = false;
    return !ended;
  }

  @Override
  public final byte[] key() {
    return current.key;
  }

  @Override
  public final int keyLength() {
    return current.keyLength;
  }

  @Override
  public final long token() {
    return current.token;
  }

  @Override
  public final long position() {
    return current.position;
  }

  final int compare(Entry entry, PartitionKey key) {
    return entry.token != key.token()
        ? Long.compare(entry.token, key.token())
        : partitioner.compareWithinToken(
            entry.key, entry.keyLength, key.bytes(), key.bytes().length);
  }

  private void advance() {
    Entry spare = previous;
    previous = current;
    current = spare;
    current.confirmed = false;
    current.exists = read(current);
    ended = !current.exists;
    if (ended) {
      return;
    }
    if (current.position < 0 || current.position >= data.length()) {
      throw data.damaged("a partition is listed at " + current.position + ", past the data's end");
    }
    if (previous.exists && !ascends()) {
      data.seek(current.position);
      throw data.damaged("partitions are out of order");
    }
  }

  private boolean ascends() {
    return current.position > previous.position
        && (current.token != previous.token
            ? current.token > previous.token
            : partitioner.compareWithinToken(
                    current.key, current.keyLength, previous.key, previous.keyLength)
                > 0);
  }

  private void confirm(Entry entry) {
    if (entry.exists && !entry.confirmed) {
      if (!data.hasKeyAt(entry.position, entry.key, entry.keyLength)) {
        throw data.damaged("they hold different keys");
      }
      entry.confirmed = true;
    }
  }

  /** A partition's key and position. The object is reused. */
  final class Entry {
    byte[] key = new byte[32];
    int keyLength;
    long token;
    long position;
    private boolean exists;
    private boolean confirmed;

    /** Reads a uint16 length and the key. */
    void readKey(ByteInput in) {
      keyLength = in.readShort();
      if (keyLength == 0) {
        throw in.damaged("a partition key is empty");
      }
      if (key.length < keyLength) {
        key = new byte[2 * keyLength];
      }
      in.read(key, 0, keyLength);
      token = partitioner.token(key, 0, keyLength);
    }
  }
}
