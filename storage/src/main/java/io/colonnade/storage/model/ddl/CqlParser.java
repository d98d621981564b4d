package io.colonnade.storage.model.ddl;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads table definitions and types from CQL. Errors give the line and column. */
public final class CqlParser {
  private static final int MAX_TABLES = 10_000;

  private final CqlLexer in;
  private final Map<String, UserType> userTypes = new HashMap<>();
  private final CqlTypeParser types;
  private final List<CreateTableStatement> tables = new ArrayList<>();
  private final List<CreateViewStatement> views = new ArrayList<>();
  private String currentKeyspace = "";

  private CqlParser(String cql, Function<String, @Nullable UserType> otherTypes) {
    in = new CqlLexer(cql);
    types =
        new CqlTypeParser(
            in, name -> userTypes.containsKey(name) ? userTypes.get(name) : otherTypes.apply(name));
  }

  /**
   * A table from a column list with its PRIMARY KEY and perhaps a WITH clause, or from a script of
   * CREATE TYPE, CREATE TABLE and ALTER TABLE. A column list may also follow CREATE TYPE
   * statements.
   *
   * <p>The result has the given keyspace and name, or the script's where those are empty. Of
   * several tables in a script, they choose one.
   */
  public static TableSchema parseTable(String cql, String keyspace, String table) {
    return script(cql, name -> null).table(keyspace, table);
  }

  /** Reads a script, which may use user types that {@code otherTypes} gives, unfrozen. */
  public static CqlParser script(String cql, Function<String, @Nullable UserType> otherTypes) {
    CqlParser parser = new CqlParser(cql, otherTypes);
    parser.readScript();
    return parser;
  }

  /** See {@link #parseTable}. A materialized view is chosen only by its name. */
  public TableSchema table(String keyspace, String table) {
    TableSchema schema =
        views.stream()
            .filter(view -> view.name().equals(table) && named(keyspace, table).isEmpty())
            .findFirst()
            .map(view -> view.toSchema(choose(view.keyspace(), view.base()).toSchema()))
            .orElseGet(() -> choose(keyspace, table).toSchema());
    return schema.named(
        keyspace.isEmpty() ? schema.keyspace() : keyspace, table.isEmpty() ? schema.name() : table);
  }

  /** Whether the script has a table or a view of this name; a column list has the empty name. */
  public boolean defines(String name) {
    return !named("", name).isEmpty() || views.stream().anyMatch(view -> view.name().equals(name));
  }

  /** If the script is of one materialized view alone, the name of its base table. */
  public @Nullable String missingBase() {
    return tables.isEmpty() && views.size() == 1 ? views.get(0).base() : null;
  }

  /** The view whose {@link #missingBase} this is. */
  public TableSchema view(TableSchema base) {
    return views.get(0).toSchema(base);
  }

  /** A type that names no user type, such as {@code map<text, int>}. */
  public static CqlType parseType(String cql) {
    return parseType(cql, name -> null);
  }

  /** A type whose user types are looked up by name; they come unfrozen. */
  public static CqlType parseType(String cql, Function<String, @Nullable UserType> userTypes) {
    CqlLexer in = new CqlLexer(cql);
    CqlType type = new CqlTypeParser(in, userTypes).parse();
    if (!in.atEnd()) {
      throw in.expected("the end of the type");
    }
    return type;
  }

  private void readScript() {
    while (!in.atEnd()) {
      if (!in.accept(";")) {
        readStatement();
        if (!in.atEnd()) {
          in.expect(";");
        }
      }
    }
  }

  private void readStatement() {
    int start = in.offset();
    if (in.accept("create", "table") || in.accept("create", "columnfamily")) {
      in.accept("if", "not", "exists");
      Name name = readName();
      define(name.keyspace(), name.name(), start);
    } else if (in.accept("create", "type")) {
      readUserType();
    } else if (in.accept("create", "materialized", "view")) {
      in.accept("if", "not", "exists");
      Name name = readName();
      views.add(CreateViewStatement.read(in, name.keyspace(), name.name()));
    } else if (in.accept("alter", "table")) {
      Name name = readName();
      List<CreateTableStatement> named = named(name.keyspace(), name.name());
      if (named.size() != 1) {
        throw in.error(start, "table " + name.name() + " is not defined once before it is altered");
      }
      named.get(0).readAlteration();
    } else if (in.accept("use")) {
      currentKeyspace = in.name("a keyspace");
    } else if (in.accept("create")) {
      // Keyspaces, indexes, functions and triggers do not change a table's rows.
      in.skipStatement();
    } else if (tables.isEmpty()) {
      define("", "", start);
    } else {
      throw in.expected("CREATE or ALTER TABLE");
    }
  }

  private void define(String keyspace, String name, int start) {
    if (tables.size() == MAX_TABLES) {
      throw in.error(start, "a script may define " + MAX_TABLES + " tables");
    }
    CreateTableStatement table = new CreateTableStatement(in, types, keyspace, name);
    table.readBody();
    tables.add(table);
  }

  private void readUserType() {
    in.accept("if", "not", "exists");
    int start = in.offset();
    String name = readName().name();
    Map<String, CqlType> fields = new LinkedHashMap<>();
    in.expect("(");
    do {
      int fieldStart = in.offset();
      String field = in.name("a field's name");
      if (fields.put(field, types.parse()) != null) {
        throw in.error(fieldStart, "field " + field + " is defined twice");
      }
    } while (in.accept(",") && !in.at(")"));
    in.expect(")");
    UserType type =
        new UserType(name, List.copyOf(fields.keySet()), List.copyOf(fields.values()), false);
    UserType earlier = userTypes.put(name, type);
    if (earlier != null && !earlier.equals(type)) {
      throw in.error(start, "type " + name + " is defined in two ways");
    }
  }

  private Name readName() {
    String first = in.name("a name");
    return in.accept(".") ? new Name(first, in.name("a name")) : new Name(currentKeyspace, first);
  }

  private List<CreateTableStatement> named(String keyspace, String name) {
    return tables.stream().filter(table -> table.isNamed(keyspace, name)).toList();
  }

  private CreateTableStatement choose(String keyspace, String table) {
    List<CreateTableStatement> candidates = tables.size() == 1 ? tables : named(keyspace, table);
    if (candidates.size() != 1) {
      throw new ColonnadeException(
          tables.isEmpty()
              ? "The CQL defines no table; give a column list with its PRIMARY KEY, or a CREATE TABLE"
                  + " (a materialized view needs that of its base table)"
              : "The CQL defines %d tables; give only the one to use".formatted(tables.size()));
    }
    return candidates.get(0);
  }

  private record Name(String keyspace, String name) {}
}
