package io.colonnade.storage.testing;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The configuration of a node, or of a ring of them. */
public final class NodeBuilder {
  static final String LOCATION = "cassandra-rackdc.properties";

  /** A joining node learns of the ring and its schema within this time, before it streams. */
  private static final Duration JOIN_DELAY = Duration.ofSeconds(10);

  private static final String LOGGING =
      """
      <configuration>
        <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
          <encoder><pattern>%date %level %logger{0} %msg%n</pattern></encoder>
        </appender>
        <logger name="org.apache.cassandra.service" level="INFO"/>
        <root level="WARN"><appender-ref ref="out"/></root>
      </configuration>
      """;

  private final Map<String, String> overrides = new LinkedHashMap<>();
  private CassandraVersion version = CassandraVersion.V5_0;
  private @Nullable Certificate certificate;
  private boolean fullSpeed;
  private List<String> locations = List.of();

  /** What a started node needs to know of its configuration. */
  record Layout(
      CassandraVersion version,
      Path home,
      String host,
      int port,
      int storagePort,
      int thriftPort,
      int jmxPort,
      @Nullable Certificate certificate,
      boolean login,
      Duration ringDelay,
      List<String> options) {}

  NodeBuilder() {}

  public NodeBuilder version(CassandraVersion version) {
    this.version = version;
    return this;
  }

  /** Sets a top-level key of cassandra.yaml; a nested value is written {@code {key: value}}. */
  public NodeBuilder yaml(String key, Object value) {
    overrides.put(key, value.toString());
    return this;
  }

  /** The SSTable format that a 5.0 node writes: nb (the default), oa or da. */
  public NodeBuilder format(String format) {
    return yaml("storage_compatibility_mode", format.equals("nb") ? "CASSANDRA_4" : "NONE")
        .yaml("sstable", "{selected_format: " + (format.equals("da") ? "bti" : "big") + "}");
  }

  /** Requires a password. The superuser is {@code cassandra}, and so is its password. */
  public NodeBuilder login() {
    return yaml("authenticator", "PasswordAuthenticator");
  }

  /** Requires TLS, and perhaps that clients present the same certificate. */
  public NodeBuilder tls(Certificate certificate, boolean clientCertificates) {
    this.certificate = certificate;
    return yaml(
        "client_encryption_options",
        ("{enabled: true, optional: false, require_client_auth: %3$s, keystore: '%1$s',"
                + " keystore_password: %2$s, truststore: '%1$s', truststore_password: %2$s}")
            .formatted(certificate.store(), Certificate.PASSWORD, clientCertificates));
  }

  /** A 3.11 node that also serves Thrift. */
  public NodeBuilder thrift() {
    return version(CassandraVersion.V3_11).yaml("start_rpc", true);
  }

  /** For benchmarks: the optimizing compiler, a large heap and Cassandra's own defaults. */
  public NodeBuilder fullSpeed() {
    fullSpeed = true;
    return this;
  }

  /** Where each node of a ring is, as {@code dataCenter/rack}, those that join later included. */
  public NodeBuilder locations(String... locations) {
    this.locations = List.of(locations);
    return this;
  }

  public CassandraNode start() {
    return startRing(1).get(0);
  }

  /** Starts nodes on 127.0.0.1, 127.0.0.2 and so on, and waits until each sees all the others. */
  public List<CassandraNode> startRing(int size) {
    int ports = freePorts(3 + size);
    List<CassandraNode> ring = new ArrayList<>();
    try {
      for (int i = 0; i < size; i++) {
        ring.add(new CassandraNode(layOut(i, ports, ports + 3 + i, size)));
      }
      ring.forEach(node -> node.awaitRing(size));
      return ring;
    } catch (RuntimeException e) {
      ring.forEach(CassandraNode::close);
      throw e;
    }
  }

