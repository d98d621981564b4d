package io.colonnade.connector.functions;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds a catalog's functions by name. */
public final class Functions {
  private Functions() {}

  /** The functions that are meant for users. */
  public static List<String> names() {
    return List.of(TimeBucketFunction.NAME);
  }

  public static @Nullable UnboundFunction load(String name) {
    String plain = name.toLowerCase(Locale.ROOT);
    return plain.equals(TimeBucketFunction.NAME)
        ? new Unbound(plain, TimeBucketFunction.DESCRIPTION, TimeBucketFunction::bind)
        : null;
  }

  private record Unbound(
      String name, String description, Function<StructType, BoundFunction> binding)
      implements UnboundFunction {
    @Override
    public BoundFunction bind(StructType input) {
      return binding.apply(input);
    }
  }
}
