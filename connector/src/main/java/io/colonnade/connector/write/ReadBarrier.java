package io.colonnade.connector.write;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.Table;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.types.StructType;

/**
 * Makes an append finish reading its own table before it writes, by asking Spark for a shuffle. A
 * cluster's scan would otherwise return the new rows, and a retried task would read rows that it
 * had already changed.
 */
final class ReadBarrier {
  private ReadBarrier() {}

  /** The distribution to ask Spark for. It is unspecified unless the query reads the target. */
  static Distribution before(Table target, StructType data) {
    if (!QueryInputs.mayInclude(target)) {
      return Distributions.unspecified();
    }
    List<String> all = Arrays.asList(data.fieldNames());
    List<String> unambiguous =
        all.stream()
            .filter(name -> all.stream().filter(name::equalsIgnoreCase).count() == 1)
            .toList();
    // Any columns force a shuffle, but the partition key also gives the largest batches.
    List<String> key = target.schema().partitionKey().stream().map(Column::name).toList();
    List<String> columns = unambiguous.containsAll(key) ? key : unambiguous;
    return columns.isEmpty()
        ? Distributions.unspecified()
        : Distributions.clustered(
            columns.stream().map(SparkNames::reference).toArray(Expression[]::new));
  }
}
