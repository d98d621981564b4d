package io.colonnade.connector;

import io.colonnade.connector.address.SessionSettings;
import io.colonnade.connector.address.TableAddress;
import io.colonnade.connector.catalog.SparkTables;
import io.colonnade.connector.ddl.TableProperties;
import io.colonnade.connector.options.OptionParser;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsCatalogOptions;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code format("colonnade")}. Batch reads and writes go through {@link FormatCatalog}. */
public final class ColonnadeSource implements SupportsCatalogOptions, DataSourceRegister {

  @Override
  public String shortName() {
    return TableProperties.PROVIDER;
  }

  @Override
  public String extractCatalog(CaseInsensitiveStringMap options) {
    return FormatCatalog.catalogName();
  }

  @Override
  public Identifier extractIdentifier(CaseInsensitiveStringMap options) {
    return FormatCatalog.identify(OptionParser.parse(options.asCaseSensitiveMap()));
  }

  @Override
  @SuppressWarnings("deprecation") // Nothing else gives a StructType on every Spark version.
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return load(options.asCaseSensitiveMap()).schema();
  }

  /** Only a stream asks for its table through this method. */
  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return load(options);
  }

  private static Table load(Map<String, String> options) {
    return SparkTables.loadOrDefine(
        TableAddress.ofFormat(OptionParser.parse(options), SessionSettings.active()));
  }
}
