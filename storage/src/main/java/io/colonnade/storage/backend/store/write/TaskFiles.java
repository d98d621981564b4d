package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.log.Workspace;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.table.TableWrite;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files of all tasks of a write. Provisional timestamps become final here. Each task gets a
 * range of its own, so that one of two rows with the same key wins whole, without a shuffle.
 */
public final class TaskFiles {
  private final Workspace workspace;
  private final List<StoredFile> fixed = new ArrayList<>();
  private final List<StoredFile> provisional = new ArrayList<>();
  private final List<Long> offsets = new ArrayList<>();
  private long span;

  public TaskFiles(Workspace workspace, List<TableWrite.Receipt> receipts) {
    this.workspace = workspace;
    for (TableWrite.Receipt any : receipts) {
      FileReceipt receipt = (FileReceipt) any;
      fixed.addAll(receipt.files());
      provisional.addAll(receipt.provisional());
      offsets.addAll(Collections.nCopies(receipt.provisional().size(), span));
      span += receipt.span();
    }
  }

  public List<StoredFile> files() {
    return Stream.concat(fixed.stream(), provisional.stream()).toList();
  }

  /** How many timestamps the files need. */
  public long span() {
    return span;
  }

  /** Moves the assigned timestamps so that they start at {@code first}. */
  public void stamp(long first) {
    for (int i = 0; i < provisional.size(); i++) {
      provisional.set(i, provisional.get(i).withShift(first + offsets.get(i)));
    }
  }

  /** Refuses files that the driver cannot see, as when executors wrote to their own disks. */
  public void requirePresent() throws IOException {
    Folder data = workspace.data();
    for (String container :
        files().stream().map(StoredFile::container).collect(Collectors.toSet())) {
      if (!data.volume().exists(data.file(container))) {
        throw new FileNotFoundException(
            "a task's output %s is not there. The driver and all executors must see the same files"
                .formatted(container));
      }
    }
  }
}
