package io.colonnade.storage.backend.cluster.session;

import java.util.List;
import java.util.stream.Stream;

/** The {@code spark.cassandra.*} keys that have an effect. */
public enum ClusterSetting {
  HOST("connection.host", "localhost", "Contact points, as `host` or `host:port`, with commas"),
  PORT("connection.port", "9042", "The port of contact points that name none"),
  LOCAL_DC(
      "connection.localDC",
      "",
      "The data centre to use; by default that of the contact points",
      "connection.local_dc"),
  CONNECT_TIMEOUT(
      "connection.timeoutMS", "5000", "How long connecting may take", "connection.timeout_ms"),
  MIN_RECONNECTION_DELAY(
      "connection.reconnectionDelayMS.min",
      "250",
      "The first wait before reconnecting to a node",
      "connection.reconnection_delay_ms.min"),
  MAX_RECONNECTION_DELAY(
      "connection.reconnectionDelayMS.max",
      "8000",
      "The longest wait before reconnecting to a node",
      "connection.reconnection_delay_ms.max"),
  CONNECTIONS("connection.localConnectionsPerExecutor", "2", "Connections to each node"),
  COMPRESSION("connection.compression", "NONE", "`NONE` or `LZ4`"),
  REQUEST_TIMEOUT("read.timeoutMS", "30000", "How long one request may take", "read.timeout_ms"),
  USERNAME("auth.username", "", "The role to log in as"),
  PASSWORD("auth.password", "", "Its password"),
  TLS("connection.ssl.enabled", "false", "Use TLS"),
  TLS_HOST_CHECK(
      "connection.ssl.hostnameValidation",
      "true",
      "Refuse a node whose certificate does not name it"),
  TLS_PROTOCOL("connection.ssl.protocol", "TLS", "The JDK's name of the protocol"),
  TLS_CIPHERS("connection.ssl.enabledAlgorithms", "", "Cipher suites; by default the JDK's"),
  TLS_REVERSE_LOOKUP(
      "connection.ssl.reverseLookup",
      "false",
      "Check certificates against the name that DNS gives for a node's address"),
  TRUST_STORE("connection.ssl.trustStore.path", "", "Trusted certificates; by default the JDK's"),
  TRUST_STORE_PASSWORD("connection.ssl.trustStore.password", "", "The trust store's password"),
  TRUST_STORE_TYPE("connection.ssl.trustStore.type", "JKS", "The trust store's format"),
  CLIENT_CERTIFICATE("connection.ssl.clientAuth.enabled", "false", "Present a client certificate"),
  KEY_STORE("connection.ssl.keyStore.path", "", "The client's key and certificate"),
  KEY_STORE_PASSWORD("connection.ssl.keyStore.password", "", "The key store's password"),
  KEY_STORE_TYPE("connection.ssl.keyStore.type", "JKS", "The key store's format"),

  RETRIES("query.retry.count", "10", "Retries of one request; -1 for no limit"),
  READ_CONSISTENCY("input.consistency.level", "LOCAL_QUORUM", "The consistency of reads"),
  SPLIT_SIZE("input.split.sizeInMB", "", "The data that one task reads", "input.split.size_in_mb"),
  PAGE_ROWS(
      "input.fetch.sizeInRows",
      "25000",
      "The most rows in a page, which also stays near 1 MiB",
      "input.fetch.size_in_rows"),
  CONCURRENT_READS("concurrent.reads", "64", "The most lookups that one task has in flight"),
  READS_PER_SECOND(
      "input.readsPerSec",
      "",
      "A limit on pages a second, for the whole job",
      "input.reads_per_sec"),
  READ_THROUGHPUT("input.throughputMBPerSec", "", "A limit on reading, for the whole job"),
  ASSUME_DEFAULT_TTL(
      "input.assumeDefaultTtl",
      "false",
      "Copy a row with no values at the table's default TTL, if the server cannot tell its own"),
  TABLE_SIZE("table.size.in.bytes", "", "The table's size, in place of the cluster's estimate"),
  WRITE_CONSISTENCY("output.consistency.level", "LOCAL_QUORUM", "The consistency of writes"),
  BATCH_BYTES("output.batch.size.bytes", "32768", "The size at which a partition's batch is sent"),
  BATCH_ROWS("output.batch.size.rows", "auto", "The most rows in a batch"),
  CONCURRENT_WRITES("output.concurrent.writes", "64", "The most batches one task has in flight"),
  WRITE_THROUGHPUT(
      "output.throughputMBPerSec",
      "",
      "A limit on writing, for the whole job",
      "output.throughput_mb_per_sec"),
  ALLOW_NON_IDEMPOTENT(
      "output.allowNonIdempotent",
      "false",
      "Allow writes that a retried task would double: counters, and lists at a given write time"),
  TRUNCATE_FIRST(
      "output.truncateFirst",
      "false",
      "Overwrite without a staging table: faster, but a failed job loses the old rows"),
  DROP_MASKS(
      "output.dropMasks",
      "false",
      "Let a copy or a replacement hold masked columns without their masks"),
  IGNORE_NULLS("output.ignoreNulls", "false", "A null leaves the cell alone"),
  IF_NOT_EXISTS("output.ifNotExists", "false", "Write only rows that do not exist"),
  TTL("output.ttl", "0", "The TTL of written rows in seconds; 0 for the table's default"),
  TIMESTAMP("output.timestamp", "0", "The write time in microseconds; 0 for now");

  /** What every key starts with. */
  public static final String PREFIX = "spark.cassandra.";

  private final String name;
  private final String defaultValue;
  private final String description;
  private final String oldName;

  ClusterSetting(String name, String defaultValue, String description) {
    this(name, defaultValue, description, name);
  }

  ClusterSetting(String name, String defaultValue, String description, String oldName) {
    this.name = name;
    this.defaultValue = defaultValue;
    this.description = description;
    this.oldName = oldName;
  }

  /** The full name, such as {@code spark.cassandra.connection.host}. */
  public String key() {
    return PREFIX + name;
  }

  /** The default, or an empty string if there is none. */
  public String defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }

  /** The key, then its older spelling if it has one. */
  List<String> spellings() {
    return Stream.of(key(), PREFIX + oldName).distinct().toList();
  }

  /** Whether sessions that differ in this setting cannot be shared. */
  boolean affectsSession() {
    return compareTo(RETRIES) < 0;
  }
}
