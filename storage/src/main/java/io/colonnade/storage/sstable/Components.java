package io.colonnade.storage.sstable;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;

/** One SSTable's files. Only {@link #open} touches a file system. */
public interface Components extends Serializable {
  /** The length of a component that does not exist. */
  long ABSENT = -1;

  /** The full path of Data.db. */
  String name();

  /** Where a component is. Backup tools may keep it elsewhere than beside Data.db. */
  default String path(Component component) {
    return component.beside(name());
  }

  /** What to add to every timestamp in the rows. It is part of the {@link #identity}. */
  default long timestampShift() {
    return 0;
  }

  Version version();

  long length(Component component);

  default boolean has(Component component) {
    return length(component) != ABSENT;
  }

  Source open(Component component) throws IOException;

  /** A cache key. It differs between SSTables, and changes when one of the files is replaced. */
  String identity();

  /** The size of request at which a sequential read runs at full speed. */
  int requestBytes();

  /** The cost of one seek, as the number of bytes that a sequential read gets in the same time. */
  default int seekBytes() {
    return 32 << 10;
  }

  /** An open file. */
  interface Source extends Closeable {
    void readFully(long position, byte[] target, int offset, int length) throws IOException;
  }
}
