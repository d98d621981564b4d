package io.colonnade.storage.sstable;

import java.util.Arrays;

/**
 * A cursor over the nodes with a payload of an on-disk trie, in the order of their paths. A node's
 * first byte holds its type and the payload's flags. Pointers are distances backwards, so no walk
 * can loop. After that byte come, by type:
 *
 * <pre>
 * 0      leaf     nothing
 * 1, 3   single   a 4- or 12-bit pointer that starts in place of the flags, the transition
 * 2, 4   single   the transition, the pointer
 * 5-9    sparse   a count, the transitions, the pointers
 * 10-15  dense    the first transition, the count less one, the pointers (0 for no child)
 * </pre>
 */
final class Trie {
  private static final int[] POINTER_BITS = {
    0, 4, 8, 12, 16, 8, 12, 16, 24, 40, 12, 16, 24, 32, 40, 64
  };
  private static final int FIRST_SPARSE = 5;
  private static final int FIRST_DENSE = 10;
  private static final int AT_NODE = -1;

  private final ByteInput in;
  private long[] nodes = new long[16];
  private int[] children = new int[16];
  private int depth = -1;

  // The node at the top of the stack.
  private int type;
  private int flags;
  private int slots;
  private long pointers;

  Trie(ByteInput in) {
    this.in = in;
  }

  void first(long root) {
    start(root);
    if (flags == 0) {
      next();
    }
  }

  void last(long root) {
    start(root);
    descendToLast();
  }

  /** Moves to the last entry whose path is not after this one, or else to the first entry. */
  void floor(long root, byte[] path) {
    start(root);
    for (byte step : path) {
      int slot = slots - 1;
      while (slot >= 0 && (transition(slot) > (step & 0xFF) || pointer(slot) == 0)) {
        slot--;
      }
      if (slot < 0) {
        break;
      }
      boolean exact = transition(slot) == (step & 0xFF);
      descend(slot);
      if (!exact) {
        descendToLast();
        return;
      }
    }
    if (flags == 0 && !previous()) {
      first(root);
    }
  }

  boolean next() {
    while (depth >= 0) {
      int slot = children[depth] + 1;
      while (slot < slots && pointer(slot) == 0) {
        slot++;
      }
      if (slot >= slots) {
        ascend();
      } else {
        descend(slot);
        if (flags != 0) {
          return true;
        }
      }
    }
    return false;
  }

  boolean previous() {
    for (ascend(); depth >= 0; ascend()) {
      int slot = childBefore(children[depth]);
      children[depth] = AT_NODE;
      if (slot >= 0) {
        descend(slot);
        descendToLast();
        return true;
      } else if (flags != 0) {
        return true;
      }
    }
    return false;
  }

  /** The four bits that describe the current entry's payload; never zero. */
  int flags() {
    return flags;
  }

  /** The input, placed at the current entry's payload. */
  ByteInput payload() {
    return in.seek(pointers + (slots * POINTER_BITS[type] + 7) / 8);
  }

  private void start(long root) {
    depth = -1;
    push(root);
  }

  private void descendToLast() {
    for (int slot = childBefore(slots); slot >= 0; slot = childBefore(slots)) {
      descend(slot);
    }
  }

  private int childBefore(int end) {
    int slot = end - 1;
    while (slot >= 0 && pointer(slot) == 0) {
      slot--;
    }
    return slot;
  }

  private void descend(int slot) {
    children[depth] = slot;
    long distance = pointer(slot);
    if (distance < 0) {
      throw in.damaged("a trie points forwards");
    }
    push(nodes[depth] - distance);
  }

  private void push(long node) {
    if (++depth == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * depth);
      children = Arrays.copyOf(children, 2 * depth);
    }
    nodes[depth] = node;
    children[depth] = AT_NODE;
    load();
    if (flags == 0 && childBefore(slots) < 0) {
      throw in.damaged("a trie has a node with neither children nor a payload");
    }
  }

  private void ascend() {
    if (--depth >= 0) {
      load();
    }
  }

  private void load() {
    int first = in.seek(nodes[depth]).readByte();
    type = first >> 4;
    flags = hasInlinePointer() ? 0 : first & 0xF;
    if (type >= FIRST_DENSE) {
      in.skip(1);
      slots = in.readByte() + 1;
      pointers = nodes[depth] + 3;
    } else if (type >= FIRST_SPARSE) {
      slots = in.readByte();
      pointers = nodes[depth] + 2 + slots;
    } else {
      slots = type == 0 ? 0 : 1;
      pointers = nodes[depth] + 1 + slots;
    }
  }

  private boolean hasInlinePointer() {
    return type == 1 || type == 3;
  }

  private int transition(int slot) {
    if (type >= FIRST_DENSE) {
      return in.seek(nodes[depth] + 1).readByte() + slot;
    }
    return in.seek(nodes[depth] + (type >= FIRST_SPARSE || type == 3 ? 2 + slot : 1)).readByte();
  }

  private long pointer(int slot) {
    int bits = POINTER_BITS[type];
    if (hasInlinePointer()) {
      return in.seek(nodes[depth]).readUnsigned((bits + 4) / 8) & ((1 << bits) - 1);
    }
    in.seek(pointers + slot * bits / 8);
    if (bits == 12) {
      return (in.readShort() >> (slot % 2 == 0 ? 4 : 0)) & 0xFFF;
    }
    return in.readUnsigned(bits / 8);
  }
}
