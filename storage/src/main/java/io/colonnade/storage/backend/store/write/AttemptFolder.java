package io.colonnade.storage.backend.store.write;

import static java.util.Objects.requireNonNull;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.log.PackedComponents;
import io.colonnade.storage.backend.store.log.ProfileText;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.log.Workspace;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.FileHeader;
import io.colonnade.storage.sstable.writer.Destination;
import io.colonnade.storage.sstable.writer.SSTableWriter;
import io.colonnade.storage.table.Counters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files of one task attempt. An SSTable stays in memory while it is small enough for a pack.
 * The attempt's folder is created only when an SSTable outgrows that.
 */
final class AttemptFolder implements Destination {
  private final Workspace workspace;
  private final String name;
  private final Folder hour;
  private final Folder folder;
  private final List<String> packs = new ArrayList<>();

  /** The components of the open SSTable, while it is {@link #small}. */
  private final Map<Component, HeldStream> held = new EnumMap<>(Component.class);

  private boolean small;
  private int generations;
  private boolean hasFolder;
  private boolean kept;

  /** The SSTable being written, which a failure would leave open. */
  private @Nullable SSTableWriter open;

  AttemptFolder(Workspace workspace, long attempt) {
    this.workspace = workspace;
    name = workspace.attemptName(attempt);
    hour = workspace.data().child(workspace.hour());
    folder = hour.child(name);
  }

  Folder data() {
    return workspace.data();
  }

  /** Starts the next SSTable. One is written at a time. */
  SSTableWriter startFile(FileHeader header) throws IOException {
    generations++;
    small = workspace.packs();
    held.clear();
    open = new SSTableWriter(header, workspace.format(), this);
    return open;
  }

  @Override
  public OutputStream create(Component component) throws IOException {
    if (!small) {
      return createOnDisk(component);
    }
    boolean grows = component == Component.DATA || component == Component.INDEX;
    HeldStream stream = new HeldStream(grows ? this::releaseIfLarge : () -> {});
    held.put(component, stream);
    return stream;
  }

  @Override
  public boolean isPrivate() {
    return small;
  }

  @Override
  public ColonnadeException failure(IOException cause) {
    return data().failure("write to", cause);
  }

  StoredFile finishFile() throws IOException {
    SSTableWriter writer = requireNonNull(open);
    Map<Component, Long> lengths = writer.finish();
    open = null;
    return new StoredFile(
        small ? workspace.hour() : workspace.hour() + "/" + name,
        small ? writePack() : workspace.format().prefix(generations),
        lengths,
        writer.dataLength(),
        writer.partitions(),
        0,
        new StoredFile.Description(writer.outline(), ProfileText.encode(writer.profile())));
  }

  /** Makes the files durable, and keeps {@link #close} from deleting them. */
  FileReceipt keep(FileReceipt receipt, Counters counters) throws IOException {
    if (hasFolder) {
      folder.volume().syncFolder(folder.path());
    }
    if (!packs.isEmpty()) {
      hour.volume().syncFolder(hour.path());
    }
    kept = true;
    for (StoredFile file : receipt.allFiles()) {
      counters.add(Counters.Kind.BYTES_WRITTEN, file.storedLength());
    }
    return receipt;
  }

  /** Deletes the files, unless they were kept. */
  void close() {
    SSTableWriter writer = open;
    open = null;
    if (writer != null) {
      folder.tryRun("close a file in", writer::close);
    }
    if (!kept) {
      packs.forEach(pack -> hour.tryRun("tidy", () -> hour.volume().delete(hour.file(pack))));
    }
    if (!kept && hasFolder) {
      folder.tryRun("tidy", () -> folder.volume().delete(folder.path()));
    }
  }

  private void releaseIfLarge() throws IOException {
    if (held.values().stream().mapToLong(HeldStream::heldBytes).sum()
        > PackedComponents.MAX_BYTES) {
      small = false;
      for (Map.Entry<Component, HeldStream> component : held.entrySet()) {
        component.getValue().release(createOnDisk(component.getKey()));
      }
    }
  }

  private OutputStream createOnDisk(Component component) throws IOException {
    if (!hasFolder) {
      hasFolder = true;
      folder.volume().makeFolders(folder.path());
    }
    return folder
        .volume()
        .create(folder.file(workspace.format().prefix(generations) + component.suffix()));
  }

  private String writePack() throws IOException {
    if (packs.isEmpty()) {
      hour.volume().makeFolders(hour.path());
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (Component component : PackedComponents.ORDER) {
      requireNonNull(held.get(component)).copyTo(content);
    }
    String pack = name + "-" + generations + StoredFile.PACK;
    packs.add(pack);
    hour.volume().write(hour.file(pack), content.toByteArray());
    return pack;
  }
}
