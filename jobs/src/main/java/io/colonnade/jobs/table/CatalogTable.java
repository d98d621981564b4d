package io.colonnade.jobs.table;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A table of a catalog, which may not exist yet. Its definition is loaded once, and again only
 * after {@link #addColumns}.
 */
public final class CatalogTable {
  private final Catalog catalog;
  private final TableName name;
  private @Nullable TableDescription description;

  public CatalogTable(Catalog catalog, TableName name) {
    this.catalog = catalog;
    this.name = name;
  }

  public Catalog catalog() {
    return catalog;
  }

  public TableName name() {
    return name;
  }

  public String sqlName() {
    return sqlKeyspace() + "." + Sql.name(name.table());
  }

  private String sqlKeyspace() {
    return catalog.name() + "." + Sql.name(name.keyspace());
  }

  public CatalogTable sibling(String table) {
    return new CatalogTable(catalog, new TableName(name.keyspace(), table));
  }

  public boolean exists() {
    return description != null || catalog.has(name);
  }

  public Dataset<Row> read() {
    return catalog.spark().table(sqlName());
  }

  /** Some columns, which the table must have. */
  public Dataset<Row> read(String... columns) {
    Dataset<Row> rows = read();
    requireColumns(List.of(rows.columns()), List.of(columns));
    return rows.select(Arrays.stream(columns).map(Sql::column).toArray(Column[]::new));
  }

  /** Refuses a name that is not among the columns. */
  public void requireColumns(List<String> wanted) {
    requireColumns(description().columns(), wanted);
  }

  private void requireColumns(List<String> present, List<String> wanted) {
    for (String column : wanted) {
      if (!present.contains(column)) {
        throw new ColonnadeException(
            "Table %s has no column %s; it has %s".formatted(name, column, present));
      }
    }
  }

  public List<String> columns() {
    return description().columns();
  }

  /** The partition key's columns, then the clustering columns. */
  public List<String> primaryKey() {
    return Stream.concat(description().partitionKey().stream(), clustering().stream()).toList();
  }

  public List<String> clustering() {
    return description().clustering();
  }

  public String cqlType(String column) {
    requireColumns(List.of(column));
    return description().cqlType(column);
  }

  /** Whether a column is read as a timestamp or a date. */
  public boolean isTime(String column) {
    return description().isTime(column);
  }

  private TableDescription description() {
    if (description == null) {
      description = TableDescription.of(catalog.spark(), sqlName());
    }
    return description;
  }

  /** Refuses an existing table that lacks one of the columns, or has another key. */
  public void requireShape(List<String> key, String... others) {
    if (exists()) {
      requireColumns(Stream.concat(key.stream(), Arrays.stream(others)).toList());
      if (!Set.copyOf(primaryKey()).equals(Set.copyOf(key))) {
        throw new ColonnadeException(
            "Table %s has the primary key %s; it needs %s to keep these rows apart"
                .formatted(name, primaryKey(), key));
      }
    }
  }

  /** The id that tells this table from others of the same name, or empty if it is unknown. */
  public String id() {
    return property("id");
  }

  /** A table property, or the empty string if it is not set. */
  public String property(String key) {
    return description().property(key);
  }

  /**
   * Whether this is the existing table {@code other}, perhaps under another path or host name. Ids
   * alone cannot tell, since a copied folder and a restored cluster keep theirs.
   */
  public boolean isSame(CatalogTable other) {
    if (catalog.kind() != other.catalog.kind() || !exists() || !id().equals(other.id())) {
      return false;
    }
    return catalog.kind() == Catalog.Kind.CLUSTER
        ? toString().equalsIgnoreCase(other.toString())
            && (catalog.location().equals(other.catalog.location())
                || !Collections.disjoint(catalog.nodes(), other.catalog.nodes()))
        : folder().equalsIgnoreCase(other.folder());
  }

  private String folder() {
    return StoreFolders.realName(
        catalog.spark(), String.join("/", catalog.location(), name.keyspace(), name.table()));
  }

  public String comment() {
    return property("comment");
  }

  private static ColonnadeException failure(AnalysisException cause) {
    return new ColonnadeException(cause.getSimpleMessage(), cause);
  }

  /** Creates the table, and its keyspace if need be, from a CQL column list. */
  public void createIfAbsent(String cql, String comment) {
    if (!exists()) {
      catalog.spark().sql("CREATE NAMESPACE IF NOT EXISTS " + sqlKeyspace());
      catalog
          .spark()
          .sql(
              "CREATE TABLE IF NOT EXISTS %s %s TBLPROPERTIES ('cql' = %s)"
                  .formatted(
                      sqlName(),
                      comment.isEmpty() ? "" : "COMMENT " + Sql.text(comment),
                      Sql.text(cql)));
    }
  }

  public void addColumns(List<StructField> columns) {
    String definitions =
        columns.stream()
            .map(column -> Sql.name(column.name()) + " " + column.dataType().sql())
            .collect(Collectors.joining(", "));
    catalog.spark().sql("ALTER TABLE %s ADD COLUMNS (%s)".formatted(sqlName(), definitions));
    description = null;
  }

  public void append(Dataset<Row> rows) {
    try {
      rows.writeTo(sqlName()).append();
    } catch (NoSuchTableException e) {
      throw failure(e);
    }
  }

  public void delete(String condition) {
    catalog.spark().sql("DELETE FROM " + sqlName() + " WHERE " + condition);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CatalogTable that
        && catalog.equals(that.catalog)
        && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return Objects.hash(catalog, name);
  }

  @Override
  public String toString() {
    return name.toString();
  }
}
