package io.colonnade.storage.sstable.merge;

import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.decoder.FileCursor;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Looks up partitions, in the order given. */
final class KeyWalk implements PartitionWalk {
  private final MergeSource source;
  private final List<SSTable> files;
  private final Iterator<PartitionKey> keys;
  private final Function<SSTable, FileCursor> cursors;
  private final FileCursor[] opened;

  KeyWalk(MergeSource source, List<PartitionKey> keys, Function<SSTable, FileCursor> cursors) {
    this.source = source;
    this.files = source.files();
    this.keys = keys.iterator();
    this.cursors = cursors;
    opened = new FileCursor[files.size()];
  }

  @Override
  public boolean next(PartitionMerger merger) {
    merger.clear();
    while (merger.fileCount() == 0 && keys.hasNext()) {
      PartitionKey key = keys.next();
      for (int i = 0; i < opened.length; i++) {
        SSTable file = files.get(i);
        if (!file.tokens().contains(key.token())
            || !file.mayContain(key)
            || !source.counts(file, key.token())) {
          continue;
        }
        if (opened[i] == null) {
          opened[i] = cursors.apply(file);
        }
        if (opened[i].open(key)) {
          merger.add(opened[i]);
        }
      }
    }
    return merger.fileCount() > 0;
  }
}
