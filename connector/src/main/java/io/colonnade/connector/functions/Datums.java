package io.colonnade.connector.functions;

import io.colonnade.storage.exec.predicate.Datum;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark's internal scalar values in the terms of the query engine. */
public final class Datums {
  private Datums() {}

  public static Datum of(Object value) {
    if (value instanceof UTF8String text) {
      return new Datum.Bytes(text.getBytes());
    } else if (value instanceof byte[] bytes) {
      return new Datum.Bytes(bytes);
    } else if (value instanceof Decimal decimal) {
      return new Datum.Decimal(decimal.toJavaBigDecimal());
    } else if (value instanceof Boolean flag) {
      return new Datum.Rank(flag ? 1 : 0);
    }
    Number number = (Number) value;
    return number instanceof Float || number instanceof Double
        ? Datum.of(number.doubleValue())
        : new Datum.Rank(number.longValue());
  }
}
