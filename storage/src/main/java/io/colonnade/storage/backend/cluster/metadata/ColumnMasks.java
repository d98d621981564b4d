package io.colonnade.storage.backend.cluster.metadata;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Dynamic data masking, which Cassandra has from 5.0. */
public final class ColumnMasks {
  private ColumnMasks() {}

  /**
   * The columns that this connection's role sees masked. If in doubt, it is all that have a mask.
   */
  public static Set<String> inForce(Connection connection, TableSchema schema) {
    String role = connection.settings().text(ClusterSetting.USERNAME);
    // A server without logins lets everyone see clear values.
    boolean clear =
        schema.masks().isEmpty()
            || role.isEmpty()
            || (mayFilter(connection, schema) && mayUnmask(connection, schema, role));
    return clear ? Set.of() : schema.masks().keySet();
  }

  /** Gives a table's new definition the masks of the old one, on the columns that remain. */
  public static TableSchema carry(TableSchema old, TableSchema replacement) {
    Map<String, String> masks = new HashMap<>(old.masks());
    masks.keySet().removeIf(name -> replacement.column(name) == null);
    masks.putAll(replacement.masks());
    return replacement.withMasks(masks);
  }

  /** Throws if the role sees any of these columns masked. */
  public static void requireUnmasked(
      Set<String> masked, Iterable<Column> columns, String refusal, String remedy) {
    for (Column column : columns) {
      if (masked.contains(column.name())) {
        throw new ColonnadeException(
            "%s: this role sees column %s masked, and the mask would replace the data. %s"
                .formatted(refusal, column.name(), remedy));
      }
    }
  }

  /**
   * Tests whether the node really unmasks for this role. A node caches permissions, so it may keep
   * masking after UNMASK is granted. It checks a filter on a masked column against that cache
   * before it rejects the null.
   */
  private static boolean mayFilter(Connection connection, TableSchema schema) {
    for (String name : schema.masks().keySet()) {
      try {
        connection
            .session()
            .execute(
                "SELECT %1$s FROM %2$s WHERE %1$s = null ALLOW FILTERING"
                    .formatted(CqlNames.quote(name), CqlIdentifiers.of(schema)));
      } catch (UnauthorizedException e) {
        return false;
      } catch (DriverException expected) {
        // Any other error, such as the expected one about the null, does not show masking.
      }
    }
    return true;
  }

  private static boolean mayUnmask(Connection connection, TableSchema schema, String role) {
    String of = " OF " + CqlNames.quote(role);
    return connection.retrying(
        "list the permissions on " + schema.qualifiedName(),
        () -> {
          try {
            return connection
                        .session()
                        .execute("LIST UNMASK ON " + CqlIdentifiers.of(schema) + of)
                        .one()
                    != null
                || connection.session().execute("LIST ROLES" + of).all().stream()
                    .anyMatch(row -> row.getBoolean("super"));
          } catch (ServerError | QueryValidationException e) {
            // A server without authorization or without logins answers with these errors.
            String message = String.valueOf(e.getMessage());
            return message.contains("AllowAllAuthorizer") || message.contains("not anonymous");
          }
        });
  }
}
