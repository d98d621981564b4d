package io.colonnade.storage.backend.snapshot.folder;

import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Keeps what was read from files that never change, for as long as memory allows. Spark opens a
 * catalog several times for one query, and each time needs the same manifests and system tables.
 */
public final class SoftCache<K, V> {
  private final Map<K, SoftReference<V>> values = new ConcurrentHashMap<>();

  /** Two threads may both read a value, so that neither waits for the other's files. */
  public V get(K key, Supplier<V> read) {
    SoftReference<V> kept = values.get(key);
    V value = kept == null ? null : kept.get();
    if (value == null) {
      value = read.get();
      values.values().removeIf(any -> any.refersTo(null));
      values.put(key, new SoftReference<>(value));
    }
    return value;
  }
}
