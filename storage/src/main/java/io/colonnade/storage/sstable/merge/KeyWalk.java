package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.FileCursor;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Looks up partitions, in the order given. */
final class KeyWalk implements PartitionWalk {
  /** Of more files than this, only those of the current key's replicas stay open. */
  private static final int MAX_KEPT_OPEN = 256;

  private final List<SSTable> files;
  private final @Nullable OwnedRanges[] owned;
  private final Iterator<PartitionKey> keys;
  private final BiFunction<SSTable, Integer, FileCursor> cursors;
  private final @Nullable FileCursor[] opened;

  KeyWalk(
      MergeSource source,
      List<PartitionKey> keys,
      BiFunction<SSTable, Integer, FileCursor> cursors) {
    this.files = source.files();
    this.keys = keys.iterator();
    this.cursors = cursors;
    owned = new OwnedRanges[files.size()];
    for (int i = 0; i < owned.length; i++) {
      owned[i] = source.owned().get(files.get(i));
    }
    opened = new FileCursor[files.size()];
  }

  @Override
  public boolean next(PartitionMerger merger) {
    merger.clear();
    while (merger.fileCount() == 0 && keys.hasNext()) {
      PartitionKey key = keys.next();
      for (int i = 0; i < opened.length; i++) {
        SSTable file = files.get(i);
        OwnedRanges ranges = owned[i];
        FileCursor cursor = opened[i];
        if (ranges != null && !ranges.contains(key.token(), key.bytes(), key.bytes().length)) {
          if (cursor != null && opened.length > MAX_KEPT_OPEN) {
            cursor.release();
            opened[i] = null;
          }
        } else if (file.tokens().contains(key.token()) && file.mayContain(key)) {
          if (cursor == null) {
            cursor = cursors.apply(file, opened.length);
            opened[i] = cursor;
          }
          if (cursor.open(key)) {
            merger.add(cursor);
          }
        }
      }
    }
    return merger.fileCount() > 0;
  }
}
