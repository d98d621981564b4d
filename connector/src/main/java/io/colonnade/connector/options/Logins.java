package io.colonnade.connector.options;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a login with the cluster that it was set for. */
final class Logins {
  private static final Pattern HAS_PORT = Pattern.compile("([^:]*|\\[.*]):\\d+");

  /**
   * The settings that identify the client. Trust stores are not among them, since they only check
   * the server.
   */
  private static final Set<ClusterSetting> LOGIN =
      Set.of(
          ClusterSetting.USERNAME,
          ClusterSetting.PASSWORD,
          ClusterSetting.CLIENT_CERTIFICATE,
          ClusterSetting.KEY_STORE,
          ClusterSetting.KEY_STORE_PASSWORD);

  private Logins() {}

  /**
   * The weaker layer's settings, without its login if the stronger layer names a node that the
   * weaker does not.
   */
  static Map<String, String> inherited(Map<String, String> upper, Map<String, String> lower) {
    Map<String, String> merged = new HashMap<>(lower);
    merged.putAll(upper);
    Map<String, String> kept = new HashMap<>(lower);
    if (!nodes(lower).containsAll(nodes(merged))) {
      LOGIN.forEach(setting -> kept.remove(setting.key()));
    }
    return kept;
  }

  private static Set<String> nodes(Map<String, String> settings) {
    String port = text(settings, ClusterSetting.PORT);
    return Stream.of(text(settings, ClusterSetting.HOST).split("\\s*,\\s*"))
        .map(host -> HAS_PORT.matcher(host).matches() ? host : host + ":" + port)
        .collect(Collectors.toSet());
  }

  private static String text(Map<String, String> settings, ClusterSetting setting) {
    String value = settings.getOrDefault(setting.key(), setting.defaultValue());
    return value.strip().toLowerCase(Locale.ROOT);
  }
}
