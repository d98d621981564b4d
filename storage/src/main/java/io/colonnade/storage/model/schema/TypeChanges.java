package io.colonnade.storage.model.schema;

import io.colonnade.storage.model.schema.CqlType.ListOf;
import io.colonnade.storage.model.schema.CqlType.MapOf;
import io.colonnade.storage.model.schema.CqlType.SetOf;
import io.colonnade.storage.model.schema.CqlType.Struct;
import io.colonnade.storage.model.schema.CqlType.VectorOf;
import java.util.function.BiPredicate;

/** The type changes that leave stored values valid, which Cassandra allows or once allowed. */
public final class TypeChanges {
  private TypeChanges() {}

  /** Whether every value written as {@code stored} is a value of {@code declared}. */
  public static boolean readsAs(CqlType stored, CqlType declared) {
    if (!(declared instanceof ScalarType scalar)) {
      return partsFit(stored, declared, TypeChanges::readsAs);
    }
    return sortsAs(stored, declared)
        || switch (scalar) {
          case BLOB -> !stored.isMultiCell() && stored != ScalarType.COUNTER;
          case VARINT -> stored == ScalarType.INT || stored == ScalarType.BIGINT;
          case UUID -> stored == ScalarType.TIMEUUID;
          case BIGINT, TIMESTAMP ->
              stored == ScalarType.BIGINT
                  || stored == ScalarType.TIMESTAMP
                  || stored == ScalarType.LEGACY_DATE;
          default -> false;
        };
  }

  /**
   * Whether values written as {@code stored} are valid as {@code declared} and keep their order.
   */
  public static boolean sortsAs(CqlType stored, CqlType declared) {
    if (!(declared instanceof ScalarType)) {
      return partsFit(stored, declared, TypeChanges::sortsAs);
    }
    return stored == declared
        || (stored == ScalarType.ASCII && declared == ScalarType.TEXT)
        || (declared == ScalarType.BLOB
            && (stored == ScalarType.ASCII || stored == ScalarType.TEXT));
  }

  private static boolean partsFit(
      CqlType stored, CqlType declared, BiPredicate<CqlType, CqlType> fits) {
    if (stored.isMultiCell() != declared.isMultiCell()) {
      return false;
    } else if (stored instanceof ListOf a && declared instanceof ListOf b) {
      return fits.test(a.element(), b.element());
    } else if (stored instanceof SetOf a && declared instanceof SetOf b) {
      return sortsAs(a.element(), b.element());
    } else if (stored instanceof MapOf a && declared instanceof MapOf b) {
      return sortsAs(a.key(), b.key()) && fits.test(a.value(), b.value());
    } else if (stored instanceof VectorOf a && declared instanceof VectorOf b) {
      return a.dimension() == b.dimension()
          && a.element().fixedLength() == b.element().fixedLength()
          && fits.test(a.element(), b.element());
    }
    return stored instanceof Struct a && declared instanceof Struct b && fieldsFit(a, b, fits);
  }

  /** A user type may have gained fields, and its names may have changed. */
  private static boolean fieldsFit(
      Struct stored, Struct declared, BiPredicate<CqlType, CqlType> fits) {
    int count = stored.fields().size();
    boolean composite = stored instanceof CqlType.Composite;
    if (composite != (declared instanceof CqlType.Composite)
        || (composite ? count != declared.fields().size() : count > declared.fields().size())) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      if (!fits.test(stored.fields().get(i), declared.fields().get(i))) {
        return false;
      }
    }
    return true;
  }
}
