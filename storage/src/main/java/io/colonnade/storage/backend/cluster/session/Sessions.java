package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.OptionsMap;
import com.datastax.oss.driver.api.core.config.TypedDriverOption;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.loadbalancing.DcInferringLoadBalancingPolicy;
import io.colonnade.storage.ColonnadeException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens driver sessions, whose threads are daemons. */
final class Sessions {

  /** A name, an IPv4 address or a bracketed IPv6 one, perhaps with a port. */
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:]+)(?::(\\d{1,5}))?");

  private static final int MAX_PORT = 0xFFFF;

  private Sessions() {}

  static CqlSession open(ClusterSettings settings) {
    CqlSessionBuilder builder =
        new RawSessionBuilder()
            .withClassLoader(Sessions.class.getClassLoader())
            .withConfigLoader(DriverConfigLoader.fromMap(options(settings)))
            .withApplicationName("Colonnade")
            .addContactPoints(contactPoints(settings));
    if (!settings.text(ClusterSetting.USERNAME).isEmpty()) {
      if (settings.text(ClusterSetting.PASSWORD).isEmpty()) {
        throw new ColonnadeException(
            "%s needs %s".formatted(ClusterSetting.USERNAME.key(), ClusterSetting.PASSWORD.key()));
      }
      builder.withAuthCredentials(
          settings.text(ClusterSetting.USERNAME), settings.text(ClusterSetting.PASSWORD));
    }
    if (settings.flag(ClusterSetting.TLS)) {
      builder.withSslEngineFactory(Tls.engines(settings));
    }
    CqlSession session;
    try {
      session = builder.build();
    } catch (DriverException | IllegalStateException e) {
      throw DriverErrors.ofConnecting(settings, e);
    }
    checkDatacenter(settings, session);
    return session;
  }

  private static void checkDatacenter(ClusterSettings settings, CqlSession session) {
    List<String> known =
        session.getMetadata().getNodes().values().stream()
            .map(Node::getDatacenter)
            .distinct()
            .toList();
    String wanted = settings.text(ClusterSetting.LOCAL_DC);
    if (!wanted.isEmpty() && !known.contains(wanted)) {
      session.closeAsync();
      throw settings.invalid(ClusterSetting.LOCAL_DC, "one of the cluster's: " + known);
    }
  }

  /**
   * Builds the options in code, so that the driver does not read the application's own
   * configuration files.
   */
  private static OptionsMap options(ClusterSettings settings) {
    OptionsMap options = OptionsMap.driverDefaults();
    Duration connect = millis(settings, ClusterSetting.CONNECT_TIMEOUT);
    Duration request = millis(settings, ClusterSetting.REQUEST_TIMEOUT);
    options.put(TypedDriverOption.CONNECTION_CONNECT_TIMEOUT, connect);
    options.put(TypedDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, connect);
    options.put(TypedDriverOption.REQUEST_TIMEOUT, request);
    options.put(TypedDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, request);
    options.put(TypedDriverOption.CONTROL_CONNECTION_TIMEOUT, request);
    options.put(TypedDriverOption.CONTROL_CONNECTION_AGREEMENT_TIMEOUT, request);
    options.put(TypedDriverOption.HEARTBEAT_TIMEOUT, request);
    options.put(
        TypedDriverOption.RECONNECTION_BASE_DELAY,
        millis(settings, ClusterSetting.MIN_RECONNECTION_DELAY));
    options.put(
        TypedDriverOption.RECONNECTION_MAX_DELAY,
        millis(settings, ClusterSetting.MAX_RECONNECTION_DELAY));
    options.put(
        TypedDriverOption.CONNECTION_POOL_LOCAL_SIZE,
        settings.positive(ClusterSetting.CONNECTIONS));
    options.put(
        TypedDriverOption.PROTOCOL_COMPRESSION,
        settings
            .choice(ClusterSetting.COMPRESSION, List.of("NONE", "LZ4"))
            .toLowerCase(Locale.ROOT));
    options.put(
        TypedDriverOption.LOAD_BALANCING_POLICY_CLASS,
        DcInferringLoadBalancingPolicy.class.getName());
    if (!settings.text(ClusterSetting.LOCAL_DC).isEmpty()) {
      options.put(
          TypedDriverOption.LOAD_BALANCING_LOCAL_DATACENTER,
          settings.text(ClusterSetting.LOCAL_DC));
    }
    // Scans size their own pages. This keeps queries of the schema under a guardrail on page sizes.
    options.put(TypedDriverOption.REQUEST_PAGE_SIZE, 100);
    // That guardrail lets unpaged queries pass. If it failed the driver's own read of the schema,
    // the driver would not know the replicas, and could lose the answer to a schema change.
    options.put(TypedDriverOption.METADATA_SCHEMA_REQUEST_PAGE_SIZE, -1);
    // Otherwise the driver waits a second after each schema change in case more follow.
    options.put(TypedDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(1));
    options.put(TypedDriverOption.CONNECTION_WARN_INIT_ERROR, false);
    options.put(TypedDriverOption.REQUEST_LOG_WARNINGS, false);
    options.put(TypedDriverOption.SESSION_LEAK_THRESHOLD, 0);
    options.put(TypedDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true);
    options.put(TypedDriverOption.MONITOR_REPORTING_ENABLED, false);
    options.put(TypedDriverOption.NETTY_DAEMON, true);
    options.put(TypedDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0);
    options.put(TypedDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
    return options;
  }

  private static Duration millis(ClusterSettings settings, ClusterSetting setting) {
    return Duration.ofMillis(settings.positive(setting));
  }

  private static List<InetSocketAddress> contactPoints(ClusterSettings settings) {
    int defaultPort = (int) settings.number(ClusterSetting.PORT, 1, MAX_PORT);
    List<InetSocketAddress> points = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    for (String point : settings.list(ClusterSetting.HOST)) {
      Matcher parts = HOST_AND_PORT.matcher(point);
      boolean hasPort = parts.matches() && parts.group(2) != null;
      int port = hasPort ? Integer.parseInt(parts.group(2)) : defaultPort;
      if (port > MAX_PORT) {
        throw settings.invalid(ClusterSetting.HOST, "hosts with ports up to " + MAX_PORT);
      }
      try {
        for (InetAddress address : InetAddress.getAllByName(hasPort ? parts.group(1) : point)) {
          points.add(new InetSocketAddress(address, port));
        }
      } catch (UnknownHostException e) {
        unknown.add(point);
      }
    }
    if (points.isEmpty()) {
      throw settings.invalid(
          ClusterSetting.HOST, unknown.isEmpty() ? "a host" : "a host whose name is known");
    }
    return points;
  }
}
