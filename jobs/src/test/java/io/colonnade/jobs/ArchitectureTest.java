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
    JOBS.forbid("io.colonnade.connector.*");
  }

  @Test
  void onlyCommandsParseArguments() {
    JOBS.reserve("picocli", "", "cli");
  }
}
