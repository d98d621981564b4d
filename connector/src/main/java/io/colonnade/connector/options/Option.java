package io.colonnade.connector.options;

/** Every option, apart from the {@code spark.cassandra.*} settings of a cluster. */
public enum Option {
  PATH(
      "path",
      Scope.SOURCE,
      "",
      "A table's folder or a glob of them. With `keyspace` and `table`, or on a catalog: a store,"
          + " a Cassandra data directory, or a bucket of Medusa or Scylla Manager"),
  PATHS("paths", Scope.SOURCE, "", "Several folders as a JSON array, as `load(a, b)` sets it"),
  HOST("host", Scope.SOURCE, "", "Short for `spark.cassandra.connection.host`"),
  CLUSTER(
      "cluster",
      Scope.SOURCE,
      "default",
      "Also use the session's settings named `<cluster>/spark.cassandra.*`, which must exist"),
  KEYSPACE("keyspace", Scope.SOURCE, "", "The table's keyspace"),
  TABLE("table", Scope.SOURCE, "", "The table's name"),
  SNAPSHOT(
      "snapshot",
      Scope.SOURCE,
      "",
      "The tag of the snapshot to read in a data directory, or the name of a bucket's backup, which may be `latest`"),
  REPLICAS(
      "replicas",
      Scope.SOURCE,
      "quorum",
      "The replicas that a backup must have of every token range: `quorum`, `one` or `any`"),
  VERSION_AS_OF("versionAsOf", Scope.SOURCE, "", "The commit of a store's table to read"),
  VIEW(
      "view",
      Scope.SOURCE,
      "",
      "`flat`, `nested`, `cells`, `files`, `partitions`, `raw`, `changes`, `diff` or `history`: what SQL reads as `keyspace.table.<view>`"),
  METADATA_COLUMNS(
      "metadataColumns",
      Scope.SOURCE,
      "",
      "In a table of more than 250 columns, the `_writetime_` and `_ttl_` columns that a DataFrame"
          + " will select, with commas between them"),
  SSTABLES(
      "sstables",
      Scope.SOURCE,
      "",
      "`nb` or `me`: write files for `sstableloader` into `path/keyspace/table`, not a store's table"),
  CQL(
      "cql",
      Scope.DEFINITION,
      "",
      "A column list with its PRIMARY KEY, or a whole `CREATE TABLE`. Also the schema of a snapshot"
          + " that has no `schema.cql`"),
  CLUSTERING_KEY(
      "clustering_key",
      Scope.DEFINITION,
      "",
      "With `PARTITIONED BY`: the clustering columns, such as `day, time.desc`. Empty for one"
          + " row a partition"),
  FAMILY("family", Scope.DEFINITION, "", "`standard` or `super`: the table is a column family"),
  KEY_TYPE("key_type", Scope.DEFINITION, "text", "The CQL type of a family's row keys"),
  SUPER_NAME_TYPE(
      "super_name_type", Scope.DEFINITION, "text", "The CQL type of a family's super column names"),
  NAME_TYPE("name_type", Scope.DEFINITION, "text", "The CQL type of a family's column names"),
  VALUE_TYPE("value_type", Scope.DEFINITION, "text", "The CQL type of a family's values"),
  AS_OF(
      "asOf",
      Scope.READ,
      "",
      "The instant at which TTLs are judged: a timestamp or `now`. By default a snapshot's own time,"
          + " otherwise when the query is planned"),
  CHANGES_SINCE(
      "changesSince",
      Scope.READ,
      "",
      "For the views `changes` and `diff`: the earlier state, as a store's version, a snapshot's tag or a backup's name"),
  CHANGES_FROM(
      "changesFrom",
      Scope.READ,
      "",
      "In place of `changesSince`: any other table to compare with, as `catalog.keyspace.table`"),
  AS_STRING(
      "asString",
      Scope.READ,
      "",
      "Columns to read as exact text, with commas between them, for values that Spark's type cannot"
          + " hold"),
  EMPTY_COLLECTIONS(
      "emptyCollections",
      Scope.READ,
      "false",
      "True reads a column that is an absent list, set or map as empty instead of null"),
  DIRECT_JOIN(
      "directJoinSetting",
      Scope.READ,
      "auto",
      "Whether a join on the partition key is a lookup join: `on`, `off`, or `auto` to choose by size"),
  DIRECT_JOIN_RATIO(
      "directJoinSizeRatio",
      Scope.READ,
      "0.25",
      "With `auto`, the most keys to look up, as a share of the table's partitions"),
  ALLOW_FILTERING(
      "allowFiltering",
      Scope.READ,
      "true",
      "False refuses any filter that needs a scan of unsorted data, as Cassandra does"),
  PUSHDOWN("pushdown", Scope.READ, "true", "False turns every pushdown off; answers stay the same"),
  SPLIT_COUNT("splitCount", Scope.READ, "", "The number of splits, whatever their size"),
  SPLIT_SIZE("splitSize", Scope.READ, "256m", "The uncompressed size that a split aims for"),
  WRITETIME(
      "writetime",
      Scope.WRITE,
      "",
      "The cells' timestamp: a number, or the name of a column that holds one. By default now, in"
          + " microseconds",
      "spark.cassandra.output.timestamp"),
  TTL(
      "ttl",
      Scope.WRITE,
      "",
      "Seconds until the cells expire, 0 for never: a number, or the name of a column. By default"
          + " the table's",
      "spark.cassandra.output.ttl"),
  IGNORE_NULLS(
      "ignoreNulls",
      Scope.WRITE,
      "false",
      "A null leaves the cell alone instead of deleting it",
      "spark.cassandra.output.ignoreNulls"),
  IF_NOT_EXISTS(
      "ifNotExists",
      Scope.WRITE,
      "false",
      "On a cluster, write only the rows that do not exist yet",
      "spark.cassandra.output.ifNotExists"),
  CONFIRM_TRUNCATE(
      "confirm.truncate",
      Scope.WRITE,
      "false",
      "Allows overwriting a table on a cluster, and `DELETE` without `WHERE`");

  /** What an option is about. */
  public enum Scope {
    /** Where the data is. */
    SOURCE,
    /** What a table looks like. These are also table properties. */
    DEFINITION,
    READ,
    WRITE;

    /** Whether such options can change from one query to the next on the same table. */
    public boolean isPerOperation() {
      return this == READ || this == WRITE;
    }
  }

  private final String key;
  private final Scope scope;
  private final String defaultValue;
  private final String help;
  private final String alias;

  Option(String key, Scope scope, String defaultValue, String help) {
    this(key, scope, defaultValue, help, "");
  }

  Option(String key, Scope scope, String defaultValue, String help, String alias) {
    this.key = key;
    this.scope = scope;
    this.defaultValue = defaultValue;
    this.help = help;
    this.alias = alias;
  }

  public String key() {
    return key;
  }

  public Scope scope() {
    return scope;
  }

  /** Empty if there is none. */
  public String defaultValue() {
    return defaultValue;
  }

  public String help() {
    return help;
  }

  /** The Spark Cassandra Connector's name for the option, or empty. */
  public String alias() {
    return alias;
  }
}
