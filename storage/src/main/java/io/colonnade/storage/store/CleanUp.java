package io.colonnade.storage.store;

import static java.util.Objects.requireNonNull;

import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Removes the versions that were superseded longer ago than a retention, the files that only they
 * listed, and the files of writes that never committed. Manifests go first, so that every version
 * that can still be opened is whole.
 */
final class CleanUp {
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

  /** However short the retention, a write that started within this time is left to finish. */
  private static final Duration MIN_WRITE_AGE = Duration.ofDays(1);

  /** A clean-up reads every manifest, so writers start one only when it is this much overdue. */
  private static final Duration SLACK = Duration.ofDays(1);

  private final ManifestLog log;
  private final Folder data;
  private final long expiredBefore;
  private final long abandonedBefore;
  private final Set<String> keptFiles = new HashSet<>();
  private final Set<String> keptFolders = new HashSet<>();
  private final Set<StoredFile> expiredFiles = new HashSet<>();

  private CleanUp(ManifestLog log, Duration retention) {
    this.log = log;
    this.data = log.data();
    long now = data.clock().millis();
    expiredBefore = now - retention.toMillis();
    abandonedBefore = Math.min(expiredBefore, now - MIN_WRITE_AGE.toMillis());
  }

  static void run(ManifestLog log, Duration retention) {
    if (retention.isNegative()) {
      throw new ColonnadeException("A retention cannot be negative, but is " + retention);
    }
    log.table().requireWritable();
    log.table().run("clean up", new CleanUp(log, retention)::removeExpired);
  }

  static void runIfDue(ManifestLog log) {
    List<Long> versions = log.versions();
    Manifest second = versions.size() < 2 ? null : log.read(versions.get(1));
    long dueBefore = log.table().clock().millis() - DEFAULT_RETENTION.plus(SLACK).toMillis();
    if (second != null && second.time() < dueBefore) {
      run(log, DEFAULT_RETENTION);
    }
  }

  private void removeExpired() throws IOException {
    Manifest latest = log.requireLatest();
    long oldest = log.versions().get(0);
    long firstKept = latest.version();
    // A version is kept if the next one is younger than the retention.
    for (Manifest kept = keep(latest); kept.time() > expiredBefore && firstKept > oldest; ) {
      kept = keep(read(--firstKept));
    }
    log.deleteDraftsUpTo(latest.version());
    for (long version = oldest; version < firstKept; version++) {
      Manifest expired = read(version);
      if (expired.time() > latest.time()) {
        throw new IOException("the table was replaced meanwhile");
      }
      expiredFiles.addAll(expired.files());
      log.delete(version);
    }
    log.sync();
    for (StoredFile file : expiredFiles) {
      if (!keptFolders.contains(file.folder())) {
        data.volume().delete(data.file(file.folder()));
      } else if (!keptFiles.contains(file.name())) {
        file.delete(data);
      }
    }
    removeOrphans(latest);
  }

  /** First commits that old writes may no longer commit: a slow one fails rather than lose rows. */
  private void removeOrphans(Manifest latest) throws IOException {
    List<String> orphans =
        data.list().stream()
            .filter(name -> Workspace.startedBefore(name, abandonedBefore))
            .filter(name -> !keptFolders.contains(name))
            .toList();
    if (orphans.isEmpty()) {
      return;
    }
    Manifest fence = log.commit(latest, "clean-up", next -> next.abandoningBefore(abandonedBefore));
    for (long version = latest.version() + 1;
        version < requireNonNull(fence).version();
        version++) {
      keep(read(version));
    }
    for (String orphan : orphans) {
      if (!keptFolders.contains(orphan)) {
        data.volume().delete(data.file(orphan));
      }
    }
  }

  private Manifest keep(Manifest manifest) {
    for (StoredFile file : manifest.files()) {
      keptFiles.add(file.name());
      keptFolders.add(file.folder());
    }
    return manifest;
  }

  private Manifest read(long version) throws IOException {
    Manifest manifest = log.read(version);
    if (manifest == null) {
      throw new IOException("version " + version + " is gone; another clean-up may be running");
    }
    return manifest;
  }
}
