package io.colonnade.jobs.table;

import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.storage.ColonnadeException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.StructField;

/** A table of a catalog, which may not exist yet. */
public record CatalogTable(Catalog catalog, TableName name) {
  private static final Pattern KEY_COMMENT =
      Pattern.compile(", (partition key|clustering (asc|desc))$");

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
    return catalog.spark().catalog().tableExists(sqlName());
  }

  public Dataset<Row> read() {
    return catalog.spark().table(sqlName());
  }

  /** Some columns, which the table must have. */
  public Dataset<Row> read(String... columns) {
    Dataset<Row> rows = read();
    List<String> present = List.of(rows.columns());
    for (String column : columns) {
      if (!present.contains(column)) {
        throw new ColonnadeException(
            "Table %s has no column %s; it has %s".formatted(name, column, present));
      }
    }
    return rows.select(Arrays.stream(columns).map(Sql::column).toArray(Column[]::new));
  }

  /** The partition key's columns, then the clustering columns, as their comments mark them. */
  public List<String> primaryKey() {
    return describe()
        .filter(column -> KEY_COMMENT.matcher(column.getString(2)).find())
        .map(column -> column.getString(0))
        .toList();
  }

  /** A column's CQL type, with which its comment starts. */
  public String cqlType(String column) {
    read(column);
    return describe()
        .filter(row -> row.getString(0).equals(column))
        .findFirst()
        .orElseThrow()
        .getString(2)
        .replaceFirst(", [a-z ]+$", "");
  }

  /** Each column's name, Spark type and comment. */
  private Stream<Row> describe() {
    return catalog.spark().sql("DESCRIBE TABLE " + sqlName()).collectAsList().stream()
        .limit(read().columns().length);
  }

  /** Refuses an existing table that lacks one of the columns, or has another key. */
  public void requireShape(List<String> key, String... others) {
    if (exists()) {
      read(Stream.concat(key.stream(), Arrays.stream(others)).toArray(String[]::new));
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
    return catalog.spark().sql("SHOW TBLPROPERTIES " + sqlName()).collectAsList().stream()
        .filter(property -> property.getString(0).equals(key))
        .map(property -> property.getString(1))
        .findFirst()
        .orElse("");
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
    try {
      return Objects.requireNonNullElse(
          catalog.spark().catalog().getTable(sqlName()).description(), "");
    } catch (AnalysisException e) {
      throw failure(e);
    }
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
  public String toString() {
    return name.toString();
  }
}
