package io.colonnade.connector.catalog;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.ddl.Descriptions;
import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.ddl.TableProperties;
import io.colonnade.connector.ddl.TableViews;
import io.colonnade.connector.lineage.QueryScope;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.ReadOptions;
import io.colonnade.connector.options.Spelling;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.connector.pushdown.Deletions;
import io.colonnade.connector.read.ColonnadeScanBuilder;
import io.colonnade.connector.read.ScannableTable;
import io.colonnade.connector.write.ColonnadeWriteBuilder;
import io.colonnade.connector.write.DeleteCasts;
import io.colonnade.connector.write.RunningCommand;
import io.colonnade.connector.write.delta.DeltaOperation;
import io.colonnade.connector.write.delta.DeltaTarget;
import io.colonnade.connector.write.delta.StoredRow;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.changes.ChangesTable;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A table of any back end as Spark sees it. Each query reads the table's state at that time. */
final class ColonnadeTable
    implements ScannableTable,
        SupportsWrite,
        SupportsDeleteV2,
        SupportsRowLevelOperations,
        SupportsMetadataColumns {

  static final Set<TableCapability> CAPABILITIES =
      Set.copyOf(
          EnumSet.of(
              TableCapability.BATCH_READ,
              TableCapability.MICRO_BATCH_READ,
              TableCapability.BATCH_WRITE,
              TableCapability.STREAMING_WRITE,
              TableCapability.TRUNCATE,
              TableCapability.ACCEPT_ANY_SCHEMA));

  private final TableAddress address;
  private final Table stored;
  private final Table shown;
  private final Set<String> asString;
  private final StructType columns;
  private final String statement = RunningCommand.statementBeingAnalyzed();

  ColonnadeTable(TableAddress address, Table stored) {
    this.address = address;
    this.stored = stored;
    shown = address.show(stored);
    asString = asString(address.options(), false);
    columns = Descriptions.columns(shown.schema(), asString);
  }

  @Override
  public @Nullable UUID liveId() {
    return stored.liveId();
  }

  /** The exact names of the columns that are read as text. */
  Set<String> textColumns() {
    return asString;
  }

  @Override
  public String name() {
    return shown.schema().qualifiedName();
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5, and columns() derives from it.
  public StructType schema() {
    return RunningCommand.isDescribe()
        ? Descriptions.withComments(columns, shown.schema())
        : columns;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    MetadataColumn[] listed =
        Descriptions.metadataColumns(
            shown.schema(), statement + address.options().text(Option.METADATA_COLUMNS));
    return RunningCommand.isDescribe() ? listed : ArrayUtils.add(listed, storedRow());
  }

  @Override
  public Transform[] partitioning() {
    return Descriptions.partitioning(shown.schema());
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>(TableProperties.of(stored.schema()));
    properties.putAll(TableViews.properties(stored.schema()));
    UUID id = stored.id();
    if (id != null) {
      properties.put(TableProperties.ID, id.toString());
    }
    return properties;
  }

  @Override
  public Set<TableCapability> capabilities() {
    Set<TableCapability> capabilities = EnumSet.copyOf(CAPABILITIES);
    if (RunningCommand.isResolvingAssignments()) {
      capabilities.remove(TableCapability.ACCEPT_ANY_SCHEMA);
    }
    return capabilities;
  }

  @Override
  public ColonnadeScanBuilder newScanBuilder(CaseInsensitiveStringMap given) {
    Options operation = OptionParser.parse(given.asCaseSensitiveMap());
    requireSeenAtLoad(operation, Option.Scope.SOURCE);
    requireSeenAtLoad(operation, Option.Scope.DEFINITION);
    if (operation.has(Option.AS_STRING) && !asString(operation, true).equals(asString)) {
      throw tooLate(Option.AS_STRING);
    }
    if (StreamSource.isCaller()) {
      return StreamSource.scanBuilder(address, stored, operation, asString);
    }
    SessionSettings session = SessionSettings.active();
    Options options = address.layer(operation, session);
    QueryScope query = QueryScope.current();
    Table source = reconnect(operation);
    TableSnapshot pinned = query.pin(address.with(settings(operation)).snapshotKey(source), source);
    ReadOptions read = ReadOptions.of(options, asString, session.zone(), query.start());
    if (shown instanceof ChangesTable changes) {
      TableAddress later = address.with(settings(operation));
      return new ColonnadeScanBuilder(
          shown.schema(),
          ComparedStates.pin(changes, later, pinned, options, read.asOf(), query),
          read);
    }
    // A session's setting is for whichever changes it reads, but a read's own would be ignored.
    if (operation.has(Option.CHANGES_SINCE) || operation.has(Option.CHANGES_FROM)) {
      throw new ColonnadeException(
          "Options changesSince and changesFrom are for a table's changes: read %s.changes, or set view to changes"
              .formatted(name()));
    }
    return new ColonnadeScanBuilder(shown.schema(), shown.show(pinned), read);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    WriteBuilder merge = DeltaOperation.insertOnlyMerge(new ChangedRows(), info);
    return merge != null ? merge : newWriteBuilder(info, false);
  }

  ColonnadeWriteBuilder newWriteBuilder(LogicalWriteInfo info, boolean alwaysByName) {
    requirePresent();
    Options operation = OptionParser.parse(info.options().asCaseSensitiveMap());
    requireSeenAtLoad(operation, Option.Scope.SOURCE);
    requireSameDefinition(operation);
    SessionSettings session = SessionSettings.active();
    Options options = address.layer(operation, session);
    return new ColonnadeWriteBuilder(
        new ColonnadeWriteBuilder.Target(
            address.show(reconnect(operation)),
            alwaysByName,
            false,
            () -> address.confirmOverwrite(options)),
        WriteOptions.of(options, session.zone()),
        info);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new DeltaOperation(info.command(), new ChangedRows());
  }

  /**
   * Also true if the rows cannot be deleted one by one either, so that {@link #deleteWhere} can say
   * why not, which Spark would not.
   */
  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return !shown.equals(stored)
        || RunningCommand.isDeleteByFilters()
        || Deletions.deletesAll(predicates)
        || Deletions.areTombstones(shown, predicates);
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    requirePresent();
    if (Deletions.deletesAll(predicates)) {
      address.confirmEmptying(
          "A DELETE with no condition on", address.layer(Options.NONE, SessionSettings.active()));
      shown.truncate();
    } else {
      DeleteCasts.requireExact(name());
      shown.delete(Deletions.of(shown, predicates));
    }
  }

  /** TRUNCATE TABLE can mean nothing else, so it needs no confirmation. */
  @Override
  public boolean truncateTable() {
    requirePresent();
    shown.truncate();
    return true;
  }

  /**
   * Spark uses equality to find a table's cached queries and to refresh them after a write. For a
   * format it would miss the refresh if the write had other options than the read, so two loads
   * through a format are never equal.
   *
   * <p>While a DELETE is being planned, no tables are equal. Spark would otherwise replace the
   * DELETE's target with its cached rows, and then fail.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColonnadeTable that
        && (this == that || (address.catalog() != null && identity().equals(that.identity())))
        && !RunningCommand.isPlanningDelete();
  }

  @Override
  public int hashCode() {
    return shown.location().hashCode();
  }

  @Override
  public String toString() {
    return name();
  }

  private StoredRow storedRow() {
    return new StoredRow(shown.schema(), asString);
  }

  private List<@Nullable Object> identity() {
    Options source = address.options().keep(option -> !option.scope().isPerOperation());
    return Arrays.asList(
        shown.location(),
        shown.schema(),
        columns,
        source.values(),
        address.catalog(),
        address.time());
  }

  /**
   * The stored table, opened again if a read or write brings its own settings for the cluster or
   * the file system.
   */
  private Table reconnect(Options operation) {
    Options settings = settings(operation);
    return settings.over(address.options()).equals(address.options())
        ? stored
        : address.with(settings).require();
  }

  private static Options settings(Options operation) {
    return operation.keep(option -> false);
  }

  /**
   * The columns to read as text. A session or a catalog gives one list for all its tables, so a
   * name has to exist only when a single read gives it.
   */
  private Set<String> asString(Options options, boolean mustExist) {
    List<String> known = shown.schema().columns().stream().map(Column::name).toList();
    Set<String> names = new HashSet<>();
    for (String name : options.list(Option.AS_STRING)) {
      int index = SparkNames.indexOf(known, name);
      if (index >= 0) {
        names.add(known.get(index));
      } else if (mustExist) {
        throw new ColonnadeException(
            "Option asString names %s, which is not a column of %s.%s"
                .formatted(name, name(), Spelling.suggest(name, known)));
      }
    }
    return names;
  }

  /**
   * Refuses options that would have selected another table. Spark loads a catalog's table before it
   * passes on the options of the read or write.
   */
  private void requireSeenAtLoad(Options operation, Option.Scope scope) {
    operation
        .values()
        .forEach(
            (option, value) -> {
              if (option.scope() == scope && !value.equals(address.options().get(option))) {
                throw tooLate(option);
              }
            });
  }

  private ColonnadeException tooLate(Option option) {
    String remedy =
        switch (option) {
          case AS_STRING -> "set spark.colonnade.asString first";
          case VERSION_AS_OF -> "use VERSION AS OF";
          default -> "set it on the catalog";
        };
    return new ColonnadeException(
        "Option %s cannot change %s once Spark has found it in a catalog; %s, or use format(\"colonnade\")"
            .formatted(option.key(), name(), remedy));
  }

  /** Refuses a write whose options define another table than the one that exists. */
  private void requireSameDefinition(Options operation) {
    TableSchema actual = stored.schema();
    TableDefinition.NONE.requireSameKey(actual, operation);
    if (!address.with(operation).show(stored).schema().equals(shown.schema())) {
      throw tooLate(Option.FAMILY);
    }
    if (!operation.has(Option.CQL)) {
      return;
    }
    TableSchema defined = address.with(operation).define(TableDefinition.NONE);
    if (!actual.columns().containsAll(defined.columns())
        || !actual.partitionKey().equals(defined.partitionKey())
        || !actual.clustering().equals(defined.clustering())) {
      throw new ColonnadeException(
          "Option cql differs from the table at %s, which is: %s"
              .formatted(stored.location(), properties().get(Option.CQL.key())));
    }
  }

  private void requirePresent() {
    if (address.isPast()) {
      throw new ColonnadeException("An earlier version of " + name() + " cannot be changed");
    }
  }

  /** This table as the target of an UPDATE, a MERGE or a DELETE that reads. */
  private final class ChangedRows implements DeltaTarget {
    @Override
    public StoredRow storedRow() {
      return ColonnadeTable.this.storedRow();
    }

    @Override
    public boolean hidesElementTimes() {
      return stored.hidesElementTimes();
    }

    @Override
    public ColonnadeScanBuilder newScanBuilder(CaseInsensitiveStringMap given) {
      requireChangeable();
      return ColonnadeTable.this.newScanBuilder(given);
    }

    @Override
    public Opened openToChange(CaseInsensitiveStringMap given) {
      requireChangeable();
      Options operation = OptionParser.parse(given.asCaseSensitiveMap());
      SessionSettings session = SessionSettings.active();
      Options options = address.layer(operation, session);
      Table table = reconnect(operation);
      return new Opened(
          table,
          QueryScope.current().pin(address.with(settings(operation)).snapshotKey(table), table),
          options,
          session.zone(),
          () -> address.confirmEmptying("A DELETE whose condition names no column of", options));
    }

    private void requireChangeable() {
      requirePresent();
      if (!shown.equals(stored)) {
        throw new ColonnadeException(
            ("Cannot change single rows of %s through a view or as a column family. Change the table"
                    + " itself; a family takes INSERT, and DELETE by key and name")
                .formatted(name()));
      }
    }
  }
}
