package io.colonnade.storage.backend.snapshot.bucket;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.folder.SoftCache;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;

/**
 * Keeps parsed manifests, which come to many megabytes for a large ring. A file that was replaced
 * is listed with another stamp, and so is parsed again.
 */
public final class ManifestCache<T> {
  public static final ObjectMapper JSON = new ObjectMapper();

  /** Different credentials or endpoints may show different files at one path. */
  private record Key(FileEntry file, String access) {}

  private final SoftCache<Key, T> parsed = new SoftCache<>();

  public T get(FileTree tree, FileEntry file, FileTree.Parser<T> parser) {
    return parsed.get(
        new Key(file, tree.configuration().fingerprint()),
        () -> {
          T value = tree.read(file.path(), parser);
          if (value == null) {
            throw new ColonnadeException(
                FileTree.show(file.path()) + " has gone since it was listed");
          }
          return value;
        });
  }
}
