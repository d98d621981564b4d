package io.colonnade.storage.model.ddl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where a script defines and alters each table, view and type. Only the start of a statement is
 * read here, so a statement that a read does not need cannot refuse the script.
 */
final class ScriptIndex {
  private static final int MAX_STATEMENTS = 100_000;

  /** How the statements start that cannot change the definition of a table or a type. */
  private static final List<String[]> IRRELEVANT =
      Stream.of(
              "add identity",
              "alter keyspace",
              "alter materialized",
              "alter role",
              "alter schema",
              "alter service",
              "alter service_level",
              "alter user",
              "apply batch",
              "attach",
              "begin",
              "comment on",
              "consistency",
              "copy",
              "delete",
              "desc",
              "describe",
              "detach",
              "drop",
              "grant",
              "insert",
              "list",
              "revoke",
              "security label",
              "select",
              "truncate",
              "update")
          .map(words -> words.split(" "))
          .toList();

  enum Verb {
    CREATE,
    ALTER,
    DROP
  }

  /**
   * One statement. Its keyspace is empty if the script names none, as is a column list's name.
   *
   * @param start the offset of its first word
   * @param body the offset of what follows the name
   */
  record Statement(Verb verb, String keyspace, String name, int start, int body) {
    /** An empty keyspace on either side matches any other. */
    boolean isIn(String otherKeyspace) {
      return keyspace.isEmpty() || otherKeyspace.isEmpty() || keyspace.equals(otherKeyspace);
    }
  }

  private final CqlLexer in;
  private final Map<String, List<Statement>> tables = new HashMap<>();
  private final Map<String, List<Statement>> views = new HashMap<>();
  private final Map<String, List<Statement>> types = new HashMap<>();
  private String currentKeyspace = "";
  private int statements;

  ScriptIndex(String cql) {
    in = new CqlLexer(cql);
    while (!in.atEnd()) {
      if (!in.accept(";")) {
        readStatement();
      }
    }
  }

  /** The CREATE statements of all tables that the script does not drop again. */
  List<Statement> tables() {
    return created(tables);
  }

  List<Statement> views() {
    return created(views);
  }

  /** The CREATE and ALTER statements of the tables of this name, in the script's order. */
  List<Statement> ofTable(String name) {
    return tables.getOrDefault(name, List.of());
  }

  /** All statements about the types of this name, in the script's order. */
  List<Statement> ofType(String name) {
    return types.getOrDefault(name, List.of());
  }

  private static List<Statement> created(Map<String, List<Statement>> byName) {
    return byName.values().stream()
        .flatMap(List::stream)
        .filter(statement -> statement.verb() == Verb.CREATE)
        .toList();
  }

  private void readStatement() {
    int start = in.offset();
    if (acceptTable("create")) {
      add(tables, read(Verb.CREATE, start));
    } else if (tables.containsKey("") && (acceptTable("alter") || acceptTable("drop"))) {
      throw in.error(start, "a column list has no name to alter or drop it by; use CREATE TABLE");
    } else if (acceptTable("alter")) {
      add(tables, read(Verb.ALTER, start));
    } else if (acceptTable("drop")) {
      remove(tables, read(Verb.DROP, start));
    } else if (in.accept("create", "materialized", "view")) {
      add(views, read(Verb.CREATE, start));
    } else if (in.accept("drop", "materialized", "view")) {
      remove(views, read(Verb.DROP, start));
    } else if (in.accept("create", "type")) {
      add(types, read(Verb.CREATE, start));
    } else if (in.accept("alter", "type")) {
      add(types, read(Verb.ALTER, start));
    } else if (in.accept("drop", "type")) {
      add(types, read(Verb.DROP, start));
    } else if (in.accept("use")) {
      currentKeyspace = in.name("a keyspace");
      in.expectEndOfStatement();
    } else if (in.accept("create")) {
      skipBody();
    } else {
      readOther(start);
    }
  }

  /** A column may be named like a statement, as in {@code list text PRIMARY KEY}. */
  private void readOther(int start) {
    boolean irrelevant = IRRELEVANT.stream().anyMatch(in::accept);
    boolean hasKey = skipBody();
    if (irrelevant && !hasKey) {
      return;
    }
    if (!tables.isEmpty()) {
      // A mistyped ALTER TABLE must not pass, since it may drop a column.
      in.moveTo(start);
      throw in.expected("a CQL statement, such as CREATE or ALTER TABLE,");
    }
    add(tables, new Statement(Verb.CREATE, "", "", start, start));
  }

  private boolean acceptTable(String verb) {
    return in.accept(verb, "table") || in.accept(verb, "columnfamily");
  }

  private Statement read(Verb verb, int start) {
    if (++statements > MAX_STATEMENTS) {
      throw in.error(
          start, "a script may have " + MAX_STATEMENTS + " statements about tables and types");
    }
    if (!in.accept("if", "not", "exists")) {
      in.accept("if", "exists");
    }
    String keyspace = currentKeyspace;
    String name = in.name("a name");
    if (in.accept(".")) {
      keyspace = name;
      name = in.name("a name");
    }
    Statement statement = new Statement(verb, keyspace, name, start, in.offset());
    skipBody();
    return statement;
  }

  /** Moves to the statement's semicolon, and tells whether it passed a PRIMARY KEY. */
  private boolean skipBody() {
    boolean hasKey = false;
    while (!in.atEnd() && !in.at(";")) {
      int at = in.offset();
      if (acceptTable("create") || acceptTable("alter")) {
        throw in.error(at, "the statement before this one does not end with ';'");
      }
      if (in.accept("primary", "key")) {
        hasKey = true;
      } else {
        in.take();
      }
    }
    return hasKey;
  }

  private static void add(Map<String, List<Statement>> byName, Statement statement) {
    byName.computeIfAbsent(statement.name(), name -> new ArrayList<>()).add(statement);
  }

  private static void remove(Map<String, List<Statement>> byName, Statement drop) {
    byName.computeIfPresent(
        drop.name(),
        (name, earlier) -> {
          earlier.removeIf(statement -> statement.isIn(drop.keyspace()));
          return earlier.isEmpty() ? null : earlier;
        });
  }
}
