package io.colonnade.connector;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.colonnade.connector.address.Backends;
import io.colonnade.storage.testing.Layers;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Layers CONNECTOR = new Layers(ColonnadeSource.class);

  @Test
  void packagesFormNoCycle() {
    CONNECTOR.requireNoCycles();
  }

  @Test
  void readsAndWritesDoNotAskWhichBackEndTheyHave() {
    CONNECTOR.reserve("io.colonnade.storage.backend.snapshot", "address");
    CONNECTOR.reserve("io.colonnade.storage.backend.store", "", "address", "catalog");
    CONNECTOR.reserve("io.colonnade.storage.sstable", "address");
    // The cluster declares its own settings.
    CONNECTOR.reserve("io.colonnade.storage.backend.cluster", "", "address", "options");
  }

  @Test
  void theConnectorSeesNeitherMergingNorTheDriver() {
    CONNECTOR.forbid("io.colonnade.storage.sstable.merge");
    CONNECTOR.forbid("io.colonnade.storage.sstable.decoder");
    CONNECTOR.forbid("com.datastax");
  }

  @Test
  void foldersAreListedOnlyToChooseABackEndAndNeverToPlanAScan() {
    CONNECTOR.reserve("io.colonnade.storage.files", "address");
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.colonnade.storage.files")
        .check(new ClassFileImporter().importPackagesOf(Backends.class));
  }

  @Test
  void catalystPlansStayInThePackagesThatNeedThem() {
    // A write looks at its own command, to learn whether columns go by name.
    CONNECTOR.reserve(
        "org.apache.spark.sql.catalyst.plans",
        "buckets",
        "catalyst",
        "extension",
        "lineage",
        "write");
    CONNECTOR.reserveOwn("extension", "");
  }
}
