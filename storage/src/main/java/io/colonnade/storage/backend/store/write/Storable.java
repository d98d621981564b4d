package io.colonnade.storage.backend.store.write;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;

/** Refuses the tables that cannot be written as files. */
public final class Storable {
  private Storable() {}

  public static void check(TableSchema schema) {
    for (Column column : schema.columns()) {
      if (column.type() == ScalarType.COUNTER
          || (column.type() instanceof CqlType.MapOf map && map.value() == ScalarType.COUNTER)) {
        throw new ColonnadeException(
            "Column %s of %s is a counter, which only a cluster can write; store it as a bigint"
                .formatted(column.name(), schema.qualifiedName()));
      }
    }
  }
}
