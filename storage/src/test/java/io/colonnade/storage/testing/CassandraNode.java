package io.colonnade.storage.testing;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONTROL_CONNECTION_AGREEMENT_INTERVAL;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_ENABLED;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_DAEMON;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.management.remote.JMXConnector;
import org.jspecify.annotations.Nullable;

/**
 * A real Cassandra node in a child JVM, on free loopback ports. Test nodes do not flush their
 * schema tables by themselves: call {@code flush("system_schema")} before reading those as files.
 */
public final class CassandraNode implements AutoCloseable {
  public static final String DATA_CENTER = "datacenter1";

  private static final Duration PATIENCE = Duration.ofMinutes(4);
  private static @Nullable CassandraNode shared;

  private final NodeBuilder.Layout layout;
  private final Thread cleaner = new Thread(this::destroy);
  private Process process;
  private @Nullable CqlSession session;

  CassandraNode(NodeBuilder.Layout layout) {
    this.layout = layout;
    this.process = launch();
    Runtime.getRuntime().addShutdownHook(cleaner);
  }

  /** The default 5.0 node of this JVM. Use a keyspace of your own on it, and do not close it. */
  public static synchronized CassandraNode shared() {
    if (shared == null) {
      shared = builder().start();
    }
    return shared;
  }

  public static NodeBuilder builder() {
    return new NodeBuilder();
  }

  public String host() {
    return layout.host();
  }

  /** The CQL port. */
  public int port() {
    return layout.port();
  }

  public int thriftPort() {
    return layout.thriftPort();
  }

  /** The settings with which a connector reaches this node, login and TLS apart. */
  public Map<String, String> settings() {
    return Map.of(
        "spark.cassandra.connection.host", host(),
        "spark.cassandra.connection.port", Integer.toString(port()));
  }

  /** The folder that holds a folder for each keyspace. */
  public Path dataDirectory() {
    return layout.home().resolve("data");
  }

  /** A session of the Java driver, without schema metadata; it closes with the node. */
  public synchronized CqlSession session() {
    if (session == null) {
      session = sessionBuilder().build();
    }
    return session;
  }

