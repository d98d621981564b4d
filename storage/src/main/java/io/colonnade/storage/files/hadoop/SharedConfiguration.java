package io.colonnade.storage.files.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.FileSystemCache;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop configuration that can travel to executors. Share one among many files, so that it is
 * serialized once; there it is rebuilt only if someone asks for it.
 */
public final class SharedConfiguration implements Serializable {
  private static final long serialVersionUID = 1L;

  private transient @Nullable Configuration configuration;
  private transient @Nullable String fingerprint;
  private final HashMap<String, String> settings = new HashMap<>();

  public SharedConfiguration(Configuration configuration) {
    this.configuration = configuration;
  }

  public synchronized Configuration get() {
    if (configuration == null) {
      configuration = new Configuration(false);
      settings.forEach(configuration::set);
    }
    return configuration;
  }

  /** Equal for configurations under which a path leads to the same file with the same rights. */
  public synchronized String fingerprint() {
    if (fingerprint == null) {
      String text = new TreeMap<>(FileSystemCache.settings(get())).toString();
      fingerprint = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }
    return fingerprint;
  }

  private synchronized void writeObject(ObjectOutputStream out) throws IOException {
    if (settings.isEmpty()) {
      get().forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    }
    out.defaultWriteObject();
  }
}
