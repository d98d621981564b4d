package io.colonnade.connector.functions;

import io.colonnade.storage.exec.operator.BucketCursor;
import io.colonnade.storage.exec.operator.TimeBucket;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The function {@code time_bucket(width, time)}. It has no static {@code invoke} method for
 * generated code, because Spark 3.5 would then not push it down. A pushed call keeps only the
 * function's names and arguments, so the time zone is part of its canonical name.
 */
public final class TimeBucketFunction implements ScalarFunction<Object> {
  public static final String NAME = "time_bucket";

  private static final long serialVersionUID = 1L;
  private static final String DATE_NAME = "local_date";

  /** Spark may call one instance from several threads. */
  private static final ThreadLocal<Memo> LAST_USED = new ThreadLocal<>();

  private final ZoneId zone;
  private final boolean date;

  private record Memo(TimeBucketFunction function, UTF8String width, BucketCursor cursor) {}

  /** With {@code date}, it ignores the width and gives the date in the zone. */
  public TimeBucketFunction(ZoneId zone, boolean date) {
    this.zone = zone;
    this.date = date;
  }

  /** The function as a catalog offers it. Binding it takes the session's time zone. */
  public record Unbound() implements UnboundFunction {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public String description() {
      return "time_bucket(width, time) - The start of the bucket that holds a timestamp. The width is a"
          + " unit of date_trunc, such as 'hour', or a span of window, such as '5 minutes'.";
    }

    @Override
    public TimeBucketFunction bind(StructType input) {
      if (input.fields().length != 2) {
        throw new UnsupportedOperationException(
            "it takes a width, such as 'hour', and a timestamp");
      }
      return new TimeBucketFunction(
          DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone()), false);
    }
  }

  /** The buckets of a pushed call; null if it is of another function, or its width varies. */
  public static @Nullable TimeBucket bucketOf(UserDefinedScalarFunc call) {
    String prefix = prefix(call.name());
    Expression[] arguments = call.children();
    if (!call.canonicalName().startsWith(prefix)
        || !(arguments[0] instanceof Literal<?> literal
            && literal.value() instanceof UTF8String width)) {
      return null;
    }
    ZoneId zone = ZoneId.of(call.canonicalName().substring(prefix.length()));
    return new TimeBucketFunction(zone, call.name().equals(DATE_NAME)).bucket(width);
  }

  @Override
  public String name() {
    return date ? DATE_NAME : NAME;
  }

  @Override
  public String canonicalName() {
    return prefix(name()) + zone.getId();
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.StringType, DataTypes.TimestampType};
  }

  @Override
  public DataType resultType() {
    return date ? DataTypes.DateType : DataTypes.TimestampType;
  }

  @Override
  public @Nullable Object produceResult(InternalRow input) {
    if (input.isNullAt(0) || input.isNullAt(1)) {
      return null;
    }
    UTF8String width = input.getUTF8String(0);
    Memo memo = LAST_USED.get();
    if (memo == null || !equals(memo.function) || !width.equals(memo.width)) {
      memo = new Memo(this, width.clone(), new BucketCursor(bucket(width)));
      LAST_USED.set(memo);
    }
    long value = memo.cursor.of(input.getLong(1));
    return date ? (Object) (int) value : (Object) value;
  }

  /** Spark matches a selected call with the same call in GROUP BY by equality. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeBucketFunction that && date == that.date && zone.equals(that.zone);
  }

  @Override
  public int hashCode() {
    return canonicalName().hashCode();
  }

  @Override
  public String toString() {
    return canonicalName();
  }

  private TimeBucket bucket(UTF8String width) {
    return date ? new TimeBucket.LocalDay(zone) : TimeBucket.parse(width.toString(), zone);
  }

  private static String prefix(String name) {
    return "colonnade." + name + "@";
  }
}
