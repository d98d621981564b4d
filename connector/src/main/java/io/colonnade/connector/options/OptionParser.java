package io.colonnade.connector.options;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.ClusterSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what users type into {@link Options}, and layers them. Names may be in any letter case. */
public final class OptionParser {
  private static final Logger LOG = LoggerFactory.getLogger(OptionParser.class);
  private static final String SESSION_PREFIX = "spark.colonnade.";
  private static final String SPLIT_PREFIX = ClusterSetting.PREFIX + "input.split.";

  /** The Spark Cassandra Connector's name for the cluster of a read or write that names none. */
  private static final String SESSION_CLUSTER = ClusterSetting.PREFIX + "sql.cluster";

  /** Spark reads these itself, and passes them on all the same. */
  private static final List<String> SPARKS_OWN =
      List.of("checkpointLocation", "queryName", "comment", "defaultDatabase", "description");

  /** The Spark Cassandra Connector's options for what does not exist here. */
  private static final List<String> WITHOUT_EFFECT = List.of("ignoreMissingMetaColumns");

  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();
  private static final Map<String, Option> DECLARED = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private static final Map<String, String> CLUSTER = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    for (Option option : Option.values()) {
      DECLARED.put(option.key(), option);
    }
    ClusterSettings.names().forEach(name -> CLUSTER.put(name, name));
  }

  private OptionParser() {}

  /** The options of a read, a write or a catalog. */
  public static Options parse(Map<String, String> given) {
    if (given.isEmpty()) {
      return Options.NONE;
    }
    Map<Option, String> values = new EnumMap<>(Option.class);
    Map<String, String> cluster = new HashMap<>();
    Map<String, String> fileSystem = new HashMap<>();
    given.forEach(
        (name, value) -> {
          if (value == null || name.startsWith("__") || contains(SPARKS_OWN, name)) {
            return;
          }
          if (DECLARED.containsKey(name)) {
            values.put(DECLARED.get(name), value);
          } else if (CLUSTER.containsKey(name)) {
            cluster.put(CLUSTER.get(name), value);
          } else if (name.startsWith("fs.") || name.startsWith("dfs.")) {
            fileSystem.put(name, value);
          } else if (!contains(WITHOUT_EFFECT, name)) {
            throw unknown(name);
          } else {
            warnOfNoEffect(name);
          }
        });
    resolveAliases(values, cluster);
    return new Options(values, cluster, fileSystem);
  }

  /**
   * All the options in force. From strongest to weakest: the operation's, the session's {@code
   * spark.colonnade.*}, the catalog's, and for a cluster the session's {@code spark.cassandra.*}.
   */
  public static Options layer(
      Options operation, Options catalog, Iterable<Map.Entry<String, String>> settings) {
    // Hadoop's settings number a thousand, and each pass over them copies them all.
    List<Map.Entry<String, String>> session = new ArrayList<>();
    settings.forEach(session::add);
    session.removeIf(
        setting ->
            !setting.getKey().startsWith(SESSION_PREFIX)
                && !setting.getKey().contains(ClusterSetting.PREFIX));
    Options own = parseSession(session);
    Options upper = operation.over(own).over(catalog);
    Options lower =
        upper.has(Option.PATH) || upper.has(Option.PATHS)
            ? forFiles(session)
            : forCluster(session, upper);
    return operation.over(own.over(catalog.over(lower)));
  }

  /** Of a session's settings for clusters, only the size of a split also holds for files. */
  private static Options forFiles(List<Map.Entry<String, String>> session) {
    Map<String, String> given = clusterSettings(session, "");
    given.keySet().removeIf(name -> !name.startsWith(SPLIT_PREFIX) || !CLUSTER.containsKey(name));
    return parse(given);
  }

  private static Options forCluster(List<Map.Entry<String, String>> session, Options upper) {
    String unnamed = Option.CLUSTER.defaultValue();
    String keyspace = upper.text(Option.KEYSPACE);
    String cluster =
        upper.has(Option.CLUSTER)
            ? upper.text(Option.CLUSTER)
            : clusterSettings(session, "").getOrDefault(SESSION_CLUSTER, unnamed);
    Options named = parseCluster(session, cluster, keyspace);
    if (cluster.equals(unnamed)) {
      return named;
    }
    if (named.equals(Options.NONE) && upper.has(Option.CLUSTER)) {
      List<String> known =
          session.stream()
              .map(Map.Entry::getKey)
              .filter(name -> name.contains("/" + ClusterSetting.PREFIX))
              .map(name -> name.substring(0, name.indexOf("/" + ClusterSetting.PREFIX)))
              .filter(name -> !name.contains(":"))
              .toList();
      throw new ColonnadeException(
          "Option cluster is '%s', but the session has no setting named %1$s/%2$s*.%3$s"
              .formatted(cluster, ClusterSetting.PREFIX, Spelling.suggest(cluster, known)));
    }
    return named.over(parseCluster(session, unnamed, ""));
  }

  /** The settings whose names start with a prefix, by the rest of their names. */
  public static Map<String, String> withPrefix(
      Iterable<Map.Entry<String, String>> settings, String prefix) {
    Map<String, String> found = new HashMap<>();
    for (Map.Entry<String, String> setting : settings) {
      if (setting.getKey().startsWith(prefix)) {
        found.put(setting.getKey().substring(prefix.length()), setting.getValue());
      }
    }
    return found;
  }

  private static Options parseSession(Iterable<Map.Entry<String, String>> session) {
    Map<String, String> given = withPrefix(session, SESSION_PREFIX);
    List<String> allowed =
        Arrays.stream(Option.values())
            .filter(option -> option.scope().isPerOperation())
            .map(Option::key)
            .toList();
    for (String name : given.keySet()) {
      if (!contains(allowed, name)) {
        throw new ColonnadeException(
            "Unknown setting %s%s: a session sets only the options of reads and writes.%s"
                .formatted(SESSION_PREFIX, name, Spelling.suggest(name, allowed)));
      }
    }
    return parse(given);
  }

  /** The session's settings for one cluster, with those for one of its keyspaces on top. */
  private static Options parseCluster(
      List<Map.Entry<String, String>> session, String cluster, String keyspace) {
    Options options =
        parseScope(session, cluster + ":" + keyspace + "/")
            .completedBy(parseScope(session, cluster + "/"));
    return cluster.equals(Option.CLUSTER.defaultValue())
        ? options.completedBy(parseScope(session, ""))
        : options;
  }

  /**
   * Other connectors share these names, so an unknown one is passed over. One that is nearly ours
   * is refused: ignoring a mistyped {@code ssl.enabled} would send the password in clear.
   */
  private static Options parseScope(List<Map.Entry<String, String>> session, String scope) {
    Map<String, String> given = clusterSettings(session, scope);
    given.remove(SESSION_CLUSTER);
    for (String name : List.copyOf(given.keySet())) {
      if (!CLUSTER.containsKey(name) && Spelling.suggest(name, CLUSTER.keySet()).isEmpty()) {
        given.remove(name);
        warnOfNoEffect(name);
      }
    }
    return parse(given);
  }

  private static Map<String, String> clusterSettings(
      List<Map.Entry<String, String>> session, String scope) {
    Map<String, String> given = new HashMap<>();
    withPrefix(session, scope + ClusterSetting.PREFIX)
        .forEach((name, value) -> given.put(ClusterSetting.PREFIX + name, value));
    return given;
  }

  private static void warnOfNoEffect(String name) {
    if (WARNED.add(name)) {
      LOG.warn("{} has no effect in Colonnade", name);
    }
  }

  /** Leaves each thing that has two names under one of them. */
  private static void resolveAliases(Map<Option, String> values, Map<String, String> cluster) {
    String host = values.get(Option.HOST);
    if (host != null && (values.containsKey(Option.PATH) || values.containsKey(Option.PATHS))) {
      throw new ColonnadeException("Give a path or a host, not both");
    } else if (host != null) {
      cluster.put(ClusterSetting.HOST.key(), host);
    }
    // Only a cluster may refuse its other settings: files are read beside any of them.
    Map<String, String> splits = new HashMap<>(cluster);
    splits.keySet().removeIf(name -> !name.startsWith(SPLIT_PREFIX));
    ClusterSettings settings = new ClusterSettings(splits);
    if (settings.isSet(ClusterSetting.SPLIT_SIZE)) {
      values.putIfAbsent(Option.SPLIT_SIZE, settings.text(ClusterSetting.SPLIT_SIZE) + "m");
    }
    for (Option option : Option.values()) {
      String value = cluster.remove(option.alias());
      // The Spark Cassandra Connector spells "no TTL given" and "no timestamp given" as zero.
      boolean unset = option == Option.TTL || option == Option.WRITETIME;
      if (value != null) {
        values.putIfAbsent(option, unset && value.strip().equals("0") ? "" : value);
      }
    }
  }

  private static ColonnadeException unknown(String name) {
    List<String> known = new ArrayList<>(DECLARED.keySet());
    known.addAll(CLUSTER.keySet());
    known.addAll(SPARKS_OWN);
    return new ColonnadeException(
        "Unknown option %s.%s".formatted(name, Spelling.suggest(name, known)));
  }

  private static boolean contains(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }
}
