package io.colonnade.storage.model.ddl;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.MarshalNames;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TypeLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads types as column definitions spell them. */
final class CqlTypeParser {
  /**
   * The most parts that all the types of one text may have, however often they reuse each other.
   */
  private static final int MAX_TOTAL_PARTS = 100 * TypeLimits.MAX_PARTS;

  private final CqlLexer in;

  /** Finds a user type by its keyspace, which may be empty, and its name. */
  private final BiFunction<String, String, @Nullable UserType> userTypes;

  private int parts;
  private int totalParts;

  CqlTypeParser(CqlLexer in, BiFunction<String, String, @Nullable UserType> userTypes) {
    this.in = in;
    this.userTypes = userTypes;
  }

  CqlType parse() {
    int start = in.offset();
    CqlType type = type(0);
    parts = 0;
    measure(type, 0, start);
    return type;
  }

  /** User types can repeat each other, so a short text can stand for an enormous type. */
  private void measure(CqlType type, int depth, int start) {
    if (depth > TypeLimits.MAX_DEPTH) {
      throw tooDeep(start);
    }
    if (++parts > TypeLimits.MAX_PARTS || ++totalParts > MAX_TOTAL_PARTS) {
      throw in.error(
          start,
          "a type may have %d parts, and all types together %d"
              .formatted(TypeLimits.MAX_PARTS, MAX_TOTAL_PARTS));
    }
    for (CqlType part : type.parts()) {
      if (part == ScalarType.COUNTER && !(type instanceof CqlType.MapOf)) {
        throw in.error(start, "a counter cannot be part of another type");
      }
      measure(part, depth + 1, start);
    }
  }

  private CqlType type(int depth) {
    int start = in.offset();
    if (depth > 2 * TypeLimits.MAX_DEPTH) {
      throw tooDeep(start);
    }
    if (in.atString()) {
      String className = in.take();
      try {
        return MarshalNames.parse(className);
      } catch (ColonnadeException e) {
        throw in.error(start, String.valueOf(e.getMessage()));
      }
    }
    for (ScalarType scalar : ScalarType.values()) {
      if (in.accept(scalar.cql())) {
        return scalar;
      }
    }
    if (in.accept("varchar")) {
      return ScalarType.TEXT;
    }
    String name = in.name("a type");
    if (in.accept("<")) {
      CqlType type = withArguments(name, depth + 1, start);
      in.expect(">");
      return type;
    }
    String keyspace = "";
    if (in.accept(".")) {
      keyspace = name;
      name = in.name("a type");
    }
    UserType user = userTypes.apply(keyspace, name);
    if (user == null) {
      throw in.error(start, "unknown type " + name + "; a user type needs its CREATE TYPE");
    }
    return user;
  }

  private CqlType withArguments(String name, int depth, int start) {
    CqlType first = type(depth);
    return switch (name) {
      case "frozen" -> first.freeze();
      case "list" -> new CqlType.ListOf(first, false);
      case "set" -> new CqlType.SetOf(first, false);
      case "map" -> {
        in.expect(",");
        yield new CqlType.MapOf(first, type(depth), false);
      }
      case "vector" -> {
        in.expect(",");
        long dimension = in.integer("a dimension");
        if (!TypeLimits.allowsVector(first, dimension)) {
          throw in.error(
              start,
              "a vector has 1 to " + TypeLimits.MAX_DIMENSION + " elements, of 256 MiB at most");
        }
        yield new CqlType.VectorOf(first, (int) dimension);
      }
      case "tuple" -> {
        List<CqlType> fields = new ArrayList<>(List.of(first));
        while (in.accept(",")) {
          fields.add(type(depth));
        }
        yield new CqlType.Tuple(fields);
      }
      default -> throw in.error(start, "unknown type " + name + "<>");
    };
  }

  ColonnadeException tooDeep(int start) {
    return in.error(start, "types may nest " + TypeLimits.MAX_DEPTH + " levels deep");
  }
}
