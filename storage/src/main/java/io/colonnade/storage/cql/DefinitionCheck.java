package io.colonnade.storage.cql;

import io.colonnade.storage.schema.Column;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Keeps a task, which may run long after its plan was made, from decoding by old types. The
 * question travels beside the task's first request, so it delays nothing.
 */
final class DefinitionCheck {
  private final SchemaTables schemas;
  private final SchemaTables.Definition loaded;
  private final List<Column> used;
  private final BooleanSupplier hasSameId;
  private boolean passed;

  DefinitionCheck(Connection connection, SchemaTables.Definition loaded, List<Column> used) {
    this.loaded = loaded;
    this.used = used;
    schemas = new SchemaTables(connection);
    hasSameId = schemas.askForId(loaded);
  }

  void beforeDecoding() {
    if (!passed && !hasSameId.getAsBoolean()) {
      schemas.requireUnchanged(loaded, used);
    }
    passed = true;
  }

  /** The server refuses a query on a dropped table or column in words that give no remedy. */
  void afterRefusal() {
    schemas.requireUnchanged(loaded, used);
  }
}
