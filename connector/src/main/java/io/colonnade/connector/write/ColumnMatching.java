package io.colonnade.connector.write;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.options.WriteOptions;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/** Tells from the names alone how a write's columns match, where Spark's command is hidden. */
final class ColumnMatching {
  private ColumnMatching() {}

  /** Refuses only data whose two readings differ, as those of {@code SELECT b, a} do. */
  static boolean byName(TableSchema schema, StructType data, WriteOptions options) {
    List<String> known = DeclaredOrder.columns(schema).stream().map(Column::name).toList();
    List<String> given =
        Arrays.stream(data.fieldNames())
            .filter(name -> !options.steers(name) || SparkNames.indexOf(known, name) >= 0)
            .toList();
    if (given.size() != known.size()) {
      return true;
    }
    for (int position = 0; position < given.size(); position++) {
      int named = SparkNames.indexOf(known, given.get(position));
      if (named >= 0 && named != position) {
        throw new ColonnadeException(
            ("Cannot write to %s: this Spark does not tell whether columns match by name or by"
                    + " position. Select them in the table's order, %s")
                .formatted(schema.qualifiedName(), String.join(", ", known)));
      }
    }
    return false;
  }
}
