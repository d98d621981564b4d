package io.colonnade.connector;

import io.colonnade.storage.testing.Layers;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Layers CONNECTOR = new Layers(ColonnadeSource.class);

  @Test
  void packagesFormNoCycle() {
    CONNECTOR.requireNoCycles();
  }

  @Test
  void onlyTheRootOpensABackEnd() {
    CONNECTOR.reserve("io.colonnade.storage.snapshot", "");
    CONNECTOR.reserve("io.colonnade.storage.store", "");
    CONNECTOR.reserve("io.colonnade.storage.sstable", "");
    // The cluster declares its own settings.
    CONNECTOR.reserve("io.colonnade.storage.cql", "", "options");
  }

  @Test
  void theConnectorSeesNeitherMergingNorTheDriver() {
    CONNECTOR.forbid("io.colonnade.storage.merge");
    CONNECTOR.forbid("io.colonnade.storage.scan");
    CONNECTOR.forbid("com.datastax");
  }

  @Test
  void catalystPlansStayInTheExtension() {
    // A write looks at its own command, to learn whether columns go by name.
    CONNECTOR.reserve("org.apache.spark.sql.catalyst.plans", "catalyst", "extension", "write");
    CONNECTOR.reserveOwn("extension", "");
  }
}
