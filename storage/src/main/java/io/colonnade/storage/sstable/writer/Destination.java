package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.sstable.Component;
import java.io.IOException;
import java.io.OutputStream;

/** Where the components of one SSTable go. */
public interface Destination {
  /** Opens a component. Callers write it in large pieces. */
  OutputStream create(Component component) throws IOException;

  /** Whether no server will read the file, which can then do without what only a server needs. */
  boolean isPrivate();

  /** A failure to write, as the user is to see it. */
  ColonnadeException failure(IOException cause);
}
