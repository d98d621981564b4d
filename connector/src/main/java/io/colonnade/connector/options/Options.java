package io.colonnade.connector.options;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.storage.ColonnadeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The options that one or more layers set.
 *
 * @param cluster the {@code spark.cassandra.*} settings, which may hold passwords
 * @param fileSystem Hadoop's {@code fs.*} and {@code dfs.*} settings, which may too
 */
public record Options(
    Map<Option, String> values, Map<String, String> cluster, Map<String, String> fileSystem) {

  public static final Options NONE = new Options(Map.of(), Map.of(), Map.of());

  public Options {
    values = Map.copyOf(values);
    cluster = Map.copyOf(cluster);
    fileSystem = Map.copyOf(fileSystem);
  }

  /**
   * These options, and those of {@code lower} that these do not set. Its login is left out if these
   * name another host, so layers must be stacked from the weakest up.
   */
  public Options over(Options lower) {
    return completedBy(
        new Options(lower.values, Logins.inherited(cluster, lower.cluster), lower.fileSystem));
  }

  /** As {@link #over}, for two layers that describe the same cluster. */
  Options completedBy(Options lower) {
    return new Options(
        merge(values, lower.values),
        merge(cluster, lower.cluster),
        merge(fileSystem, lower.fileSystem));
  }

  public Options with(Option option, String value) {
    return new Options(Map.of(option, value), Map.of(), Map.of()).over(this);
  }

  /** The settings of the cluster and file system, and those options that pass a test. */
  public Options keep(Predicate<Option> test) {
    Map<Option, String> kept = new EnumMap<>(Option.class);
    kept.putAll(values);
    kept.keySet().removeIf(test.negate());
    return new Options(kept, cluster, fileSystem);
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  /** The value that was set, if any. */
  public @Nullable String get(Option option) {
    return values.get(option);
  }

  /** The value that was set, or else the default, which may be empty. */
  public String text(Option option) {
    return values.getOrDefault(option, option.defaultValue());
  }

  public boolean flag(Option option) {
    return choice(option, List.of("true", "false")).equals("true");
  }

  /** The value in lower case, which must be one of these words. */
  public String choice(Option option, List<String> words) {
    String word = text(option).strip().toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw invalid(option, String.join(" or ", words));
    }
    return word;
  }

  public long number(Option option, long min, long max) {
    return number(option, min, max, Long::valueOf, "a whole number from " + min + " to " + max);
  }

  long number(Option option, long min, long max, Function<String, Long> parser, String expected) {
    long number;
    try {
      number = parser.apply(text(option).strip());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw invalid(option, expected);
    }
    if (number < min || number > max) {
      throw invalid(option, expected);
    }
    return number;
  }

  /** The value as a comma-separated list. */
  public List<String> list(Option option) {
    List<String> items = new ArrayList<>();
    Collections.addAll(items, text(option).strip().split("\\s*,\\s*", -1));
    items.removeIf(String::isEmpty);
    return items;
  }

  /** The paths to read. Spark passes several of them as a JSON array. */
  public List<String> paths() {
    List<String> paths = new ArrayList<>();
    if (has(Option.PATH)) {
      paths.add(text(Option.PATH));
    }
    if (has(Option.PATHS)) {
      try {
        Collections.addAll(paths, new ObjectMapper().readValue(text(Option.PATHS), String[].class));
      } catch (JsonProcessingException e) {
        throw invalid(Option.PATHS, "a JSON array of strings");
      }
    }
    if (paths.isEmpty() || paths.stream().anyMatch(path -> path == null || path.isBlank())) {
      throw new ColonnadeException("A path is empty");
    }
    return paths;
  }

  public ColonnadeException invalid(Option option, String expected) {
    return new ColonnadeException(
        "Option %s is '%s'; it must be %s".formatted(option.key(), text(option), expected));
  }

  /** Leaves out whatever may be secret. */
  @Override
  public String toString() {
    return values.entrySet().stream()
        .map(entry -> entry.getKey().key() + "=" + entry.getValue())
        .sorted()
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private static <K> Map<K, String> merge(Map<K, String> upper, Map<K, String> lower) {
    Map<K, String> merged = new HashMap<>(lower);
    merged.putAll(upper);
    return merged;
  }
}
