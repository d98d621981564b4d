package io.colonnade.storage.backend.cluster.read;

import io.colonnade.storage.backend.cluster.session.Page;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Values;
import java.util.Arrays;

/** Iterates over the rows of successive pages, and detects where each partition starts. */
final class PageCursor {
  private final int keyColumns;
  private final int clusteringColumns;
  private final boolean masksKey;
  private final int[] offsets;
  private final int[] lengths;
  private final Values key = new Values();
  private final Values scratch = new Values();
  private byte[] bytes = new byte[0];
  private int position;
  private int end;
  private int rowStart;
  private boolean rowsHaveKey;
  private boolean keyChanged;
  private boolean startsPartition;

  /** Where the current key last occurred in this page. The size is 0 if it has not occurred yet. */
  private int keyStart;

  private int keySize;

  PageCursor(Selection selection) {
    keyColumns = selection.schema().partitionKey().size();
    clusteringColumns = selection.schema().clustering().size();
    masksKey = selection.masksKey();
    offsets = new int[selection.selectors().size()];
    lengths = new int[offsets.length];
  }

  void open(Page page) {
    bytes = page.bytes();
    position = page.start();
    end = page.end();
    keySize = 0;
    rowsHaveKey = page.key() == null;
    if (page.key() != null && page.rows() > 0) {
      setKey(page.key());
    }
  }

  /** Moves to the page's next row. */
  boolean next() {
    if (position == end) {
      return false;
    }
    rowStart = position;
    int at = rowsHaveKey ? readKey() : position;
    for (int i = 0; i < offsets.length; i++) {
      int length = BigEndian.getInt(bytes, at);
      at += Integer.BYTES;
      offsets[i] = at;
      lengths[i] = length;
      at += Math.max(0, length);
    }
    position = at;
    startsPartition = keyChanged || masksKey;
    keyChanged = false;
    return true;
  }

  /** Moves to the next row, opening further pages as needed. */
  boolean next(Pages pages) {
    while (!next()) {
      Page page = pages.next();
      if (page == null) {
        return false;
      }
      open(page);
    }
    return true;
  }

  boolean startsPartition() {
    return startsPartition;
  }

  /** The values of the partition key. */
  Values key() {
    return key;
  }

  /** The row's clustering, valid until the next call. All its columns must have been selected. */
  Values clustering() {
    scratch.clear();
    for (int i = 0; i < clusteringColumns; i++) {
      scratch.add(bytes, offsets[i], lengths[i]);
    }
    return scratch;
  }

  /** Whether this row stands for a partition that has only static values. */
  boolean isStaticOnly() {
    return clusteringColumns > 0 && lengths[0] < 0;
  }

  byte[] bytes() {
    return bytes;
  }

  int offset(int selector) {
    return offsets[selector];
  }

  int length(int selector) {
    return lengths[selector];
  }

  int rowStart() {
    return rowStart;
  }

  int rowEnd() {
    return position;
  }

  private int readKey() {
    int keyEnd = position + keySize;
    if (keySize > 0
        && keyEnd <= end
        && Arrays.equals(bytes, position, keyEnd, bytes, keyStart, keyStart + keySize)) {
      return keyEnd;
    }
    scratch.clear();
    int at = position;
    for (int i = 0; i < keyColumns; i++) {
      int length = BigEndian.getInt(bytes, at);
      scratch.add(bytes, at + Integer.BYTES, length);
      at += Integer.BYTES + Math.max(0, length);
    }
    setKey(scratch);
    keyStart = position;
    keySize = at - position;
    return at;
  }

  private void setKey(Values values) {
    if (!key.equals(values)) {
      key.set(values);
      keyChanged = true;
    }
  }
}
