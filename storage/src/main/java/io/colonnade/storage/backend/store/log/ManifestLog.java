package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.volume.Volume;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A table's numbered manifests. The numbers that exist are always consecutive: a commit adds the
 * next, and a clean-up removes the lowest.
 */
public final class ManifestLog {
  public static final String FOLDER = "_manifest";
  public static final String DATA_FOLDER = "_data";

  private static final long MAX_PAUSE_NANOS = 50_000_000;

  /**
   * If there are more unseen versions than this, listing the folder is quicker than probing for
   * each.
   */
  private static final int MAX_PROBES = 8;

  /** The change that a commit makes. It is applied again whenever another commit wins the race. */
  public interface Change {
    /** Returns the new state, given a copy of the latest one, or null to commit nothing. */
    @Nullable Manifest apply(Manifest next) throws IOException;
  }

  private final Folder table;
  private final ManifestFolder folder;
  private final FileLists lists;
  private final Volume volume;
  private final AtomicLong lastSeen = new AtomicLong();

  public ManifestLog(Folder table) {
    this.table = table;
    this.folder = new ManifestFolder(table);
    this.lists = new FileLists(folder);
    this.volume = table.volume();
  }

  public Folder table() {
    return table;
  }

  public Folder data() {
    return table.child(DATA_FOLDER);
  }

  public ManifestFolder manifests() {
    return folder;
  }

  public @Nullable Manifest read(long version) {
    return resolve(readStored(version));
  }

  public ManifestJson.@Nullable Stored readStored(long version) {
    for (Path path : folder.places(version)) {
      byte[] content = table.read(path);
      if (content != null) {
        ManifestJson.Stored stored = ManifestJson.parse(content, LocalPaths.show(path));
        if (stored.own().version() != version) {
          throw new ColonnadeException(
              LocalPaths.show(path) + " is damaged: it holds version " + stored.own().version());
        }
        return stored;
      }
    }
    return null;
  }

  /**
   * Adds the files of a manifest's lists. Returns null if a clean-up has just removed the version.
   */
  @Nullable Manifest resolve(ManifestJson.@Nullable Stored stored) {
    if (stored == null) {
      return null;
    }
    try {
      return lists.resolve(stored);
    } catch (ColonnadeException e) {
      if (exists(stored.own().version())) {
        throw e;
      }
      return null;
    }
  }

  /** The current state, or null if the folder holds no table. */
  public @Nullable Manifest latest() {
    long version = lastSeen.get();
    for (int probes = 0; version > 0 && exists(version + 1); probes++) {
      version = probes < MAX_PROBES ? version + 1 : 0;
    }
    // Clean-ups delete the lowest versions first. If this one still exists, the missing next one
    // was never written.
    Manifest manifest = version > 0 ? read(version) : null;
    for (long missing = -1; manifest == null; missing = version) {
      version = folder.highest();
      if (version == 0) {
        return null;
      }
      if (version == missing) {
        throw new ColonnadeException(
            "%s lists %s, which is not there"
                .formatted(folder.top(), ManifestFolder.nameOf(version)));
      }
      manifest = read(version);
    }
    lastSeen.set(version);
    return manifest;
  }

  public Manifest requireLatest() {
    Manifest latest = latest();
    if (latest == null) {
      throw dropped();
    }
    return latest;
  }

  /**
   * Commits a change durably.
   *
   * @param base a version of the table that the change is meant for, or {@link Manifest#initial} to
   *     accept whichever table the folder holds, if any
   * @return the new state, or null if the change returned null
   */
  public @Nullable Manifest commit(Manifest base, String operation, Change change) {
    table.requireWritable();
    for (long pause = 1_000_000; ; pause = Math.min(MAX_PAUSE_NANOS, pause * 2)) {
      Manifest latest = Objects.requireNonNullElse(latest(), Manifest.initial(base.schema()));
      if (base.version() > 0 && !latest.tableId().equals(base.tableId())) {
        throw dropped();
      }
      try {
        Manifest next = change.apply(latest.next(operation, table.clock().millis()));
        if (next == null || publish(latest, next)) {
          return next;
        }
      } catch (IOException e) {
        throw table.failure("commit to", e);
      }
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(pause));
    }
  }

  /** Deletes the lowest version. */
  void delete(long version) throws IOException {
    for (Path path : folder.places(version)) {
      volume.delete(path);
    }
  }

  /**
   * Publishes the manifest as the next version. Returns false if another commit took that number.
   */
  private boolean publish(Manifest previous, Manifest next) throws IOException {
    ManifestJson.Stored last =
        previous.version() == 0
            ? new ManifestJson.Stored(ChecksummedJson.FORMAT_VERSION, previous, List.of())
            : readStored(previous.version());
    if (last == null || !last.own().tableId().equals(previous.tableId())) {
      return false;
    }
    Path target = folder.target(next.version(), last.format());
    Path draft = folder.newDraft(next.version());
    if (previous.version() == 0 || !volume.exists(target.getParent())) {
      volume.makeFolders(target.getParent());
    }
    // If this commit loses the race, a later clean-up deletes the lists that it wrote.
    byte[] content = ManifestJson.serialize(lists.arrange(next, last.lists()));
    try {
      volume.write(draft, content);
      // The check must follow writing the draft: a clean-up that frees the number later deletes the
      // draft too.
      if (exists(next.version()) || !isCurrent(previous) || !claim(draft, target, content, next)) {
        return false;
      }
    } finally {
      table.tryRun("tidy", () -> volume.delete(draft));
    }
    try {
      volume.syncFolder(target.getParent());
    } catch (IOException e) {
      throw new UncertainCommitException(table, next.version(), e);
    }
    lastSeen.set(next.version());
    return true;
  }

  private boolean isCurrent(Manifest previous) {
    if (previous.version() == 0) {
      return folder.highest() == 0;
    }
    ManifestJson.Stored stored = readStored(previous.version());
    return stored != null && stored.own().tableId().equals(previous.tableId());
  }

  /**
   * Publishes the draft. A rename can report a failure after it took effect, so the target's
   * content decides.
   */
  private boolean claim(Path draft, Path target, byte[] content, Manifest next) throws IOException {
    try {
      volume.publish(draft, target);
      return true;
    } catch (IOException | RuntimeException failure) {
      byte[] found;
      try {
        volume.delete(draft);
        found = volume.read(target);
      } catch (IOException | RuntimeException e) {
        e.addSuppressed(failure);
        throw new UncertainCommitException(table, next.version(), e);
      }
      if (found == null && folder.highest() <= next.version()) {
        throw failure;
      }
      return Arrays.equals(found, content);
    }
  }

  private boolean exists(long version) {
    return folder.places(version).stream()
        .anyMatch(path -> table.get("read", () -> volume.exists(path)));
  }

  private ColonnadeException dropped() {
    return new ColonnadeException("The table in " + table + " was dropped or replaced");
  }
}
