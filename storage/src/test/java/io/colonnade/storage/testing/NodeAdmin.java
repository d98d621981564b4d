package io.colonnade.storage.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.JMX;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** What nodetool does, over JMX and without a JVM for each call. */
public final class NodeAdmin {
  private NodeAdmin() {}

  /** The part of Cassandra's StorageServiceMBean that tests use. */
  public interface Storage {
    boolean isNativeTransportRunning();

    List<String> getLiveNodes();

    Map<String, String> getTokenToEndpointMap();

    List<String> getTokens();

    String getSchemaVersion();

    List<InetAddress> getNaturalEndpoints(String keyspace, String table, String key);

    void forceKeyspaceFlush(String keyspace, String... tables);

    void forceKeyspaceCompaction(boolean splitOutput, String keyspace, String... tables);

    void disableAutoCompaction(String keyspace, String... tables);

    void takeSnapshot(String tag, Map<String, String> options, String... entities);

    void refreshSizeEstimates();
  }

  /** The part of Cassandra's GuardrailsMBean that tests use. Guardrails spare superusers. */
  public interface Guardrails {
    void setUserTimestampsEnabled(boolean enabled);

    void setDropTruncateTableEnabled(boolean enabled);

    void setReadConsistencyLevelsDisallowedCSV(String levels);

    void setWriteConsistencyLevelsDisallowedCSV(String levels);

    void setPageSizeThreshold(int warn, int fail);
  }

  /** The part of Cassandra's ColumnFamilyStoreMBean that tests use. */
  public interface TableStore {
    List<String> importNewSSTables(
        Set<String> folders,
        boolean resetLevel,
        boolean clearRepaired,
        boolean verify,
        boolean verifyTokens,
        boolean invalidateCaches,
        boolean extendedVerify,
        boolean copyData);
  }

  @SuppressWarnings("BanJNDI") // The node is the test's own, on loopback.
  static JMXConnector connect(int port) throws IOException {
    return JMXConnectorFactory.connect(
        new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi"));
  }

  static <T> T proxy(JMXConnector connector, String name, Class<T> type) throws IOException {
    try {
      return JMX.newMBeanProxy(
          connector.getMBeanServerConnection(),
          new ObjectName("org.apache.cassandra.db:" + name),
          type);
    } catch (MalformedObjectNameException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
