package io.colonnade.storage.sstable.writer;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.sstable.Component;
import java.io.IOException;
import java.io.OutputStream;

/** Where the components of one SSTable go. */
public interface Destination {
  /** Opens a component. Callers write it in large pieces. */
  OutputStream create(Component component) throws IOException;

  /**
   * Whether only Colonnade will read the file, so that what only a server needs can be left out.
   */
  boolean isPrivate();

  /** Turns a write failure into the error that the user sees. */
  ColonnadeException failure(IOException cause);
}
