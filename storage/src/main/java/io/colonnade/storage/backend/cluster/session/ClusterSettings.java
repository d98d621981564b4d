package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import io.colonnade.storage.ColonnadeException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The values of the {@link ClusterSetting}s. They include passwords, which are never printed. */
public final class ClusterSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ClusterSettings.class);
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  /** Keys of the Spark Cassandra Connector that tune something which does not exist here. */
  static final List<String> WITHOUT_EFFECT =
      keys(
          "connection.keepAliveMS",
          "connection.keep_alive_ms",
          "connection.quietPeriodBeforeCloseMS",
          "connection.timeoutBeforeCloseMS",
          "connection.remoteConnectionsPerExecutor",
          "connection.resolveContactPoints",
          "input.metrics",
          "output.metrics",
          "output.batch.grouping.key",
          "output.batch.grouping.buffer.size",
          "sql.inClauseToJoinConversionThreshold",
          "sql.inClauseToFullScanConversionThreshold",
          "sql.pushdown.additionalClasses");

  /** Ignoring these could connect to the wrong cluster, or without its TLS and login. */
  static final List<String> UNSUPPORTED =
      keys(
          "connection.factory",
          "auth.conf.factory",
          "connection.config.cloud.path",
          "connection.config.profile.path");

  private final EnumMap<ClusterSetting, String> values = new EnumMap<>(ClusterSetting.class);

  /** Reads the keys that are among {@link #names}, in any letter case, and ignores all others. */
  public ClusterSettings(Map<String, String> settings) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.putAll(settings);
    for (ClusterSetting setting : ClusterSetting.values()) {
      setting.spellings().stream()
          .filter(given::containsKey)
          .findFirst()
          .ifPresent(key -> values.put(setting, given.get(key)));
    }
    for (String key : WITHOUT_EFFECT) {
      if (given.containsKey(key) && WARNED.add(key)) {
        LOG.warn("{} has no effect in Colonnade", key);
      }
    }
    for (String key : UNSUPPORTED) {
      if (given.containsKey(key)) {
        throw new ColonnadeException(
            key + " is not supported; give the host, login and TLS by their own keys");
      }
    }
  }

  /** Every full key that is recognised, with or without an effect. */
  public static List<String> names() {
    List<String> names = new ArrayList<>();
    for (ClusterSetting setting : ClusterSetting.values()) {
      names.addAll(setting.spellings());
    }
    names.addAll(WITHOUT_EFFECT);
    names.addAll(UNSUPPORTED);
    return names;
  }

  /** These settings with one changed. */
  public ClusterSettings with(ClusterSetting setting, String value) {
    ClusterSettings changed = new ClusterSettings(Map.of());
    changed.values.putAll(values);
    changed.values.put(setting, value);
    return changed;
  }

  public boolean isSet(ClusterSetting setting) {
    return values.containsKey(setting);
  }

  /** The value given, or else the default. */
  public String text(ClusterSetting setting) {
    return values.getOrDefault(setting, setting.defaultValue());
  }

  public boolean flag(ClusterSetting setting) {
    return choice(setting, List.of("TRUE", "FALSE")).equals("TRUE");
  }

  public long number(ClusterSetting setting, long min, long max) {
    String expected = "a whole number from %d to %d".formatted(min, max);
    long number = parse(setting, Long::valueOf, expected);
    if (number < min || number > max) {
      throw invalid(setting, expected);
    }
    return number;
  }

  public int positive(ClusterSetting setting) {
    return (int) number(setting, 1, Integer.MAX_VALUE);
  }

  /** A rate limit, which is infinite unless it is set. */
  public double limit(ClusterSetting setting) {
    if (!isSet(setting)) {
      return Double.POSITIVE_INFINITY;
    }
    double limit = parse(setting, Double::valueOf, "a positive number");
    if (limit <= 0 || Double.isNaN(limit)) {
      throw invalid(setting, "a positive number");
    }
    return limit;
  }

  /** The value in upper case, which must be one of the choices. */
  String choice(ClusterSetting setting, List<String> choices) {
    String word = text(setting).strip().toUpperCase(Locale.ROOT);
    if (!choices.contains(word)) {
      throw invalid(setting, "one of " + String.join(", ", choices));
    }
    return word;
  }

  public ConsistencyLevel consistency(ClusterSetting setting) {
    List<String> levels = Arrays.stream(DefaultConsistencyLevel.values()).map(Enum::name).toList();
    return DefaultConsistencyLevel.valueOf(choice(setting, levels));
  }

  List<String> list(ClusterSetting setting) {
    return Stream.of(text(setting).split(",", -1))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** A key that is equal for settings that can share a session. */
  List<String> sessionKey() {
    return Arrays.stream(ClusterSetting.values())
        .filter(ClusterSetting::affectsSession)
        .map(this::text)
        .toList();
  }

  ColonnadeException invalid(ClusterSetting setting, String expected) {
    return new ColonnadeException(
        "%s is '%s'; it must be %s".formatted(setting.key(), text(setting), expected));
  }

  /** The contact points. */
  @Override
  public String toString() {
    String port = isSet(ClusterSetting.PORT) ? " (port " + text(ClusterSetting.PORT) + ")" : "";
    return String.join(",", list(ClusterSetting.HOST)) + port;
  }

  private <T> T parse(ClusterSetting setting, Function<String, T> parser, String expected) {
    try {
      return parser.apply(text(setting).strip());
    } catch (NumberFormatException e) {
      throw invalid(setting, expected);
    }
  }

  private static List<String> keys(String... names) {
    return Stream.of(names).map(name -> ClusterSetting.PREFIX + name).toList();
  }
}
