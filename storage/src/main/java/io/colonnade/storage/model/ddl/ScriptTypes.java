package io.colonnade.storage.model.ddl;

import io.colonnade.storage.model.ddl.ScriptIndex.Statement;
import io.colonnade.storage.model.ddl.ScriptIndex.Verb;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TypeLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The user types of a script. Each is read, with its alterations, when a table first uses it. */
final class ScriptTypes {
  private final ScriptIndex script;
  private final CqlLexer in;
  private final Function<String, @Nullable UserType> otherTypes;
  private final CqlTypeParser parser;
  private final Map<List<String>, UserType> known = new HashMap<>();

  /** The keyspace of the table or the type that is being read. */
  private String keyspace;

  private int nesting;

  ScriptTypes(
      ScriptIndex script,
      CqlLexer in,
      String keyspace,
      Function<String, @Nullable UserType> otherTypes) {
    this.script = script;
    this.in = in;
    this.keyspace = keyspace;
    this.otherTypes = otherTypes;
    parser = new CqlTypeParser(in, this::find);
  }

  CqlTypeParser parser() {
    return parser;
  }

  /** If the keyspace has no type of this name, another keyspace's will do. */
  private @Nullable UserType find(String qualifier, String name) {
    String wanted = qualifier.isEmpty() ? keyspace : qualifier;
    UserType type = known.get(List.of(wanted, name));
    if (type != null) {
      return type;
    }
    List<Statement> statements = script.ofType(name).stream().filter(s -> s.isIn(wanted)).toList();
    type = replay(statements.isEmpty() ? script.ofType(name) : statements);
    if (type == null) {
      return otherTypes.apply(name);
    }
    known.put(List.of(wanted, name), type);
    return type;
  }

  private @Nullable UserType replay(List<Statement> statements) {
    int resumeAt = in.offset();
    String outerKeyspace = keyspace;
    if (++nesting > TypeLimits.MAX_DEPTH) {
      throw parser.tooDeep(resumeAt);
    }
    UserType type = null;
    boolean dropped = false;
    for (Statement statement : statements) {
      keyspace = statement.keyspace().isEmpty() ? outerKeyspace : statement.keyspace();
      in.moveTo(statement.body());
      if (statement.verb() == Verb.CREATE) {
        UserType created = readFields(statement.name());
        if (type != null && !dropped && !type.equals(created)) {
          throw in.error(statement.start(), "type " + statement.name() + " is defined in two ways");
        }
        type = created;
      } else if (statement.verb() == Verb.ALTER) {
        type = readAlteration(type != null ? type : otherTypes.apply(statement.name()), statement);
      }
      // A dropped type is kept, because a dropped column may still have it.
      dropped = statement.verb() == Verb.DROP;
      in.expectEndOfStatement();
    }
    nesting--;
    keyspace = outerKeyspace;
    in.moveTo(resumeAt);
    return type;
  }

  private UserType readFields(String name) {
    List<String> names = new ArrayList<>();
    List<CqlType> types = new ArrayList<>();
    in.expect("(");
    do {
      addField(names, types, false);
    } while (in.accept(",") && !in.at(")"));
    in.expect(")");
    return new UserType(name, List.copyOf(names), List.copyOf(types), false);
  }

  private UserType readAlteration(@Nullable UserType type, Statement statement) {
    if (type == null) {
      throw in.error(
          statement.start(), "type " + statement.name() + " is altered before it is defined");
    }
    List<String> names = new ArrayList<>(type.fieldNames());
    List<CqlType> types = new ArrayList<>(type.fields());
    if (in.accept("add")) {
      addField(names, types, in.accept("if", "not", "exists"));
    } else if (in.accept("rename")) {
      boolean ifExists = in.accept("if", "exists");
      do {
        renameField(names, ifExists);
      } while (in.accept("and"));
    } else {
      throw in.expected("ADD or RENAME");
    }
    return new UserType(type.name(), List.copyOf(names), List.copyOf(types), false);
  }

  private void addField(List<String> names, List<CqlType> types, boolean ifNotExists) {
    int start = in.offset();
    String field = in.name("a field's name");
    CqlType type = parser.parse();
    if (names.size() == TableSchema.MAX_COLUMNS) {
      throw in.error(start, "a type may have " + TableSchema.MAX_COLUMNS + " fields");
    } else if (!names.contains(field)) {
      names.add(field);
      types.add(type);
    } else if (!ifNotExists) {
      throw in.error(start, "field " + field + " is defined twice");
    }
  }

  private void renameField(List<String> names, boolean ifExists) {
    int start = in.offset();
    int field = names.indexOf(in.name("a field's name"));
    in.expect("to");
    String newName = in.name("a field's name");
    if (field >= 0 && !names.contains(newName)) {
      names.set(field, newName);
    } else if (field >= 0 || !ifExists) {
      throw in.error(start, "the type lacks this field, or already has one named " + newName);
    }
  }
}
