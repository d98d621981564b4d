package io.colonnade.storage.backend.snapshot.bucket;

import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.sstable.Components;
import java.util.List;

/** What one node's manifest says of one table. */
public interface SavedTable {
  /** The table's id as 32 hexadecimal digits. */
  String id();

  /** Whether the manifest says that ScyllaDB's tablets, and not the ring, place the rows. */
  default boolean usesTablets() {
    return false;
  }

  /** The listed SSTables. Fails if a file is missing or no longer has the listed size. */
  List<Components> sstables(FileTree tree);
}