  /** Starts one more node, and waits until it has streamed its ranges and the ring has it. */
  public CassandraNode join(List<CassandraNode> ring) {
    int size = ring.size();
    CassandraNode node = new CassandraNode(layOut(size, ring.get(0).port(), freePorts(1), size));
    try {
      node.awaitRing(size + 1);
      ring.forEach(old -> old.awaitRing(size + 1));
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** The first {@code ringSize} nodes are seeds, and a later one bootstraps. */
  private Layout layOut(int number, int port, int jmxPort, int ringSize) {
    String host = "127.0.0." + (number + 1);
    boolean joins = number >= ringSize;
    List<String> seeds = new ArrayList<>();
    for (int i = 1; i <= ringSize; i++) {
      seeds.add("127.0.0." + i);
    }
    Map<String, Object> yaml = new LinkedHashMap<>(fullSpeed ? Map.of() : testSettings());
    yaml.put("cluster_name", "test-" + port);
    yaml.put("partitioner", "org.apache.cassandra.dht.Murmur3Partitioner");
    yaml.put(
        "endpoint_snitch", locations.isEmpty() ? "SimpleSnitch" : "GossipingPropertyFileSnitch");
    yaml.put("commitlog_sync", "periodic");
    yaml.put("auto_bootstrap", joins);
    yaml.put("auto_snapshot", false);
    yaml.put("num_tokens", fullSpeed ? 16 : 4);
    yaml.put("listen_address", host);
    yaml.put("rpc_address", host);
    yaml.put("start_native_transport", true);
    yaml.put("native_transport_port", port);
    yaml.put("storage_port", port + 1);
    yaml.put(
        "seed_provider",
        "[{class_name: org.apache.cassandra.locator.SimpleSeedProvider, parameters: [{seeds: '%s'}]}]"
            .formatted(String.join(",", seeds)));
    if (version == CassandraVersion.V3_11) {
      yaml.put("commitlog_sync_period_in_ms", 10_000);
      yaml.put("start_rpc", false);
      yaml.put("rpc_port", port + 2);
    } else {
      yaml.put("commitlog_sync_period", "10s");
      yaml.put("materialized_views_enabled", true);
      yaml.put("drop_compact_storage_enabled", true);
    }
    yaml.putAll(overrides);
    try {
      Path home = Files.createTempDirectory("cassandra-").toRealPath();
      Files.writeString(
          home.resolve("cassandra.yaml"),
          yaml.entrySet().stream()
              .map(e -> e.getKey() + ": " + e.getValue())
              .collect(joining("\n")));
      Files.writeString(home.resolve("logback.xml"), LOGGING);
      if (!locations.isEmpty()) {
        Files.writeString(
            home.resolve(LOCATION), "dc=" + locations.get(number).replace("/", "\nrack="));
      }
      return new Layout(
          version,
          home,
          host,
          port,
          port + 1,
          port + 2,
          jmxPort,
          certificate,
          yaml.containsKey("authenticator"),
          joins ? JOIN_DELAY : Duration.ZERO,
          options());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Small buffers, and time-outs that a busy test machine does not trip. */
  private Map<String, Object> testSettings() {
    Map<String, Object> yaml = new LinkedHashMap<>();
    boolean old = version == CassandraVersion.V3_11;
    for (String request : List.of("", "read_", "range_", "write_", "counter_write_")) {
      yaml.put(request + "request_timeout" + (old ? "_in_ms" : ""), old ? "60000" : "60s");
    }
    yaml.put("concurrent_reads", 8);
    yaml.put("concurrent_writes", 8);
    yaml.put("concurrent_counter_writes", 4);
    return yaml;
  }

  private List<String> options() {
    List<String> options = new ArrayList<>();
    if (fullSpeed) {
      options.addAll(List.of("-Xms4g", "-Xmx4g", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=300"));
    } else {
      options.addAll(CassandraVersion.QUICK_START);
      options.addAll(
          List.of(
              "-Xms768m",
              "-Xmx768m",
              "-Xmn256m",
              "-XX:MetaspaceSize=128m",
              // Otherwise every schema change flushes a dozen system tables.
              "-Dcassandra.unsafesystem=true",
              "-Dcassandra.test.flush_local_schema_changes=false",
              "-Dcassandra.auth_bcrypt_gensalt_log2_rounds=4"));
    }
    return options;
  }

  /** The first of some consecutive free ports, below those that outgoing connections are given. */
  private static int freePorts(int count) {
    while (true) {
      int first = 10_000 + 10 * ThreadLocalRandom.current().nextInt(2_200);
      int free = 0;
      while (free < count && isFree(first + free)) {
        free++;
      }
      if (free == count) {
        return first;
      }
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException inUse) {
      return false;
    }
  }
}
