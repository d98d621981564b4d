package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.ownership.Replication;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.CqlType.UserType;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the definition of a table in a backup tool's bucket. The saved {@code system_schema} comes
 * before the tool's own CQL, which lacks dropped columns and masks.
 *
 * @param scripts reads the tool's CQL for a keyspace
 */
public record BackupSchema(SystemSchemaFiles system, Function<String, @Nullable String> scripts) {
  private static final Pattern MAP_ENTRY = Pattern.compile("'([^']+)'\\s*:\\s*'?([^',]+)");

  /**
   * The definition of the table with this id, with the user's {@code cql} over it if it applies.
   */
  public TableSchema resolve(
      String keyspace, String table, String id, List<Components> files, @Nullable String cql) {
    Function<String, @Nullable UserType> userTypes = HeaderSchema.userTypes(files);
    GivenDefinition given = new GivenDefinition(cql, false, keyspace, table, userTypes);
    TableSchema recorded = system.table(keyspace, table, id);
    if (recorded == null && given.script() == null) {
      recorded = fromScript(keyspace, table, userTypes);
    }
    TableSchema schema = given.over(recorded);
    if (schema == null && files.isEmpty()) {
      throw new ColonnadeException(
          "The backup has neither a definition nor any SSTables of %s.%s; give the definition in the cql option"
              .formatted(keyspace, table));
    }
    return schema == null
        ? HeaderSchema.of(keyspace, table, files)
        : HeaderSchema.asStored(schema, files);
  }

  /** A keyspace's {@code replication} map, which is empty if the backup does not tell it. */
  public Map<String, String> replicationOptions(String keyspace) {
    Map<String, String> listed = system.keyspaces().get(keyspace);
    if (listed != null) {
      return listed;
    }
    Matcher statement =
        Pattern.compile(
                "(?im)^\\s*CREATE KEYSPACE (?:IF NOT EXISTS )?(?-i:\"?%s\"?)\\s+WITH replication\\s*=\\s*\\{([^}]*)}"
                    .formatted(Pattern.quote(keyspace)))
            .matcher(Objects.requireNonNullElse(scripts.apply(keyspace), ""));
    Map<String, String> options = new TreeMap<>();
    if (statement.find()) {
      MAP_ENTRY
          .matcher(statement.group(1))
          .results()
          .forEach(entry -> options.put(entry.group(1), entry.group(2)));
    }
    return options;
  }

  /** How the rows of a keyspace with these files are placed. */
  public Replication replication(String keyspace, List<Components> files) {
    Replication listed = system.replication(keyspace);
    if (listed.strategy() != Replication.Strategy.UNKNOWN) {
      return listed;
    }
    // Not every tool's CQL shows whether a keyspace of ScyllaDB has tablets.
    Replication scripted = Replication.of(replicationOptions(keyspace));
    return SystemSchemaFiles.isScylla(files) ? scripted.withTablets() : scripted;
  }

  private @Nullable TableSchema fromScript(
      String keyspace, String table, Function<String, @Nullable UserType> userTypes) {
    String text = scripts.apply(keyspace);
    if (text == null || text.isBlank()) {
      return null;
    }
    try {
      CqlParser script = CqlParser.script(text, userTypes);
      return script.defines(keyspace, table)
          ? DeclaredOrder.ofScript(script.table(keyspace, table))
          : null;
    } catch (ColonnadeException e) {
      throw new ColonnadeException(
          "Cannot read the backup's CQL of %s.%s: %s".formatted(keyspace, table, e.getMessage()),
          e);
    }
  }
}
