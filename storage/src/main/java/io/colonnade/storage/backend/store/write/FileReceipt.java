package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.table.TableWrite;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files of a finished task.
 *
 * @param files the files whose timestamps are final
 * @param provisional the files whose timestamps count from 0 up to {@code span}. The commit shifts
 *     them
 */
record FileReceipt(long rows, List<StoredFile> files, List<StoredFile> provisional, long span)
    implements TableWrite.Receipt {

  List<StoredFile> allFiles() {
    return Stream.concat(files.stream(), provisional.stream()).toList();
  }
}
