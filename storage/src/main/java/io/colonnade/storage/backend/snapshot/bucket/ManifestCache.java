package io.colonnade.storage.backend.snapshot.bucket;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.hadoop.FileEntry;
import io.colonnade.storage.files.hadoop.FileTree;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps parsed manifests while memory allows. Spark opens a catalog several times for one query,
 * and the manifests of a large ring come to many megabytes. A file that was replaced is listed with
 * another stamp, and so is parsed again.
 */
public final class ManifestCache<T> {
  public static final ObjectMapper JSON = new ObjectMapper();

  /** Different credentials or endpoints may show different files at one path. */
  private record Key(FileEntry file, String access) {}

  private final Map<Key, SoftReference<T>> parsed = new ConcurrentHashMap<>();

  public T get(FileTree tree, FileEntry file, FileTree.Parser<T> parser) {
    Key key = new Key(file, tree.configuration().fingerprint());
    SoftReference<T> kept = parsed.get(key);
    T value = kept == null ? null : kept.get();
    if (value == null) {
      value = tree.read(file.path(), parser);
      if (value == null) {
        throw new ColonnadeException(FileTree.show(file.path()) + " has gone since it was listed");
      }
      parsed.values().removeIf(any -> any.refersTo(null));
      parsed.put(key, new SoftReference<>(value));
    }
    return value;
  }
}
