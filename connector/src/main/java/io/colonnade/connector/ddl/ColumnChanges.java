package io.colonnade.connector.ddl;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.catalog.TableChange;

/** What an ALTER TABLE adds and drops. */
public record ColumnChanges(List<Column> added, List<Column> dropped) {
  public static ColumnChanges of(TableSchema schema, TableChange... changes) {
    TableViews.requireAlterable(schema);
    List<Column> added = new ArrayList<>();
    List<Column> dropped = new ArrayList<>();
    for (TableChange change : changes) {
      if (change instanceof TableChange.AddColumn add && add.fieldNames().length == 1) {
        added.add(column(schema, add));
      } else if (change instanceof TableChange.DeleteColumn drop && drop.fieldNames().length == 1) {
        Column column = schema.column(drop.fieldNames()[0]);
        if (column != null && column.isPrimaryKey()) {
          throw refusal(schema, "%s is part of its primary key".formatted(column.name()));
        } else if (column != null) {
          dropped.add(column);
        } else if (!drop.ifExists()) {
          throw refusal(schema, "it stores no column " + drop.fieldNames()[0]);
        }
      } else {
        throw refusal(schema, "only whole columns can be added and dropped");
      }
    }
    return new ColumnChanges(added, dropped);
  }

  private static Column column(TableSchema schema, TableChange.AddColumn add) {
    String name = add.fieldNames()[0];
    if (!add.isNullable() || add.position() != null) {
      throw refusal(schema, "a new column is nullable, and its place cannot be chosen");
    }
    return DeclaredColumns.of(schema.name(), name, add.dataType(), add.comment());
  }

  private static ColonnadeException refusal(TableSchema schema, String reason) {
    return new ColonnadeException("Cannot alter " + schema.qualifiedName() + ": " + reason);
  }
}
