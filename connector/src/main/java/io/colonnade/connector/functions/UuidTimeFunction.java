package io.colonnade.connector.functions;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.ScalarBytes;
import io.colonnade.storage.model.schema.TimeUuids;
import io.colonnade.storage.model.schema.UuidText;
import io.colonnade.storage.table.Field;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The function {@code timeuuid_timestamp(id)}. It has no static {@code invoke} method for generated
 * code, because Spark 3.5 would then not push it down.
 */
public record UuidTimeFunction() implements UnboundFunction, ScalarFunction<Object> {
  public static final String NAME = Field.UuidTime.FUNCTION;
  public static final String CANONICAL_NAME = "colonnade." + NAME;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String canonicalName() {
    return CANONICAL_NAME;
  }

  @Override
  public String description() {
    return NAME + "(id) - The instant in a timeuuid, or null for a UUID that holds no such time.";
  }

  @Override
  public UuidTimeFunction bind(StructType input) {
    if (input.fields().length != 1) {
      throw new UnsupportedOperationException("it takes one timeuuid");
    }
    return this;
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.StringType};
  }

  @Override
  public DataType resultType() {
    return DataTypes.TimestampType;
  }

  @Override
  public @Nullable Object produceResult(InternalRow input) {
    if (input.isNullAt(0)) {
      return null;
    }
    UTF8String text = input.getUTF8String(0);
    byte[] uuid = new byte[UuidText.BYTES];
    if (!UuidText.parse(text.getBytes(), 0, text.numBytes(), uuid, 0)) {
      throw new ColonnadeException("%s takes a timeuuid, not '%s'".formatted(NAME, text));
    }
    return ScalarBytes.isTimeBased(uuid, 0) ? TimeUuids.micros(uuid) : null;
  }
}
