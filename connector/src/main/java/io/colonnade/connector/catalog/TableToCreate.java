package io.colonnade.connector.catalog;

import io.colonnade.connector.address.Backends;
import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.ddl.Descriptions;
import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.OptionParser;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.connector.write.ColonnadeWriteBuilder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Spark's view of a table that a write will create or replace. Its schema is settled only when that
 * write is built, since Spark gives the options of {@code saveAsTable} to the write and not to the
 * catalog.
 */
final class TableToCreate implements StagedTable, SupportsWrite, SupportsRead {
  /** What happens to a table that is there when the write is built. */
  enum IfExists {
    FAIL,
    REPLACE,
    WRITE_INTO
  }

  private final TableAddress address;
  private final TableDefinition definition;
  private final IfExists ifExists;
  private boolean written;

  TableToCreate(TableAddress address, TableDefinition definition, IfExists ifExists) {
    this.address = address;
    this.definition = definition;
    this.ifExists = ifExists;
  }

  @Override
  public String name() {
    return address.options().has(Option.TABLE) ? address.options().text(Option.TABLE) : "new table";
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5, and columns() derives from it.
  public StructType schema() {
    return ifExists == IfExists.WRITE_INTO
        ? Descriptions.columns(schemaOnly(address, definition).schema(), Set.of())
        : new StructType(definition.columns().toArray(StructField[]::new));
  }

  /** Spark checks the {@code partitionBy} of an append against this. */
  @Override
  public Transform[] partitioning() {
    return ifExists == IfExists.WRITE_INTO
        ? Descriptions.partitioning(schemaOnly(address, definition).schema())
        : new Transform[0];
  }

  @Override
  public Set<TableCapability> capabilities() {
    return ColonnadeTable.CAPABILITIES;
  }

  /** Spark loads a table in the same way for a read as for a write, so a read fails only here. */
  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    throw address.missing();
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    written = true;
    Options operation = OptionParser.parse(info.options().asCaseSensitiveMap());
    TableAddress target =
        address.with(operation.keep(option -> option.scope() == Option.Scope.DEFINITION));
    boolean keepsDefinition = ifExists == IfExists.REPLACE && definition.isBare(target.options());
    Table existing = keepsDefinition || ifExists == IfExists.WRITE_INTO ? target.load() : null;
    if (existing != null) {
      var builder = new ColonnadeTable(target, existing).newWriteBuilder(info, true);
      return keepsDefinition ? builder.truncate() : builder;
    }
    SessionSettings session = SessionSettings.active();
    Options options = address.layer(operation, session);
    confirmReplacement(options);
    definition.requireClusteringKey(target.options(), "Create it with");
    WriteOptions write = WriteOptions.of(options, session.zone());
    Table table =
        schemaOnly(target, definition.withoutColumns(write::isControlColumn, target.options()));
    return new ColonnadeWriteBuilder(
        new ColonnadeWriteBuilder.Target(table, true, ifExists == IfExists.REPLACE, () -> {}),
        write,
        info);
  }

  /** A write has already created the table with its rows. Without a write, it is created empty. */
  @Override
  public void commitStagedChanges() {
    if (written) {
      return;
    }
    confirmReplacement(address.options());
    if (definition.hasOwnColumns(address.options())) {
      definition.requireListedColumns(schemaOnly(address, definition).schema());
    }
    TableSchema schema = address.define(definition);
    if (ifExists == IfExists.FAIL) {
      Backends.open(address.options(), address.session()).createTable(schema);
      return;
    }
    TableWrite empty =
        address.site().create(schema, true, WriteRequest.append(schema.columns(), false));
    empty.start();
    empty.commit(List.of());
  }

  /** Only a write can have created anything, and Spark has already aborted that write. */
  @Override
  public void abortStagedChanges() {}

  private Table schemaOnly(TableAddress target, TableDefinition defined) {
    TableAddress complete = target.with(defined.properties());
    return complete.show(
        new SchemaOnlyTable(complete, complete.define(defined), ifExists == IfExists.REPLACE));
  }

  private void confirmReplacement(Options options) {
    if (ifExists == IfExists.REPLACE && address.isOnCluster() && address.load() != null) {
      address.confirmOverwrite(options);
    }
  }
}
