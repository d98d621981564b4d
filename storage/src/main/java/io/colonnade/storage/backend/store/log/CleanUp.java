package io.colonnade.storage.backend.store.log;

import static java.util.Objects.requireNonNull;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.volume.Folder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the versions that were superseded longer ago than a retention period, the files that only
 * they listed, and the files of writes that never committed. Manifests are deleted first, so every
 * version that can still be opened has all its files.
 */
public final class CleanUp {
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

  /** However short the retention, a write that started within this time is left to finish. */
  private static final Duration MIN_WRITE_AGE = Duration.ofDays(1);

  /** A clean-up reads every manifest, so writers start one only when it is overdue by this much. */
  private static final Duration SLACK = Duration.ofDays(1);

  private final ManifestLog log;
  private final Folder data;
  private final long expiredBefore;
  private final long abandonedBefore;
  private final Set<String> keptLists = new HashSet<>();

  /** The packs and folders that are old enough to be mistaken for orphans, but are in use. */
  private final Set<String> keptContainers = new HashSet<>();

  private CleanUp(ManifestLog log, Duration retention) {
    this.log = log;
    this.data = log.data();
    long now = data.clock().millis();
    expiredBefore = now - retention.toMillis();
    abandonedBefore = Math.min(expiredBefore, now - MIN_WRITE_AGE.toMillis());
  }

  public static void run(ManifestLog log, Duration retention) {
    if (retention.isNegative()) {
      throw new ColonnadeException("A retention cannot be negative, but is " + retention);
    }
    log.table().requireWritable();
    log.table().run("clean up", new CleanUp(log, retention)::removeExpired);
  }

  public static void runIfDue(ManifestLog log) {
    Manifest second = log.read(log.manifests().lowest() + 1);
    long dueBefore = log.table().clock().millis() - DEFAULT_RETENTION.plus(SLACK).toMillis();
    if (second != null && second.time() < dueBefore) {
      run(log, DEFAULT_RETENTION);
    }
  }

  private void removeExpired() throws IOException {
    ManifestFolder manifests = log.manifests();
    Manifest latest = log.requireLatest();
    long oldest = manifests.lowest();
    Manifest firstKept = keep(latest.version());
    // A version is kept if the next one is younger than the retention.
    while (firstKept.time() > expiredBefore && firstKept.version() > oldest) {
      firstKept = keep(firstKept.version() - 1);
    }
    // Drafts are deleted first, or a stalled writer could publish one under a version number that
    // was freed.
    manifests.deleteDraftsUpTo(latest.version());
    Set<StoredFile> expiredFiles = new HashSet<>();
    for (long version = oldest; version < firstKept.version(); version++) {
      Manifest expired = require(log.read(version), version);
      if (expired.time() > latest.time()) {
        throw new IOException("the table was replaced meanwhile");
      }
      expiredFiles.addAll(expired.files());
      log.delete(version);
    }
    manifests.sync();
    // A removed file never returns to a table, and all files of a folder are added in one commit.
    firstKept.files().forEach(expiredFiles::remove);
    Set<String> inUse =
        firstKept.files().stream().map(StoredFile::container).collect(Collectors.toSet());
    for (StoredFile file : expiredFiles) {
      if (inUse.contains(file.container())) {
        file.delete(data);
      } else {
        data.volume().delete(data.file(file.container()));
      }
    }
    manifests.keepLists(keptLists, latest.version());
    removeOrphans(latest);
    for (String hour : Workspace.hoursBefore(data.list(), abandonedBefore)) {
      data.tryRun("tidy", () -> data.volume().deleteIfEmpty(data.file(hour)));
    }
  }

  /** Commits a fence before deleting orphans, so that a stalled writer cannot publish them. */
  private void removeOrphans(Manifest latest) throws IOException {
    // Format version 1 put the attempts' folders at the top.
    List<String> containers = new ArrayList<>(data.list());
    for (String hour : Workspace.hoursBefore(containers, abandonedBefore)) {
      data.child(hour).list().forEach(name -> containers.add(hour + "/" + name));
    }
    List<String> orphans =
        containers.stream()
            .filter(name -> Workspace.startedBefore(name, abandonedBefore))
            .filter(name -> !keptContainers.contains(name))
            .toList();
    if (orphans.isEmpty()) {
      return;
    }
    Manifest fence = log.commit(latest, "clean-up", next -> next.abandoningBefore(abandonedBefore));
    for (long version = latest.version() + 1;
        version < requireNonNull(fence).version();
        version++) {
      keep(version);
    }
    for (String orphan : orphans) {
      if (!keptContainers.contains(orphan)) {
        data.volume().delete(data.file(orphan));
      }
    }
  }

  private Manifest keep(long version) throws IOException {
    ManifestJson.Stored stored = require(log.readStored(version), version);
    stored.lists().forEach(list -> keptLists.add(list.name()));
    Manifest manifest = require(log.resolve(stored), version);
    for (StoredFile file : manifest.files()) {
      String container = file.container();
      if (!keptContainers.contains(container)
          && Workspace.startedBefore(container, abandonedBefore)) {
        keptContainers.add(container);
      }
    }
    return manifest;
  }

  private static <T> T require(@Nullable T manifest, long version) throws IOException {
    if (manifest == null) {
      throw new IOException("version " + version + " is gone; another clean-up may be running");
    }
    return manifest;
  }
}
