package io.colonnade.storage.model.ddl;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.ScriptIndex.Statement;
import io.colonnade.storage.model.ddl.ScriptIndex.Verb;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads table definitions and types from CQL. Only the table that is asked for is parsed, with the
 * types that it uses, so a script may hold a whole cluster's schema. Errors give the line and
 * column. Thread-safe.
 */
public final class CqlParser {
  private final String cql;
  private final Function<String, @Nullable UserType> otherTypes;
  private final ScriptIndex script;
  private final List<Statement> tables;
  private final List<Statement> views;

  /** Whether the definition is for a new table, which must do all that the CQL asks of it. */
  private final boolean forNewTable;

  private CqlParser(
      String cql, Function<String, @Nullable UserType> otherTypes, boolean forNewTable) {
    this.cql = cql;
    this.otherTypes = otherTypes;
    this.forNewTable = forNewTable;
    script = new ScriptIndex(cql);
    tables = script.tables();
    views = script.views();
  }

  /**
   * A new table's definition, from a column list with its PRIMARY KEY and perhaps a WITH clause, or
   * from a script of CREATE TYPE, CREATE TABLE and ALTER TABLE. A column list may also follow
   * CREATE TYPE statements. Constraints and TTL columns are refused, since no schema keeps them.
   *
   * <p>The result has the given keyspace and name, or the script's where those are empty. If the
   * script has several tables, the keyspace and name choose one.
   */
  public static TableSchema parseTable(String cql, String keyspace, String table) {
    return new CqlParser(cql, name -> null, true).table(keyspace, table);
  }

  /**
   * A script that describes existing tables.
   *
   * @param otherTypes finds, unfrozen, the user types that the script does not define
   */
  public static CqlParser script(String cql, Function<String, @Nullable UserType> otherTypes) {
    return new CqlParser(cql, otherTypes, false);
  }

  /** See {@link #parseTable}. A materialized view is chosen only by its name. */
  public TableSchema table(String keyspace, String table) {
    List<Statement> namedViews = named(views, keyspace, table);
    TableSchema schema;
    if (namedViews.size() == 1 && named(tables, keyspace, table).isEmpty()) {
      CreateViewStatement view = readView(namedViews.get(0));
      schema = view.toSchema(readTable(choose(view.keyspace(), view.base())));
    } else {
      schema = readTable(choose(keyspace, table));
    }
    return schema.named(
        keyspace.isEmpty() ? schema.keyspace() : keyspace, table.isEmpty() ? schema.name() : table);
  }

  /** Whether the script has a table or a view of this name; a column list has the empty name. */
  public boolean defines(String name) {
    return defines("", name);
  }

  /** Whether the script has a table or a view of this name in this keyspace, or in none. */
  public boolean defines(String keyspace, String name) {
    return !exactlyNamed(tables, keyspace, name).isEmpty()
        || !exactlyNamed(views, keyspace, name).isEmpty();
  }

  /** If the script holds one materialized view and no table, the name of the view's base table. */
  public @Nullable String missingBase() {
    return tables.isEmpty() && views.size() == 1 ? readView(views.get(0)).base() : null;
  }

  /** The script's only view, given the table that {@link #missingBase} names. */
  public TableSchema view(TableSchema base) {
    return readView(views.get(0)).toSchema(base);
  }

  /** A type that names no user type, such as {@code map<text, int>}. */
  public static CqlType parseType(String cql) {
    return parseType(cql, name -> null);
  }

  /** A type whose user types are looked up by name; they come unfrozen. */
  public static CqlType parseType(String cql, Function<String, @Nullable UserType> userTypes) {
    CqlLexer in = new CqlLexer(cql);
    CqlType type = new CqlTypeParser(in, (keyspace, name) -> userTypes.apply(name)).parse();
    if (!in.atEnd()) {
      throw in.expected("the end of the type");
    }
    return type;
  }

  private TableSchema readTable(Statement create) {
    CqlLexer in = new CqlLexer(cql);
    CqlTypeParser types = new ScriptTypes(script, in, create.keyspace(), otherTypes).parser();
    CreateTableStatement table =
        new CreateTableStatement(in, types, create.keyspace(), create.name(), forNewTable);
    in.moveTo(create.body());
    table.readBody();
    in.expectEndOfStatement();
    List<Statement> namesakes = exactlyNamed(tables, "", create.name());
    for (Statement alter : script.ofTable(create.name())) {
      if (alter.verb() != Verb.ALTER || !alter.isIn(create.keyspace())) {
        continue;
      }
      if (alter.start() < create.start() || (alter.keyspace().isEmpty() && namesakes.size() > 1)) {
        throw in.error(
            alter.start(), "table " + create.name() + " is not defined once before it is altered");
      }
      in.moveTo(alter.body());
      table.readAlteration();
      in.expectEndOfStatement();
    }
    return table.toSchema();
  }

  private CreateViewStatement readView(Statement create) {
    CqlLexer in = new CqlLexer(cql);
    in.moveTo(create.body());
    return CreateViewStatement.read(in, create.keyspace(), create.name());
  }

  private Statement choose(String keyspace, String table) {
    List<Statement> candidates = tables.size() == 1 ? tables : named(tables, keyspace, table);
    if (candidates.size() == 1) {
      return candidates.get(0);
    } else if (tables.isEmpty()) {
      // A view that cannot be parsed is the more useful thing to report.
      views.forEach(this::readView);
      throw new ColonnadeException(
          "The CQL defines no table; give a column list with its PRIMARY KEY, or a CREATE TABLE"
              + " (a materialized view needs that of its base table)");
    }
    String named = keyspace.isEmpty() ? table : keyspace + "." + table;
    throw new ColonnadeException(
        "The CQL defines %d tables%s; give only the one to use"
            .formatted(
                tables.size(),
                table.isEmpty()
                    ? ""
                    : ", %d of them named %s".formatted(candidates.size(), named)));
  }

  /**
   * A folder may have been renamed or moved, so a keyspace in which the script has no table is
   * ignored.
   */
  private List<Statement> named(List<Statement> all, String keyspace, String name) {
    boolean hasKeyspace = tables.stream().anyMatch(table -> table.keyspace().equals(keyspace));
    List<Statement> exact = exactlyNamed(all, keyspace, name);
    return hasKeyspace || !exact.isEmpty() ? exact : exactlyNamed(all, "", name);
  }

  private static List<Statement> exactlyNamed(List<Statement> all, String keyspace, String name) {
    return all.stream().filter(each -> each.name().equals(name) && each.isIn(keyspace)).toList();
  }
}
