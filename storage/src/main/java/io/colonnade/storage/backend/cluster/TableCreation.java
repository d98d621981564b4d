package io.colonnade.storage.backend.cluster;

import com.datastax.oss.driver.api.core.servererrors.AlreadyExistsException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.ddl.CqlDdl;
import io.colonnade.storage.model.schema.CqlNames;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Creates one table. Its user types must already exist. */
final class TableCreation {
  /** Options in a snapshot's definition that apply only to the old table or the old server. */
  private static final Set<String> OBSOLETE =
      Set.of("id", "read_repair_chance", "dclocal_read_repair_chance");

  /**
   * Options that are never left out. They decide when rows and tombstones expire, and the comment
   * holds the column order.
   */
  private static final Set<String> ESSENTIAL =
      Set.of("default_time_to_live", "gc_grace_seconds", DeclaredOrder.COMMENT);

  private final Connection connection;
  private final TableSchema schema;
  private final String action;
  private final Map<String, String> options;

  TableCreation(Connection connection, TableSchema schema) {
    this.connection = connection;
    this.schema = schema;
    action = "create " + schema.qualifiedName();
    options = DeclaredOrder.optionsOnServer(schema);
    options.keySet().removeAll(OBSOLETE);
  }

  void create() {
    create(options);
  }

  /**
   * Creates the table without the tuning options that this server rejects, with a note for each.
   */
  void createAsFarAsAccepted(Consumer<String> notes) {
    try {
      create(options);
    } catch (ColonnadeException e) {
      List<String> tuning =
          options.keySet().stream().filter(name -> !ESSENTIAL.contains(name)).sorted().toList();
      if (!isRejection(e) || tuning.isEmpty()) {
        throw e;
      }
      Map<String, String> essential = new HashMap<>(options);
      tuning.forEach(essential::remove);
      create(essential);
      set(tuning, notes);
    }
  }

  private void create(Map<String, String> chosen) {
    try {
      connection.change(action, CqlDdl.createTable(schema.withOptions(chosen)));
    } catch (ColonnadeException e) {
      if (schema.masks().isEmpty() || !isRejection(e)) {
        throw e;
      }
      throw new ColonnadeException(
          "%s. If the server cannot mask %s, set %s=true to store clear values"
              .formatted(
                  e.getMessage(),
                  String.join(", ", schema.masks().keySet().stream().sorted().toList()),
                  ClusterSetting.DROP_MASKS.key()),
          e.getCause());
    }
  }

  /**
   * Sets options, and bisects to find the rejected ones, since each accepted ALTER waits for schema
   * agreement.
   */
  private void set(List<String> names, Consumer<String> notes) {
    String assignments =
        names.stream()
            .map(name -> CqlNames.quoteIfNeeded(name) + " = " + options.get(name))
            .collect(Collectors.joining(" AND "));
    try {
      connection.change(
          action, "ALTER TABLE " + CqlIdentifiers.of(schema) + " WITH " + assignments);
    } catch (ColonnadeException e) {
      if (!(e.getCause() instanceof QueryValidationException refusal)) {
        throw e;
      }
      if (names.size() == 1) {
        notes.accept(
            "Created %s without %s, which the server rejects: %s"
                .formatted(schema.qualifiedName(), assignments, refusal.getMessage()));
      } else {
        set(names.subList(0, names.size() / 2), notes);
        set(names.subList(names.size() / 2, names.size()), notes);
      }
    }
  }

  private static boolean isRejection(ColonnadeException e) {
    return e.getCause() instanceof QueryValidationException cause
        && !(cause instanceof AlreadyExistsException || cause instanceof UnauthorizedException);
  }
}
