package io.colonnade.connector.write.delta;

import io.colonnade.connector.convert.SparkTypes;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.vector.Shape;
import io.colonnade.storage.table.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The metadata column that carries a row from a statement's scan to its writer, as it was before
 * the assignments. It is a struct of the primary key, the token, each other column's value, write
 * time and TTL, and the size of a key that {@link ListedKeys} supplied. What the statement does not
 * need is not read, and is null.
 *
 * @param asString the columns that are read as text
 */
public record StoredRow(TableSchema schema, Set<String> asString)
    implements MetadataColumn, Serializable {
  static final String NAME = "__colonnade_stored_row";

  /** Where a column's write time and TTL are, counted from its value. */
  static final int WRITE_TIME = 1;

  static final int TTL = 2;
  private static final int FIELDS_A_COLUMN = 3;

  public StoredRow {
    asString = Set.copyOf(asString);
  }

  /** The name of a field of the struct. */
  static String fieldName(int ordinal) {
    return "f" + ordinal;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public StructType dataType() {
    List<StructField> struct = new ArrayList<>();
    for (Field field : fields()) {
      struct.add(
          DataTypes.createStructField(fieldName(struct.size()), SparkTypes.toSpark(field), true));
    }
    struct.add(DataTypes.createStructField(fieldName(struct.size()), DataTypes.IntegerType, true));
    return DataTypes.createStructType(struct);
  }

  /** What each field of the struct but the last is read from. */
  List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    schema.primaryKey().forEach(column -> fields.add(value(column)));
    fields.add(new Field.Token());
    for (Column column : others()) {
      fields.addAll(List.of(value(column), new Field.WriteTime(column), new Field.Ttl(column)));
    }
    return fields;
  }

  /** The columns outside the primary key, in the order of their cells. */
  List<Column> others() {
    return schema.columns().stream()
        .filter(column -> !column.isPrimaryKey())
        .sorted(Column.CELL_ORDER)
        .toList();
  }

  /** Where the value of one of the {@link #others} is. After the last comes the listed size. */
  static int ordinal(int keySize, int other) {
    return keySize + 1 + FIELDS_A_COLUMN * other;
  }

  Field.Value value(Column column) {
    return new Field.Value(column, asString.contains(column.name()) ? Shape.TEXT : Shape.WHOLE);
  }
}
