package io.colonnade.storage.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Backups of invented data that Cassandra 5.0.9 and Medusa 0.30 wrote. They are kept outside the
 * repository, and a test that asks for them is skipped where they are absent.
 */
public final class SampleBackups {
  private static final Path ARCHIVES =
      Path.of(System.getProperty("colonnade.root", ".."), "../shared/data/backups").normalize();

  private SampleBackups() {}

  public static boolean arePresent() {
    return Files.isDirectory(ARCHIVES);
  }

  /** A new copy of the root of a Medusa bucket: four nodes, and two replicas of {@code clinic}. */
  public static Path medusa() {
    return unpack("medusa.tar.gz").resolve("bucket/prod");
  }

  /** A new copy of small snapshots whose metadata has the form that ScyllaDB writes. */
  public static Path odd() {
    return unpack("odd-snapshots.tar.gz");
  }

  private static Path unpack(String name) {
    Path archive = ARCHIVES.resolve(name);
    assumeTrue(arePresent());
    Path folder = Folders.temporary();
    Processes.run(List.of("tar", "-xzf", archive.toString(), "-C", folder.toString()));
    return folder;
  }
}
