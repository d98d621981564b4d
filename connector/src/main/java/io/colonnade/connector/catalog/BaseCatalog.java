package io.colonnade.connector.catalog;

import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.catalog.TableToCreate.IfExists;
import io.colonnade.connector.ddl.TableDefinition;
import io.colonnade.connector.functions.TimeBucketFunction;
import io.colonnade.connector.functions.UuidTimeFunction;
import io.colonnade.connector.write.RunningCommand;
import io.colonnade.storage.ColonnadeException;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What the two catalogs share: the functions, and creating tables. It overrides the deprecated
 * methods that take a {@link StructType}, because every version of Spark ends up calling those.
 */
@SuppressWarnings("deprecation")
public abstract class BaseCatalog implements StagingTableCatalog, FunctionCatalog {
  private String name = "";

  /** Where a new table of this name would go. */
  public abstract TableAddress addressToCreate(
      Identifier identifier, Map<String, String> properties) throws NoSuchNamespaceException;

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Table createTable(
      Identifier identifier, StructType columns, Transform[] key, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    TableAddress address = addressToCreate(identifier, properties);
    if (!RunningCommand.isSqlCreate()) {
      // A stream's toTable creates its table here, with the stream's columns but no options.
      TableDefinition.of(columns, key, properties)
          .requireClusteringKey(address.options(), "Before a stream starts, create its table with");
    }
    stageCreate(identifier, columns, key, properties).commitStagedChanges();
    return SparkTables.of(address, address.require());
  }

  @Override
  public StagedTable stageCreate(
      Identifier identifier, StructType columns, Transform[] key, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    TableAddress address = addressToCreate(identifier, properties);
    if (tableExists(identifier)) {
      throw new TableAlreadyExistsException(identifier);
    }
    return new TableToCreate(address, TableDefinition.of(columns, key, properties), IfExists.FAIL);
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier, StructType columns, Transform[] key, Map<String, String> properties)
      throws NoSuchNamespaceException, NoSuchTableException {
    if (!tableExists(identifier)) {
      throw new NoSuchTableException(identifier);
    }
    return stageCreateOrReplace(identifier, columns, key, properties);
  }

  @Override
  public StagedTable stageCreateOrReplace(
      Identifier identifier, StructType columns, Transform[] key, Map<String, String> properties)
      throws NoSuchNamespaceException {
    return new TableToCreate(
        addressToCreate(identifier, properties),
        TableDefinition.of(columns, key, properties),
        IfExists.REPLACE);
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw new ColonnadeException("A table cannot be renamed; copy it and drop the original");
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    return new Identifier[] {
      Identifier.of(namespace, TimeBucketFunction.NAME),
      Identifier.of(namespace, UuidTimeFunction.NAME)
    };
  }

  /** A function can be named with any namespace, or with none. */
  @Override
  public UnboundFunction loadFunction(Identifier identifier) throws NoSuchFunctionException {
    return switch (identifier.name().toLowerCase(Locale.ROOT)) {
      case TimeBucketFunction.NAME -> new TimeBucketFunction.Unbound();
      case UuidTimeFunction.NAME -> new UuidTimeFunction();
      default -> throw new NoSuchFunctionException(identifier);
    };
  }
}
