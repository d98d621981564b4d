package io.colonnade.storage.backend.cluster.metadata;

import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.schema.Column;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Stops a task from decoding with outdated types, since it may run long after it was planned. The
 * check is sent along with the task's first request, so it adds no delay.
 */
public final class DefinitionCheck {
  private final SystemSchemaQueries schemas;
  private final Definition loaded;
  private final List<Column> used;
  private final BooleanSupplier hasSameId;
  private boolean passed;

  public DefinitionCheck(Connection connection, Definition loaded, List<Column> used) {
    this.loaded = loaded;
    this.used = used;
    schemas = new SystemSchemaQueries(connection);
    hasSameId = schemas.askForId(loaded);
  }

  public void beforeDecoding() {
    if (!passed && !hasSameId.getAsBoolean()) {
      schemas.requireUnchanged(loaded, used);
    }
    passed = true;
  }

  /**
   * Throws a clearer error if the server refused a query because the table or a column was dropped.
   */
  public void afterRefusal() {
    schemas.requireUnchanged(loaded, used);
  }
}
