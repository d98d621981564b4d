package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ValueOrder;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.decoder.CellFinder;
import io.colonnade.storage.sstable.decoder.ColumnOffsets;
import io.colonnade.storage.sstable.decoder.PlainRows;
import io.colonnade.storage.sstable.decoder.Projection;
import java.util.Arrays;
import java.util.List;

/**
 * Picks rows in clustering order from several files' blocks of plain rows. Where files have the
 * same row, it picks one version only if merging their cells would certainly give that version.
 */
final class PlainMerger {
  /** How many rows are compared at once. Comparisons beyond the first difference are wasted. */
  private static final int MAX_COMPARED_ROWS = 64;

  /**
   * The head key of a block with no rows left. A real row with this key is left for the next pick.
   */
  private static final long FINISHED = Long.MAX_VALUE;

  private final ClusteringOrder order;
  private final int clusteringColumns;
  private final int columns;
  private final boolean sortKeyIsWhole;
  private final Values left = new Values();
  private final Values right = new Values();
  private final int[] pickedBlocks = new int[PlainRows.MAX_ROWS];
  private final int[] pickedRows = new int[PlainRows.MAX_ROWS];

  private PlainRows[] blocks = new PlainRows[0];
  private long[][] sortKeys = new long[0][];
  private long[] headKeys = new long[0];
  private int[] heads = new int[0];
  private int[] ends = new int[0];
  private int[] tied = new int[0];
  private int blockCount;
  private boolean anyFinished;

  PlainMerger(Projection projection, ClusteringOrder order) {
    List<Column> clustering = projection.clustering();
    this.order = order;
    clusteringColumns = clustering.size();
    columns = projection.blockColumns();
    sortKeyIsWhole =
        clustering.isEmpty()
            || (clustering.size() == 1 && ValueOrder.prefixIsWhole(clustering.get(0).type()));
  }

  /**
   * How many blocks the last rows came from. If there was only one, the rows are consecutive in it.
   */
  int blockCount() {
    return blockCount;
  }

  PlainRows block(int index) {
    return blocks[index];
  }

  /** The block of one of the rows picked last. */
  PlainRows blockOf(int picked) {
    return blocks[blockCount == 1 ? 0 : pickedBlocks[picked]];
  }

  /** That row's number in its block. */
  int rowOf(int picked) {
    return blockCount == 1 ? pickedRows[0] + picked : pickedRows[picked];
  }

  int[] pickedBlocks() {
    return pickedBlocks;
  }

  /** Each picked row's number in its block. With only one block, only the first entry is set. */
  int[] pickedRows() {
    return pickedRows;
  }

  void clear() {
    blockCount = 0;
  }

  /** Adds those of a block's rows that come before a clustering or position. */
  void add(PlainRows block, Values stop, int stopSide) {
    boolean unbounded = stop.size() == 0 && stopSide == ClusteringOrder.AFTER;
    int end = unbounded ? block.count() : firstRowFrom(block, stop, stopSide);
    if (end == block.head()) {
      return;
    }
    if (blockCount == blocks.length) {
      int capacity = Math.max(4, blockCount * 2);
      blocks = Arrays.copyOf(blocks, capacity);
      heads = Arrays.copyOf(heads, capacity);
      ends = Arrays.copyOf(ends, capacity);
      sortKeys = new long[capacity][];
      headKeys = new long[capacity];
      tied = new int[capacity];
    }
    blocks[blockCount] = block;
    heads[blockCount] = block.head();
    ends[blockCount++] = end;
  }

  /**
   * Picks rows until a file needs its next block, moves the files past them, and returns their
   * number.
   */
  int pick(int maxRows) {
    if (blockCount == 0) {
      return 0;
    }
    int picked;
    if (blockCount == 1) {
      picked = Math.min(maxRows, ends[0] - heads[0]);
      pickedRows[0] = heads[0];
      heads[0] += picked;
    } else {
      picked = interleave(Math.min(maxRows, pickedRows.length));
    }
    for (int i = 0; i < blockCount; i++) {
      blocks[i].consumeTo(heads[i]);
    }
    return picked;
  }

  private int interleave(int maxRows) {
    long[] headKeys = this.headKeys;
    for (int i = 0; i < blockCount; i++) {
      sortKeys[i] = blocks[i].sortKeys();
      headKeys[i] = sortKeys[i][heads[i]];
    }
    anyFinished = false;
    int picked = 0;
    boolean more = true;
    while (more && picked < maxRows) {
      int best = 0;
      long least = headKeys[0];
      long runnerUp = Long.MAX_VALUE;
      for (int i = 1; i < blockCount; i++) {
        long key = headKeys[i];
        if (key < least) {
          runnerUp = least;
          least = key;
          best = i;
        } else if (key < runnerUp) {
          runnerUp = key;
        }
      }
      if (least < runnerUp) {
        long[] keys = sortKeys[best];
        int row = heads[best];
        int end = Math.min(ends[best], row + maxRows - picked);
        do {
          pickedBlocks[picked] = best;
          pickedRows[picked++] = row++;
        } while (row < end && keys[row] < runnerUp);
        more = moveHead(best, row);
        continue;
      }
      if (anyFinished && least == FINISHED) {
        break;
      }
      int ties = findTies(least);
      int newest = newest(ties);
      int won = rowsWonBy(newest, ties, Math.min(MAX_COMPARED_ROWS, maxRows - picked));
      for (int i = 0; i < won; i++) {
        pickedBlocks[picked] = newest;
        pickedRows[picked++] = heads[newest] + i;
      }
      more = won > 0;
      for (int i = 0; i < ties; i++) {
        more &= moveHead(tied[i], heads[tied[i]] + won);
      }
    }
    return picked;
  }