  /** For a session of one's own, say in a keyspace. */
  public CqlSessionBuilder sessionBuilder() {
    Duration minute = Duration.ofMinutes(1);
    CqlSessionBuilder builder =
        CqlSession.builder()
            .addContactPoint(new InetSocketAddress(host(), port()))
            .withLocalDatacenter(DATA_CENTER)
            .withConfigLoader(
                DriverConfigLoader.programmaticBuilder()
                    .withBoolean(METADATA_SCHEMA_ENABLED, false)
                    .withBoolean(NETTY_DAEMON, true)
                    .withInt(NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                    .withInt(NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                    .withDuration(CONTROL_CONNECTION_AGREEMENT_INTERVAL, Duration.ofMillis(20))
                    .withDuration(CONTROL_CONNECTION_TIMEOUT, minute)
                    .withDuration(CONNECTION_INIT_QUERY_TIMEOUT, minute)
                    .withDuration(REQUEST_TIMEOUT, minute)
                    .build());
    if (layout.login()) {
      builder.withAuthCredentials("cassandra", "cassandra");
    }
    if (layout.certificate() != null) {
      builder.withSslContext(layout.certificate().context());
    }
    return builder;
  }

  public ResultSet execute(String cql, Object... values) {
    return session().execute(cql, values);
  }

  public void createKeyspace(String name) {
    createKeyspace(name, 1);
  }

  public void createKeyspace(String name, int replicas) {
    execute(
        "CREATE KEYSPACE IF NOT EXISTS %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %d}"
            .formatted(CqlIdentifier.fromInternal(name).asCql(true), replicas));
  }

  /** Flushes some tables, or with none named the whole keyspace. */
  public void flush(String keyspace, String... tables) {
    storage(node -> node.forceKeyspaceFlush(keyspace, tables));
  }

  public void compact(String keyspace, String... tables) {
    storage(node -> node.forceKeyspaceCompaction(false, keyspace, tables));
  }

  /** Keeps flushed files apart. It affects only tables that already exist. */
  public void disableCompaction(String keyspace, String... tables) {
    storage(node -> node.disableAutoCompaction(keyspace, tables));
  }

  /** The addresses of a key's replicas, as {@code nodetool getendpoints} gives them. */
  public List<String> endpoints(String keyspace, String table, String key) {
    return manage(
        "type=StorageService",
        NodeAdmin.Storage.class,
        node ->
            node.getNaturalEndpoints(keyspace, table, key).stream()
                .map(InetAddress::getHostAddress)
                .toList());
  }

  /** The node's tokens. */
  public List<String> tokens() {
    return manage("type=StorageService", NodeAdmin.Storage.class, NodeAdmin.Storage::getTokens);
  }

  /** Waits until some nodes have the same schema. The driver waits only briefly for that. */
  public void awaitSchema(List<CassandraNode> ring) {
    await(() -> ring.stream().map(CassandraNode::schemaVersion).distinct().count() == 1);
  }

  private String schemaVersion() {
    return manage(
        "type=StorageService", NodeAdmin.Storage.class, NodeAdmin.Storage::getSchemaVersion);
  }

  public void guardrails(Consumer<NodeAdmin.Guardrails> change) {
    var unused =
        manage(
            "type=Guardrails",
            NodeAdmin.Guardrails.class,
            guardrails -> {
              change.accept(guardrails);
              return guardrails;
            });
  }

  public void refreshSizeEstimates() {
    storage(NodeAdmin.Storage::refreshSizeEstimates);
  }

  /** Flushes and snapshots every table of a keyspace. */
  public void snapshotKeyspace(String keyspace, String tag) {
    storage(node -> node.takeSnapshot(tag, new HashMap<>(), keyspace));
  }

  /** Flushes and snapshots one table, and returns the snapshot's folder. */
  public Path snapshot(String keyspace, String table) {
    String tag = UUID.randomUUID().toString();
    storage(node -> node.takeSnapshot(tag, new HashMap<>(), keyspace + "." + table));
    return tableDirectory(keyspace, table).resolve("snapshots").resolve(tag);
  }

  /** The folder of a table's live files. */
  public Path tableDirectory(String keyspace, String table) {
    UUID id =
        execute(
                "SELECT id FROM system_schema.tables WHERE keyspace_name = ? AND table_name = ?",
                keyspace,
                table)
            .all()
            .get(0)
            .getUuid(0);
    return dataDirectory().resolve(keyspace).resolve(table + "-" + id.toString().replace("-", ""));
  }

  /** As {@code nodetool import --copy-data}, with {@code -e} if extended; 4.1 or newer. */
  public void importSSTables(String keyspace, String table, Path folder, boolean extended) {
    // The server silently skips files unless their folder and its parent are named by words.
    Path link;
    try {
      link = Files.createTempDirectory(layout.home(), keyspace).resolve(table);
      Files.createSymbolicLink(link, folder.toAbsolutePath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> refused =
        manage(
            "type=Tables,keyspace=" + keyspace + ",table=" + table,
            NodeAdmin.TableStore.class,
            store ->
                store.importNewSSTables(
                    Set.of(link.toString()), true, true, true, true, true, extended, true));
    if (!refused.isEmpty()) {
      throw new IllegalStateException("The node refused " + refused + "\n" + logTail());
    }
  }

  /** Streams a folder named {@code keyspace/table} to this node with its own sstableloader. */
  public void sstableloader(Path folder) {
    tool(
        "BulkLoader",
        "--no-progress",
        "--nodes",
        host(),
        "--port",
        Integer.toString(port()),
        "--conf-path",
        layout.home().resolve("cassandra.yaml").toString(),
        "--storage-port",
        Integer.toString(layout.storagePort()),
        folder.toString());
  }

  /** Runs a class of {@code org.apache.cassandra.tools}, and returns what it printed. */
  public String tool(String name, String... arguments) {
    String[] driver = layout.version().loaderJars().toArray(String[]::new);
    List<String> command = command(CassandraVersion.QUICK_START, driver);
    command.add("org.apache.cassandra.tools." + name);
    command.addAll(List.of(arguments));
    return Processes.run(command);
  }

  /** The processor time that the server has used since it last started. */
  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** Ends the server as a crash would; its files stay. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Starts a killed node again, on the same files and ports. */
  public void restart() {
    process = launch();
    awaitRing(1);
  }

  @Override
  public synchronized void close() {
    if (session != null) {
      session.close();
    }
    Runtime.getRuntime().removeShutdownHook(cleaner);
    destroy();
  }

  /** Waits until this node serves CQL and sees at least so many live nodes with tokens. */
  void awaitRing(int size) {
    await(this::isListening);
    await(
        () ->
            manage(
                "type=StorageService",
                NodeAdmin.Storage.class,
                node ->
                    node.isNativeTransportRunning()
                        && node.getLiveNodes().size() >= size
                        && Set.copyOf(node.getTokenToEndpointMap().values()).size() >= size));
    if (layout.login()) {
      // The superuser is created a moment after the port opens.
      await(() -> !session().isClosed());
    }
  }

  private boolean isListening() {
    try (Socket socket = new Socket(host(), port())) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private void await(BooleanSupplier ready) {
    Instant deadline = Instant.now().plus(PATIENCE);
    RuntimeException last = null;
    while (process.isAlive() && Instant.now().isBefore(deadline)) {
      try {
        if (ready.getAsBoolean()) {
          return;
        }
      } catch (AllNodesFailedException e) {
        last = e;
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw new IllegalStateException("Cassandra did not start:\n" + logTail(), last);
  }

  private Process launch() {
    List<String> command = command(layout.options());
    command.addAll(
        List.of(
            "-Dcassandra-foreground=yes",
            "-Dcassandra.jmx.local.port=" + layout.jmxPort(),
            "-Djava.rmi.server.hostname=127.0.0.1",
            "-Dcassandra.skip_wait_for_gossip_to_settle=0",
            "-Dcassandra.ring_delay_ms=" + layout.ringDelay().toMillis(),
            "-Dcassandra-rackdc.properties=" + layout.home().resolve(NodeBuilder.LOCATION).toUri(),
            "-Dcassandra.superuser_setup_delay_ms=0",
            "org.apache.cassandra.service.CassandraDaemon"));
    return Processes.start(
        new ProcessBuilder(command)
            .directory(layout.home().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log().toFile()));
  }

  private List<String> command(List<String> options, String... moreClassPath) {
    List<String> command = new ArrayList<>(layout.version().javaCommand(moreClassPath));
    command.addAll(options);
    command.add("-Djava.net.preferIPv4Stack=true");
    command.add("-Dcassandra.config=" + layout.home().resolve("cassandra.yaml").toUri());
    command.add("-Dcassandra.storagedir=" + layout.home());
    command.add("-Dcassandra.triggers_dir=" + layout.home());
    command.add("-Dlogback.configurationFile=" + layout.home().resolve("logback.xml"));
    return command;
  }

  private void storage(Consumer<NodeAdmin.Storage> action) {
    var unused =
        manage(
            "type=StorageService",
            NodeAdmin.Storage.class,
            node -> {
              action.accept(node);
              return node;
            });
  }

  private <B, T> T manage(String bean, Class<B> type, Function<B, T> action) {
    try (JMXConnector connector = NodeAdmin.connect(layout.jmxPort())) {
      return action.apply(NodeAdmin.proxy(connector, bean, type));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The server's log. */
  public Path log() {
    return layout.home().resolve("server.log");
  }

  private String logTail() {
    try {
      List<String> lines = Files.readAllLines(log());
      return String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void destroy() {
    kill();
    Folders.delete(layout.home());
  }
}
