package io.colonnade.connector.ddl;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A table's columns and key as Spark, and so DESCRIBE, shows them. */
public final class Descriptions {
  /** Spark's analysis takes time in proportion to columns times metadata columns. */
  private static final int MAX_COLUMNS_WITH_ALL_METADATA = 250;

  private Descriptions() {}

  /**
   * The columns in their declared order. They carry no comments, since Spark's cogroup requires
   * equal comments on both sides.
   */
  public static StructType columns(TableSchema schema, Set<String> asString) {
    StructType stored = SparkTypes.toSpark(SparkTypes.dataFields(schema, asString));
    return declared(schema, column -> stored.apply(column.name()));
  }

  /** For DESCRIBE, each column's comment has its CQL type and its part in the key. */
  public static StructType withComments(StructType columns, TableSchema schema) {
    return declared(
        schema,
        column -> columns.apply(column.name()).withComment(column.type().cql() + role(column)));
  }

  /**
   * The metadata columns. A wide table offers only the write times and TTLs that {@code request},
   * the SQL text and the option {@code metadataColumns}, mentions.
   */
  public static MetadataColumn[] metadataColumns(TableSchema schema, String request) {
    boolean all = schema.columns().size() <= MAX_COLUMNS_WITH_ALL_METADATA;
    String text = request.replace("``", "`").toLowerCase(Locale.ROOT);
    return SparkTypes.metadataFields(schema).stream()
        .filter(
            field ->
                all
                    || field instanceof Field.Token
                    || text.contains(field.name().toLowerCase(Locale.ROOT)))
        .map(field -> new Metadata(field.name(), SparkTypes.toSpark(field.type()), comment(field)))
        .toArray(MetadataColumn[]::new);
  }

  public static Transform[] partitioning(TableSchema schema) {
    return schema.partitionKey().stream()
        .map(column -> Expressions.identity(SparkNames.quoted(column.name())))
        .toArray(Transform[]::new);
  }

  private static StructType declared(TableSchema schema, Function<Column, StructField> shown) {
    return new StructType(
        DeclaredOrder.columns(schema).stream().map(shown).toArray(StructField[]::new));
  }

  private static String role(Column column) {
    return switch (column.kind()) {
      case PARTITION_KEY -> ", partition key";
      case CLUSTERING -> column.descending() ? ", clustering desc" : ", clustering asc";
      case STATIC -> ", static";
      case REGULAR -> "";
    };
  }

  private static String comment(Field field) {
    if (field instanceof Field.Token) {
      return "the partition's token";
    }
    return field instanceof Field.Ttl ? "seconds until the cell expires" : "the cell's timestamp";
  }

  private record Metadata(String name, DataType dataType, String comment)
      implements MetadataColumn {}
}
