package io.colonnade.storage.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.colonnade.storage.model.schema.CqlType.Composite;
import io.colonnade.storage.model.schema.CqlType.ListOf;
import io.colonnade.storage.model.schema.CqlType.MapOf;
import io.colonnade.storage.model.schema.CqlType.SetOf;
import io.colonnade.storage.model.schema.CqlType.Tuple;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.CqlType.VectorOf;
import java.util.HexFormat;
import java.util.List;

/**
 * Converts types to and from the names of Cassandra's marshal classes, which SSTable headers use.
 */
public final class MarshalNames {
  static final String PACKAGE = "org.apache.cassandra.db.marshal.";

  private MarshalNames() {}

  /** Parses a type name, with or without Java packages. A ReversedType around it is dropped. */
  public static CqlType parse(String name) {
    return new MarshalParser(name).parse();
  }

  /** A column of the named type. Key columns are frozen even where the name does not say so. */
  public static Column parseColumn(String column, String typeName, Column.Kind kind) {
    MarshalParser parser = new MarshalParser(typeName);
    CqlType type = parser.parse();
    return switch (kind) {
      case PARTITION_KEY -> new Column(column, type.freeze(), kind);
      case CLUSTERING -> new Column(column, type.freeze(), kind, parser.reversed());
      case STATIC, REGULAR -> new Column(column, type, kind);
    };
  }

  /** A column's type, reversed if it is descending. User types belong to {@code keyspace}. */
  public static String format(Column column, String keyspace) {
    String type = format(column.type(), keyspace);
    return column.descending() ? call("ReversedType", type) : type;
  }

  public static String format(CqlType type, String keyspace) {
    return format(type, keyspace, false);
  }

  /** Only the outermost frozen type is marked as frozen. */
  private static String format(CqlType type, String keyspace, boolean insideFrozen) {
    if (type instanceof ScalarType scalar) {
      return PACKAGE + scalar.marshalName();
    } else if (type instanceof Composite composite) {
      return call("CompositeType", list(composite.fields(), keyspace, false));
    } else if (type instanceof Tuple tuple) {
      return call("TupleType", list(tuple.fields(), keyspace, true));
    } else if (type instanceof VectorOf vector) {
      return call(
          "VectorType",
          format(vector.element(), keyspace, insideFrozen) + " , " + vector.dimension());
    }
    boolean frozen = !type.isMultiCell();
    String name;
    if (type instanceof ListOf list) {
      name = call("ListType", format(list.element(), keyspace, frozen));
    } else if (type instanceof SetOf set) {
      name = call("SetType", format(set.element(), keyspace, frozen));
    } else if (type instanceof MapOf map) {
      name = call("MapType", list(List.of(map.key(), map.value()), keyspace, frozen));
    } else {
      UserType user = (UserType) type;
      // The syntax cannot escape a keyspace's name, and in a store that may have any characters.
      StringBuilder arguments =
          new StringBuilder(keyspace.replaceAll("\\W", "_") + "," + hex(user.name()));
      for (int i = 0; i < user.fields().size(); i++) {
        arguments.append(',').append(hex(user.fieldName(i))).append(':');
        arguments.append(format(user.fields().get(i), keyspace, frozen));
      }
      name = call("UserType", arguments.toString());
    }
    return frozen && !insideFrozen ? call("FrozenType", name) : name;
  }

  private static String list(List<CqlType> types, String keyspace, boolean insideFrozen) {
    return types.stream().map(type -> format(type, keyspace, insideFrozen)).collect(joining(","));
  }

  private static String call(String className, String arguments) {
    return PACKAGE + className + "(" + arguments + ")";
  }

  private static String hex(String name) {
    return HexFormat.of().formatHex(name.getBytes(UTF_8));
  }
}
