package io.colonnade.storage.backend.snapshot.bucket;

import static java.util.stream.Collectors.joining;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.Parallel;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The backups that a tool keeps under one root. A name has a cluster's id and a slash in front
 * where the backups of several clusters share the root.
 *
 * @param found in any order; asking one for more than its name may cost a request
 */
public record Bucket(String tool, String root, List<Backup> found) {
  private static final String LATEST = "latest";
  private static final int NAMES_SHOWN = 20;

  /** The backups, oldest first. */
  public List<Backup> backups() {
    return Parallel.map(found, backup -> Optional.of(backup).filter(Backup::hasStarted)).stream()
        .flatMap(Optional::stream)
        .sorted(Comparator.comparing(Backup::time).thenComparing(Backup::name))
        .toList();
  }

  /** The backup that a user named. The newest is never chosen unless it was asked for. */
  public Backup choose(@Nullable String name) {
    if (name == null) {
      throw refusal("needs a backup's name in the option snapshot (in a command, --tag)");
    }
    List<Backup> named =
        found.stream()
            .filter(backup -> backup.name().equals(name) || backup.name().endsWith("/" + name))
            .filter(Backup::hasStarted)
            .toList();
    if (named.size() == 1) {
      return named.get(0);
    } else if (named.size() > 1) {
      throw refusal("has a backup '%s' of several clusters".formatted(name));
    } else if (name.equals(cluster(name) + LATEST)) {
      return latest(name);
    }
    throw refusal("has no backup '%s'".formatted(name));
  }

  /** A sentence that names the newest backups. */
  public String listing() {
    List<Backup> backups = backups();
    int older = Math.max(0, backups.size() - NAMES_SHOWN);
    return backups.isEmpty()
        ? "It has no backups"
        : "Its backups are "
            + (older > 0 ? older + " older ones, then " : "")
            + backups.stream().skip(older).map(Backup::name).collect(joining(", "));
  }

  private Backup latest(String name) {
    List<Backup> candidates =
        backups().stream().filter(backup -> backup.name().startsWith(cluster(name))).toList();
    if (candidates.isEmpty()) {
      throw refusal("has no backup '%s'".formatted(name));
    } else if (candidates.stream().map(backup -> cluster(backup.name())).distinct().count() > 1) {
      throw refusal("holds several clusters, so name one, as in <cluster id>/latest");
    }
    Backup newest = candidates.get(candidates.size() - 1);
    List<String> missing = newest.missing();
    if (!missing.isEmpty()) {
      throw refusal(
          "has the latest backup %s, but that is incomplete: %s did not finish it"
              .formatted(newest.name(), String.join(", ", missing)));
    }
    return newest;
  }

  private static String cluster(String name) {
    return name.substring(0, name.indexOf('/') + 1);
  }

  private ColonnadeException refusal(String reason) {
    return new ColonnadeException(
        "The %s bucket %s %s. %s".formatted(tool, root, reason, listing()));
  }
}
