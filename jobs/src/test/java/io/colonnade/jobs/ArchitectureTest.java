package io.colonnade.jobs;

import io.colonnade.storage.testing.Layers;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Layers JOBS = new Layers(Colonnade.class);

  @Test
  void packagesFormNoCycle() {
    JOBS.requireNoCycles();
  }

  @Test
  void jobsUseTheConnectorAsAnyUserWould() {
    // Packages below the two roots are the modules' own business.
    // The exception is the shuffle, which needs a key's token before there is a table.
    JOBS.reserve("io.colonnade.storage.*", "ingest.shuffle");
    // And a plan node or SQL function that runs on every Spark needs the connector's tools.
    JOBS.reserve("io.colonnade.connector.*", "series", "functions", "parquet");
  }

  @Test
  void onlyCommandsParseArguments() {
    JOBS.reserve("picocli", "", "cli");
  }
}
