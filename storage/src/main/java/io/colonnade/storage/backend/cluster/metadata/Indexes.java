package io.colonnade.storage.backend.cluster.metadata;

import com.datastax.oss.driver.api.core.cql.Row;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.ScanRequest.Match;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the secondary indexes that return every row in which a column equals a value. */
public final class Indexes {
  /** A storage-attached index does not index values longer than this. */
  private static final int MAX_TERM_BYTES = 1000;

  /** In these types, values that are equal in Spark can have different bytes. */
  private static final Set<CqlType> INEXACT =
      Set.of(ScalarType.FLOAT, ScalarType.DOUBLE, ScalarType.DECIMAL);

  private static final Set<String> STORAGE_ATTACHED =
      Set.of("sai", "storageattachedindex", "org.apache.cassandra.index.sai.storageattachedindex");

  private Indexes() {}

  static Set<String> columns(Connection connection, TableSchema schema) {
    if (connection.isScylla()) {
      // ScyllaDB updates global indexes after it acknowledges a write, so they can miss rows.
      return Set.of();
    }
    String action = "read the indexes of " + schema.qualifiedName();
    Set<String> trusted = new HashSet<>();
    Set<String> others = new HashSet<>();
    for (Row index :
        connection.query(
            action,
            "SELECT index_name, options FROM system_schema.indexes"
                + " WHERE keyspace_name = ? AND table_name = ?",
            schema.keyspace(),
            schema.name())) {
      Map<String, String> options =
          Objects.requireNonNull(index.getMap(1, String.class, String.class));
      List<Row> builds =
          connection.queryIfAllowed(
              action,
              "SELECT * FROM system.\"IndexInfo\" WHERE table_name = ? AND index_name = ?",
              schema.keyspace(),
              String.valueOf(index.getString(0)));
      // Assuming that it is built is safe: the server refuses to use an index that it is still
      // building.
      boolean built = builds == null || !builds.isEmpty();
      (built && isExact(options) ? trusted : others).add(options.get("target"));
    }
    // If a column has two indexes, the server may pick either, so both must be trusted.
    trusted.removeAll(others);
    Set<String> columns = new HashSet<>();
    for (Column column : schema.columns(Column.Kind.REGULAR)) {
      boolean indexed =
          trusted.contains(CqlNames.quoteIfNeeded(column.name()))
              || trusted.contains(CqlIdentifiers.of(column));
      if (indexed && column.type() instanceof ScalarType && !INEXACT.contains(column.type())) {
        columns.add(column.name());
      }
    }
    return columns;
  }

  public static boolean canFind(Match match) {
    return match.value().length > 0 && match.value().length <= MAX_TERM_BYTES;
  }

  /** Other classes, and options such as analysers, change what equality means. */
  private static boolean isExact(Map<String, String> options) {
    String type = options.get("class_name");
    return type == null
        ? options.size() == 1
        : options.size() == 2 && STORAGE_ATTACHED.contains(type.toLowerCase(Locale.ROOT));
  }
}