  /**
   * Moves a block's head. Returns false if the block has run out and its file may have more rows
   * before the stop.
   */
  private boolean moveHead(int block, int row) {
    heads[block] = row;
    if (row < ends[block]) {
      headKeys[block] = sortKeys[block][row];
      return true;
    }
    headKeys[block] = FINISHED;
    anyFinished = true;
    return row < blocks[block].count() || blocks[block].isLast();
  }

  /** Collects the blocks whose head is the first row, among those with the least sort key. */
  private int findTies(long least) {
    int ties = 0;
    for (int i = 0; i < blockCount; i++) {
      if (headKeys[i] != least) {
        continue;
      }
      int comparison = ties == 0 || sortKeyIsWhole ? 0 : compareHeads(i, tied[0]);
      if (comparison < 0) {
        ties = 0;
      }
      if (comparison <= 0) {
        tied[ties++] = i;
      }
    }
    return ties;
  }

  private int compareHeads(int a, int b) {
    boolean same = true;
    for (int column = 0; same && column < clusteringColumns; column++) {
      same = sameValues(a, b, column, 1, false) == 1;
    }
    if (same) {
      return 0;
    }
    blocks[a].readClustering(heads[a], left);
    blocks[b].readClustering(heads[b], right);
    return order.compareRows(left, right);
  }

  private int newest(int ties) {
    int newest = tied[0];
    for (int i = 1; i < ties; i++) {
      int rival = tied[i];
      if (blocks[rival].timestamps()[heads[rival]] > blocks[newest].timestamps()[heads[newest]]) {
        newest = rival;
      }
    }
    return newest;
  }

  /**
   * Counts the consecutive rows that the tied blocks all have, that precede the other blocks' rows,
   * and that {@code winner} wins.
   */
  private int rowsWonBy(int winner, int ties, int maxRows) {
    long othersFrom = Long.MAX_VALUE;
    int won = maxRows;
    for (int block = 0, tie = 0; block < blockCount; block++) {
      if (tie < ties && tied[tie] == block) {
        won = Math.min(won, ends[block] - heads[block]);
        tie++;
      } else {
        othersFrom = Math.min(othersFrom, headKeys[block]);
      }
    }
    while (won > 1 && sortKeys[winner][heads[winner] + won - 1] >= othersFrom) {
      won /= 2;
    }
    for (int i = 0; i < ties; i++) {
      if (tied[i] != winner) {
        won = rowsWon(winner, tied[i], won);
      }
    }
    return won;
  }

  /**
   * Counts the consecutive rows in which the winner's version is either complete and newer than the
   * rival's, or identical to it.
   */
  private int rowsWon(int winner, int rival, int maxRows) {
    long[] ourKeys = sortKeys[winner];
    long[] theirKeys = sortKeys[rival];
    long[] ourTimes = blocks[winner].timestamps();
    long[] theirTimes = blocks[rival].timestamps();
    byte[] ourTraits = blocks[winner].traits();
    byte[] theirTraits = blocks[rival].traits();
    int ours = heads[winner];
    int theirs = heads[rival];
    int won = 0;
    for (; won < maxRows; won++, ours++, theirs++) {
      if (ourKeys[ours] != theirKeys[theirs]
          || ((ourTraits[ours] | theirTraits[theirs]) & CellFinder.IRREGULAR) != 0
          || ourTimes[ours] < theirTimes[theirs]
          || (ourTraits[ours] != 0 && ourTimes[ours] != theirTimes[theirs])) {
        break;
      }
    }
    for (int column = sortKeyIsWhole ? clusteringColumns : 0; column < columns; column++) {
      won = sameValues(winner, rival, column, won, column >= clusteringColumns);
    }
    return won;
  }

  /**
   * Counts the consecutive rows, from their heads, in which two blocks have the same bytes in a
   * column.
   */
  private int sameValues(int a, int b, int column, int maxRows, boolean onlyWhereTimesTie) {
    byte[] aBytes = blocks[a].bytes();
    byte[] bBytes = blocks[b].bytes();
    long[] aTimes = blocks[a].timestamps();
    long[] bTimes = blocks[b].timestamps();
    ColumnOffsets aColumn = blocks[a].column(column);
    ColumnOffsets bColumn = blocks[b].column(column);
    for (int won = 0, i = heads[a], j = heads[b]; won < maxRows; won++, i++, j++) {
      if (onlyWhereTimesTie && aTimes[i] != bTimes[j]) {
        continue;
      }
      int length = aColumn.lengths[i];
      if (length != bColumn.lengths[j]
          || (length > 0
              && !sameBytes(aBytes, aColumn.offsets[i], bBytes, bColumn.offsets[j], length))) {
        return won;
      }
    }
    return maxRows;
  }

  private static boolean sameBytes(byte[] a, int aAt, byte[] b, int bAt, int length) {
    return length <= Long.BYTES
        ? (BigEndian.getLong(a, aAt) ^ BigEndian.getLong(b, bAt)) >>> (Long.SIZE - 8 * length) == 0
        : Arrays.equals(a, aAt, aAt + length, b, bAt, bAt + length);
  }

  /**
   * Finds the first row at or after the stop. It searches exponentially from the head, since the
   * stop is often near.
   */
  private int firstRowFrom(PlainRows block, Values stop, int stopSide) {
    int low = block.head();
    int high = block.count();
    if (isBefore(block, high - 1, stop, stopSide)) {
      return high;
    }
    high--;
    for (int step = 1; low < high; step *= 2) {
      int probe = Math.min(low + step - 1, (low + high) >>> 1);
      if (isBefore(block, probe, stop, stopSide)) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }

  private boolean isBefore(PlainRows block, int row, Values stop, int stopSide) {
    block.readClustering(row, left);
    return order.compare(left, ClusteringOrder.ROW, stop, stopSide) < 0;
  }
}
