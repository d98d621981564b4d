package io.colonnade.storage.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads a type from the names of Cassandra's classes, such as {@code ListType(UTF8Type)}. */
final class MarshalParser {
  private static final String DELIMITERS = "(),: ";

  private final String text;
  private int at;
  private int parts;
  private boolean reversed;

  MarshalParser(String text) {
    this.text = text;
  }

  CqlType parse() {
    CqlType type = type(0);
    if (at < text.length()) {
      throw invalid("text follows the type");
    }
    return type;
  }

  /** Whether the whole type that was parsed is reversed. */
  boolean reversed() {
    return reversed;
  }

  private CqlType type(int depth) {
    // FrozenType and ReversedType count as levels here but not in CQL, so the limits are doubled.
    if (depth > 2 * TypeLimits.MAX_DEPTH + 1 || ++parts > 2 * TypeLimits.MAX_PARTS) {
      throw invalid("the type is nested too deeply or has too many parts");
    }
    String word = word();
    String name =
        word.startsWith(MarshalNames.PACKAGE)
            ? word.substring(MarshalNames.PACKAGE.length())
            : word;
    for (ScalarType scalar : ScalarType.values()) {
      if (scalar.marshalName().equals(name)) {
        return scalar;
      }
    }
    if (!accept('(')) {
      throw unsupported(word);
    }
    CqlType type = withArguments(name, depth + 1);
    expect(')');
    return type;
  }

  private CqlType withArguments(String name, int depth) {
    return switch (name) {
      case "FrozenType" -> type(depth).freeze();
      case "ListType" -> new CqlType.ListOf(type(depth), false);
      case "SetType" -> new CqlType.SetOf(type(depth), false);
      case "MapType" -> map(depth);
      case "VectorType" -> vector(depth);
      case "TupleType" -> new CqlType.Tuple(types(depth));
      case "CompositeType" -> new CqlType.Composite(types(depth));
      case "UserType" -> userType(depth);
      case "ReversedType" -> {
        if (depth > 1) {
          throw unsupported("ReversedType inside another type");
        }
        reversed = true;
        yield type(depth);
      }
      default -> throw unsupported(name);
    };
  }

  private CqlType map(int depth) {
    CqlType key = type(depth);
    expect(',');
    return new CqlType.MapOf(key, type(depth), false);
  }

  private CqlType vector(int depth) {
    CqlType element = type(depth);
    expect(',');
    String dimension = word();
    if (!dimension.matches("[0-9]{1,9}")
        || !TypeLimits.allowsVector(element, Integer.parseInt(dimension))) {
      throw invalid("a vector's dimension is out of range");
    }
    return new CqlType.VectorOf(element, Integer.parseInt(dimension));
  }

  private List<CqlType> types(int depth) {
    List<CqlType> types = new ArrayList<>();
    do {
      types.add(type(depth));
    } while (accept(','));
    return types;
  }

  /**
   * Parses the keyspace, the type's name in hex, and for each field its name in hex, a colon and
   * its type.
   */
  private CqlType userType(int depth) {
    word();
    expect(',');
    String name = hexName();
    List<String> names = new ArrayList<>();
    List<CqlType> types = new ArrayList<>();
    while (accept(',')) {
      names.add(hexName());
      expect(':');
      types.add(type(depth));
    }
    return new CqlType.UserType(name, names, types, false);
  }

  private String hexName() {
    try {
      return new String(HexFormat.of().parseHex(word()), UTF_8);
    } catch (IllegalArgumentException e) {
      throw invalid("a name is not hexadecimal");
    }
  }

  private String word() {
    skipBlanks();
    int start = at;
    while (at < text.length() && DELIMITERS.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return text.substring(start, at);
  }

  private boolean accept(char symbol) {
    skipBlanks();
    boolean found = at < text.length() && text.charAt(at) == symbol;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char symbol) {
    if (!accept(symbol)) {
      throw invalid("expected '" + symbol + "'");
    }
  }

  private void skipBlanks() {
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
  }

  private static ColonnadeException unsupported(String name) {
    return new ColonnadeException("the type %.200s is not supported".formatted(name));
  }

  private ColonnadeException invalid(String what) {
    return new ColonnadeException("%s at character %d of %.200s".formatted(what, at + 1, text));
  }
}
