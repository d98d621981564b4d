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

  /** Equal only for the same files with the same content: it changes when one is replaced. */
  String identity();

  /** The size of request at which a sequential read runs at full speed. */
  int requestBytes();

  /** How much of a sequential read takes the time of one seek and of getting up to speed again. */
  default int seekBytes() {
    return 32 << 10;
  }

  /** An open file. */
  interface Source extends Closeable {
    void readFully(long position, byte[] target, int offset, int length) throws IOException;
  }
}
