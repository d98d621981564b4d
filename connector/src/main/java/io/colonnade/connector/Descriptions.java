package io.colonnade.connector;

import io.colonnade.connector.convert.Names;
import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.storage.schema.Column;
import io.colonnade.storage.schema.DeclaredOrder;
import io.colonnade.storage.schema.TableSchema;
import io.colonnade.storage.table.Field;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A table's columns and key as Spark, and so DESCRIBE, shows them. */
final class Descriptions {
  private Descriptions() {}

  /** Each column's comment has its CQL type and its part in the key. */
  static StructType columns(TableSchema schema, Set<String> asString) {
    StructType types = SparkTypes.toSpark(SparkTypes.dataFields(schema, asString));
    return new StructType(
        DeclaredOrder.columns(schema).stream()
            .map(any -> types.apply(any.name()).withComment(any.type().cql() + role(any)))
            .toArray(StructField[]::new));
  }

  static Transform[] partitioning(TableSchema schema) {
    return schema.partitionKey().stream()
        .map(column -> Expressions.identity(Names.quoted(column.name())))
        .toArray(Transform[]::new);
  }

  static MetadataColumn[] metadataColumns(TableSchema schema) {
    return SparkTypes.metadataFields(schema).stream()
        .map(field -> new Metadata(field.name(), SparkTypes.toSpark(field.type()), comment(field)))
        .toArray(MetadataColumn[]::new);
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
