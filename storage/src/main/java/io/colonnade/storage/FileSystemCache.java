package io.colonnade.storage;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/**
 * The one way to get a Hadoop file system. Hadoop's own cache ignores settings, so whoever names a
 * bucket first would choose its endpoint and key for the whole JVM. This cache has a file system
 * for each address, user and set of settings, and shares none with other code.
 */
public final class FileSystemCache {
  /** This many of the most recently used file systems stay open even when nothing uses them. */
  static final int KEPT_OPEN = 16;

  private static final List<String> PREFIXES =
      List.of("fs.", "dfs.", "hadoop.security.", "google.cloud.");

  /** The least recently used client comes first. */
  private static final Map<Key, Client> CLIENTS = new LinkedHashMap<>(KEPT_OPEN, 0.75f, true);

  static {
    ShutdownHookManager hooks = ShutdownHookManager.get();
    if (!hooks.isShutdownInProgress()) {
      hooks.addShutdownHook(FileSystemCache::closeAll, FileSystem.SHUTDOWN_HOOK_PRIORITY);
    }
  }

  private FileSystemCache() {}

  /**
   * Returns the file system of a path. Do not close it. Keep a reference to the configuration while
   * you use the file system or its streams, because it may be closed once every configuration that
   * asked for it has been garbage-collected.
   */
  public static FileSystem get(Path path, Configuration configuration) throws IOException {
    URI uri = address(path.toUri(), configuration);
    if (uri.getScheme().equals("file")) {
      return FileSystem.get(uri, configuration);
    }
    Key key =
        new Key(
            uri.getScheme(),
            Objects.requireNonNullElse(uri.getAuthority(), ""),
            UserGroupInformation.getCurrentUser(),
            settings(configuration));
    Client client;
    List<Client> unused;
    synchronized (CLIENTS) {
      client = CLIENTS.computeIfAbsent(key, absent -> new Client());
      client.users.add(configuration);
      unused = removeUnused();
    }
    unused.forEach(Client::close);
    return client.open(uri, configuration);
  }

  /**
   * The settings that can change where a path leads or which credentials are used. Some are secret.
   */
  public static Map<String, String> settings(Configuration configuration) {
    Map<String, String> settings = new HashMap<>();
    for (Map.Entry<String, String> setting : configuration) {
      String name = setting.getKey();
      if (PREFIXES.stream().anyMatch(name::startsWith)) {
        String value = setting.getValue();
        settings.put(name, value.contains("${") ? configuration.get(name, value) : value);
      }
    }
    return settings;
  }

  /** As in Hadoop, the default file system supplies a missing scheme or authority. */
  private static URI address(URI given, Configuration configuration) {
    if (given.getScheme() != null && given.getAuthority() != null) {
      return given;
    }
    URI fallback = FileSystem.getDefaultUri(configuration);
    return given.getScheme() == null || given.getScheme().equals(fallback.getScheme())
        ? fallback
        : given;
  }

  private static List<Client> removeUnused() {
    List<Client> unused = new ArrayList<>();
    Iterator<Client> oldest = CLIENTS.values().iterator();
    for (int surplus = CLIENTS.size() - KEPT_OPEN; surplus > 0; surplus--) {
      Client client = oldest.next();
      if (client.users.isEmpty()) {
        oldest.remove();
        unused.add(client);
      }
    }
    return unused;
  }

  private static void closeAll() {
    synchronized (CLIENTS) {
      CLIENTS.values().forEach(Client::close);
      CLIENTS.clear();
    }
  }

  private record Key(
      String scheme, String authority, UserGroupInformation user, Map<String, String> settings) {}

  private static final class Client {
    private final Set<Configuration> users = Collections.newSetFromMap(new WeakHashMap<>());
    private @Nullable FileSystem fileSystem;

    /** Connecting can be slow, so it blocks only the threads that want the same file system. */
    synchronized FileSystem open(URI uri, Configuration configuration) throws IOException {
      if (fileSystem == null) {
        // A file system keeps its configuration. It gets a copy, or it would keep itself in use.
        Configuration copy = new Configuration(configuration);
        FileSystem created =
            ReflectionUtils.newInstance(FileSystem.getFileSystemClass(uri.getScheme(), copy), copy);
        try {
          created.initialize(uri, copy);
        } catch (IOException | RuntimeException e) {
          IOUtils.closeStream(created);
          throw e;
        }
        fileSystem = created;
      }
      return fileSystem;
    }

    synchronized void close() {
      IOUtils.closeStream(fileSystem);
    }
  }
}
