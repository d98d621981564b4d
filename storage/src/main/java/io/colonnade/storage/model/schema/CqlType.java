package io.colonnade.storage.model.schema;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * A CQL type. Nested types are always normalized to frozen, so {@code equals} compares types
 * correctly.
 */
public sealed interface CqlType extends Serializable
    permits ScalarType,
        CqlType.ListOf,
        CqlType.SetOf,
        CqlType.MapOf,
        CqlType.VectorOf,
        CqlType.Struct {

  /** The {@link #fixedLength} of a type whose values are stored with a length prefix. */
  int VARIABLE = -1;

  /** The type as a column definition spells it. */
  String cql();

  /**
   * The size of the type's values if SSTables store them without a length, or {@link #VARIABLE}.
   */
  default int fixedLength() {
    return VARIABLE;
  }

  /** Whether each element or field is a cell of its own, with its own timestamp. */
  default boolean isMultiCell() {
    return false;
  }

  /** The types directly inside this one. */
  default List<CqlType> parts() {
    if (this instanceof Struct struct) {
      return struct.fields();
    } else if (this instanceof MapOf map) {
      return List.of(map.key(), map.value());
    }
    return this instanceof ScalarType ? List.of() : List.of(Parts.typeOf(this, 0));
  }

  /** The frozen form of this type, which is stored as one cell. */
  default CqlType freeze() {
    return this;
  }

  /** A list. Unless frozen, its cells have timeuuid paths. */
  record ListOf(CqlType element, boolean frozen) implements CqlType {
    public ListOf {
      element = element.freeze();
    }

    @Override
    public String cql() {
      return frozenIf(frozen, "list<" + element.cql() + ">");
    }

    @Override
    public boolean isMultiCell() {
      return !frozen;
    }

    @Override
    public CqlType freeze() {
      return new ListOf(element, true);
    }
  }

  /** A set. Unless frozen, its elements are the paths of cells with empty values. */
  record SetOf(CqlType element, boolean frozen) implements CqlType {
    public SetOf {
      element = element.freeze();
    }

    @Override
    public String cql() {
      return frozenIf(frozen, "set<" + element.cql() + ">");
    }

    @Override
    public boolean isMultiCell() {
      return !frozen;
    }

    @Override
    public CqlType freeze() {
      return new SetOf(element, true);
    }
  }

  /** A map. Unless frozen, its keys are the paths of its cells. */
  record MapOf(CqlType key, CqlType value, boolean frozen) implements CqlType {
    public MapOf {
      key = key.freeze();
      value = value.freeze();
    }

    @Override
    public String cql() {
      return frozenIf(frozen, "map<" + key.cql() + ", " + value.cql() + ">");
    }

    @Override
    public boolean isMultiCell() {
      return !frozen;
    }

    @Override
    public CqlType freeze() {
      return new MapOf(key, value, true);
    }
  }

  /**
   * A vector. Its elements are stored back to back, each after a vint length unless its length is
   * fixed.
   */
  record VectorOf(CqlType element, int dimension) implements CqlType {
    public VectorOf {
      element = element.freeze();
    }

    @Override
    public String cql() {
      return "vector<" + element.cql() + ", " + dimension + ">";
    }

    @Override
    public int fixedLength() {
      return element.fixedLength() == VARIABLE
          ? VARIABLE
          : Math.multiplyExact(element.fixedLength(), dimension);
    }
  }

  /** A type with fields. A value may end before its last field; the rest are null. */
  sealed interface Struct extends CqlType {
    List<CqlType> fields();

    default String fieldName(int index) {
      return Integer.toString(index);
    }
  }

  /** A tuple. Each field is an int32 length, which is negative for null, and then the bytes. */
  record Tuple(List<CqlType> fields) implements Struct {
    public Tuple {
      fields = fields.stream().map(CqlType::freeze).toList();
    }

    @Override
    public String cql() {
      return fields.stream().map(CqlType::cql).collect(joining(", ", "frozen<tuple<", ">>"));
    }
  }

  /**
   * A user type. Frozen, it is laid out as a tuple. Otherwise each field is a cell whose path is
   * the field's int16 number.
   */
  record UserType(String name, List<String> fieldNames, List<CqlType> fields, boolean frozen)
      implements Struct {
    public UserType {
      fieldNames = List.copyOf(fieldNames);
      fields = fields.stream().map(CqlType::freeze).toList();
    }

    @Override
    public String fieldName(int index) {
      return fieldNames.get(index);
    }

    @Override
    public String cql() {
      return frozenIf(frozen, quotedName());
    }

    /** The name, spelled so that it cannot be taken for a built-in type. */
    public String quotedName() {
      boolean builtIn =
          List.of("varchar", "frozen", "list", "map", "tuple", "vector").contains(name)
              || Arrays.stream(ScalarType.values()).anyMatch(type -> type.cql().equals(name));
      return builtIn ? CqlNames.quote(name) : CqlNames.quoteIfNeeded(name);
    }

    @Override
    public boolean isMultiCell() {
      return !frozen;
    }

    @Override
    public CqlType freeze() {
      return new UserType(name, fieldNames, fields, true);
    }
  }

  /** A Thrift composite. Each field is a uint16 length, the bytes and an end-of-component byte. */
  record Composite(List<CqlType> fields) implements Struct {
    public Composite {
      fields = fields.stream().map(CqlType::freeze).toList();
    }

    @Override
    public String cql() {
      return "'" + MarshalNames.format(this, "").replace("'", "''") + "'";
    }
  }

  private static String frozenIf(boolean frozen, String type) {
    return frozen ? "frozen<" + type + ">" : type;
  }
}
