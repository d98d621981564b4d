package io.colonnade.storage.backend.cluster.statement;

import static java.util.stream.Collectors.joining;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.Collections;
import java.util.List;

/** The text of the statements that write rows. */
public final class RowStatements {
  private RowStatements() {}

  /** An INSERT that binds the columns, then the timestamp and the TTL if it has them. */
  public static String insert(
      TableSchema schema, List<Column> columns, boolean ifNotExists, boolean timed, boolean ttl) {
    return "INSERT INTO %s (%s) VALUES (%s)%s%s"
        .formatted(
            CqlIdentifiers.of(schema),
            CqlIdentifiers.of(columns),
            String.join(", ", Collections.nCopies(columns.size(), "?")),
            ifNotExists ? " IF NOT EXISTS" : "",
            timed && ttl
                ? " USING TIMESTAMP ? AND TTL ?"
                : timed ? " USING TIMESTAMP ?" : ttl ? " USING TTL ?" : "");
  }

  /** An UPDATE that binds the increments, then the key. */
  public static String increment(TableSchema schema, List<Column> counters, List<Column> key) {
    return "UPDATE %s SET %s WHERE %s"
        .formatted(
            CqlIdentifiers.of(schema),
            counters.stream()
                .map(c -> CqlIdentifiers.of(c) + " = " + CqlIdentifiers.of(c) + " + ?")
                .collect(joining(", ")),
            CqlIdentifiers.equalities(key));
  }
}
