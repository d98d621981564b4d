package io.colonnade.storage.backend.cluster.metadata;

import io.colonnade.storage.backend.cluster.metadata.SystemSchemaQueries.Definition;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.model.schema.Column;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Keeps a task, which may run long after its plan was made, from decoding by old types. The
 * question travels beside the task's first request, so it delays nothing.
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

  /** The server refuses a query on a dropped table or column in words that give no remedy. */
  public void afterRefusal() {
    schemas.requireUnchanged(loaded, used);
  }
}
