package io.colonnade.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The simulated tables. Each is a time series with a row every five seconds, and every value is a
 * function of its partition and row number, so that any writer can produce the same rows.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are never changed.
enum Simulated {
  WIDE(200, 50_000, List.of(pet()), "ASC", List.of(heartRate())),
  NARROW(500_000, 10, List.of(pet()), "ASC", List.of(heartRate())),
  /** As skewed as a table can be. */
  ONE_PET(1, 5_000_000, List.of(pet()), "ASC", List.of(heartRate())),
  /** The table that is spread over the nodes of a ring. */
  RING(40_000, 100, List.of(pet()), "ASC", List.of(heartRate())),
  /** A composite key, descending time, and doubles. */
  METERS(
      1_000,
      4_000,
      List.of(new Key("site", "text", p -> "site-" + p / 10), new Key("meter", "int", p -> p % 10)),
      "DESC",
      List.of(reading("power"), reading("voltage"), reading("current"))),
  /** Text values, some of them absent. */
  EVENTS(
      1_000,
      3_000,
      List.of(new Key("device", "text", p -> "device-" + p)),
      "ASC",
      List.of(
          new Value("latency", "int", n -> (int) (n % 2_000)),
          new Value("level", "text", n -> n % 16 == 0 ? "warning" : "info"),
          new Value("message", "text", n -> n % 20 == 0 ? null : words(n, 3 + (int) (n % 6))))),
  /** Fifty columns. */
  FIFTY(200, 5_000, List.of(new Key("machine", "bigint", p -> 1_000_003L * p)), "ASC", sensors()),
  /** Text and collections. */
  DOCUMENTS(
      10_000,
      100,
      List.of(pet()),
      "ASC",
      List.of(
          new Value("title", "text", n -> words(n, 4)),
          new Value("body", "text", n -> words(n, 14)),
          new Value("tags", "set<text>", n -> Set.of("a" + n % 50, "b" + n % 51, "c" + n % 7)),
          new Value("scores", "list<int>", n -> List.of((int) (n % 97), (int) (n % 1_009))),
          new Value(
              "labels",
              "map<text, text>",
              n -> Map.of("owner", words(n, 1), "place", words(n, 2)))));

  static final String KEYSPACE = "pets";
  static final Instant START = Instant.parse("2019-03-04T00:00:00Z");

  /** A partition key column, with its value in each partition. */
  record Key(String name, String type, IntFunction<Object> value) {}

  /** A regular column, with its value for a random number that is not negative. */
  record Value(String name, String type, LongFunction<@Nullable Object> value) {}

  private final int partitions;
  private final int rowsEach;
  private final List<Key> keys;
  private final String order;
  private final List<Value> values;

  Simulated(int partitions, int rowsEach, List<Key> keys, String order, List<Value> values) {
    this.partitions = partitions;
    this.rowsEach = rowsEach;
    this.keys = keys;
    this.order = order;
    this.values = values;
  }

  String table() {
    return name().toLowerCase(Locale.ROOT);
  }

  int partitions(int shrink) {
    return Math.max(1, partitions / shrink);
  }

  int rowsEach() {
    return rowsEach;
  }

  List<Key> keys() {
    return keys;
  }

  Value measure() {
    return values.get(0);
  }

  boolean isDescending() {
    return order.equals("DESC");
  }

  String keyNames() {
    return keys.stream().map(Key::name).collect(joining(", "));
  }

  /** Each column as its name, a space and its CQL type, in the order of {@link #row}. */
  List<String> columns() {
    List<String> columns = new ArrayList<>();
    keys.forEach(key -> columns.add(key.name() + " " + key.type()));
    columns.add("time timestamp");
    values.forEach(value -> columns.add(value.name() + " " + value.type()));
    return columns;
  }

  String createTable(String table) {
    return "CREATE TABLE %s.%s (%s, PRIMARY KEY ((%s), time)) WITH CLUSTERING ORDER BY (time %s)"
        .formatted(KEYSPACE, table, String.join(", ", columns()), keyNames(), order);
  }

  List<Object> key(int partition) {
    return keys.stream().map(key -> key.value().apply(partition)).toList();
  }

  /** The key, the time as an Instant, and the values; the list may be changed. */
  List<@Nullable Object> row(List<Object> key, int partition, int row) {
    List<@Nullable Object> cells = new ArrayList<>(key.size() + values.size() + 2);
    cells.addAll(key);
    cells.add(time(row));
    long random = random(partition, row);
    for (Value value : values) {
      random = mix(random);
      cells.add(value.value().apply(random));
    }
    return cells;
  }

  static Instant time(int row) {
    return START.plusSeconds(5L * row);
  }

  static long random(int partition, int row) {
    return mix(((long) partition << 32) + row);
  }

  /** SplitMix64's finalizer, less the sign bit. */
  private static long mix(long seed) {
    long z = seed + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return (z ^ (z >>> 31)) >>> 1;
  }

  private static Key pet() {
    return new Key(
        "pet_chip_id", "uuid", p -> UUID.nameUUIDFromBytes(("pet " + p).getBytes(UTF_8)));
  }

  private static Value heartRate() {
    return new Value("heart_rate", "int", n -> 60 + (int) (n % 80));
  }

  /** Multiples of 1/64, whose sums are exact in any order, so that answers can be compared. */
  private static Value reading(String name) {
    return new Value(name, "double", n -> n % 16_000 / 64.0);
  }

  private static List<Value> sensors() {
    List<Value> sensors = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      sensors.add(reading("level" + i));
      sensors.add(new Value("state" + i, "int", n -> (int) (n % 100)));
      sensors.add(new Value("total" + i, "bigint", n -> n % 1_000_000));
    }
    return sensors;
  }

  private static String words(long random, int count) {
    StringBuilder text = new StringBuilder();
    long next = random;
    for (int i = 0; i < count; i++) {
      next = mix(next);
      text.append(i == 0 ? "" : " ").append(Long.toString(mix(next % 500) >>> 35, 36));
    }
    return text.toString();
  }
}
