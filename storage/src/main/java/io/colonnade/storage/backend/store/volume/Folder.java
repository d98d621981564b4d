package io.colonnade.storage.backend.store.volume;

import static java.util.Objects.requireNonNull;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.FileSystemCache;
import io.colonnade.storage.LocalPaths;
import io.colonnade.storage.files.hadoop.SharedConfiguration;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A folder together with its file system. It can be used on the driver and on executors. */
public record Folder(Path path, Volume volume, SharedConfiguration settings, Clock clock)
    implements Serializable {
  /** Work on a file system. */
  public interface Work<T> {
    T run() throws IOException;
  }

  /** Work on a file system that has no result. */
  public interface Step {
    void run() throws IOException;
  }

  public static Folder of(String location, Configuration configuration) {
    try {
      Path path = new Path(location);
      Path qualified = FileSystemCache.get(path, configuration).makeQualified(path);
      SharedConfiguration settings = new SharedConfiguration(configuration);
      return new Folder(qualified, Volume.of(qualified, settings), settings, Clock.systemUTC());
    } catch (IOException | IllegalArgumentException e) {
      throw new ColonnadeException("Cannot open the store: " + e.getMessage(), e);
    }
  }

  public Path file(String name) {
    return new Path(path, name);
  }

  public Folder child(String name) {
    return new Folder(file(name), volume, settings, clock);
  }

  public Folder parent() {
    return new Folder(path.getParent(), volume, settings, clock);
  }

  public List<String> list() {
    return get("list", () -> volume.list(path));
  }

  /** A file's content, or null if it does not exist. */
  public byte @Nullable [] read(Path file) {
    return get("read", () -> Optional.ofNullable(volume.read(file))).orElse(null);
  }

  public void requireWritable() {
    run("write to", () -> volume.requireAtomicPublish(path));
  }

  public long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant());
  }

  /** Runs work, and reports a failure as "Cannot {@code verb} folder: reason". */
  public <T> T get(String verb, Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw failure(verb, e);
    } catch (UncheckedIOException e) {
      throw failure(verb, requireNonNull(e.getCause()));
    }
  }

  public void run(String verb, Step step) {
    get(
        verb,
        () -> {
          step.run();
          return true;
        });
  }

  /** Runs housekeeping, and only logs a failure, which costs disk space or speed but no data. */
  public void tryRun(String verb, Step step) {
    try {
      run(verb, step);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Folder.class).warn("Could not {} {}", verb, this, e);
    }
  }

  @Override
  public String toString() {
    return LocalPaths.show(path);
  }

  public ColonnadeException failure(String verb, IOException cause) {
    // The message of one of the JDK's file-system exceptions may be just a path.
    String reason = cause instanceof FileSystemException ? cause.toString() : cause.getMessage();
    return new ColonnadeException("Cannot %s %s: %s".formatted(verb, this, reason), cause);
  }
}
