package io.colonnade.jobs.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class OutputFolderTest {
  private static final Rerun RERUN = new Rerun("", false, null);

  @TempDir Path root;

  /** The local disk, ready for use, for tests to override. */
  private static class TestDisk extends RawLocalFileSystem {
    TestDisk() throws IOException {
      initialize(URI.create("file:///"), new Configuration());
    }
  }

  /** Fails one rename and, if the process is to count as killed, every change after it. */
  private static final class FailingFileSystem extends TestDisk {
    private final boolean killed;
    private int renamesLeft;

    FailingFileSystem(int renames, boolean killed) throws IOException {
      this.renamesLeft = renames;
      this.killed = killed;
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      renamesLeft--;
      return renamesLeft != -1 && isAlive() && super.rename(from, to);
    }

    @Override
    public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
      return isAlive() && super.delete(path, recursive);
    }

    private boolean isAlive() {
      return !killed || renamesLeft >= 0;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSwapThatStopsAtAnyStepLeavesTheLastGoodOutput(boolean killed) throws IOException {
    publish(healthy(), "old", 1, 2);
    for (int renames = 0; renames < 5; renames++) {
      FailingFileSystem failing = new FailingFileSystem(renames, killed);
      assertThatThrownBy(() -> publish(failing, "new", 3, 2)).isInstanceOf(IOException.class);
      if (killed) {
        expireLock();
        open(healthy(), "export").close();
      }
      assertThat(visibleFiles()).containsExactly("day=2024-01-01 old", "day=2024-01-02 old");
    }
    publish(healthy(), "new", 3, 2);
    assertThat(visibleFiles()).containsExactly("day=2024-01-02 new", "day=2024-01-03 new");
  }

  @Test
  void aFolderThatWasCopiedInPartLosesNoFile() throws IOException {
    publish(healthy(), "old", 1, 1);
    RawLocalFileSystem objectStore =
        new TestDisk() {
          @Override
          public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
              throws IOException {
            if (!from.getName().startsWith("day=")) {
              return super.rename(from, to);
            }
            var first = listStatus(from)[0].getPath();
            var copy = new org.apache.hadoop.fs.Path(to, first.getName());
            FileUtil.copy(this, first, this, copy, false, getConf());
            return false;
          }
        };
    assertThatThrownBy(() -> publish(objectStore, "new", 1)).isInstanceOf(IOException.class);
    assertThat(visibleFiles()).containsExactly("day=2024-01-01 old", "day=2024-01-01 old");
  }

  @Test
  void aRunThatWasTakenForDeadChangesNothingMore() throws IOException {
    publish(healthy(), "old", 1, 2);
    RawLocalFileSystem stalling =
        new TestDisk() {
          @Override
          public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
              throws IOException {
            boolean moved = super.rename(from, to);
            if (from.getName().startsWith("day=")) {
              expireLock();
              publish(healthy(), "quick", 1, 2);
            }
            return moved;
          }
        };
    assertThatThrownBy(() -> publish(stalling, "slow", 1, 2)).hasMessageContaining("for dead");
    assertThat(visibleFiles()).containsExactly("day=2024-01-01 quick", "day=2024-01-02 quick");
  }

  @Test
  @Timeout(60)
  void aLockIsRenewedWhileItsHolderIsBusy() throws Exception {
    try (SwapLock lock = SwapLock.acquire(healthy(), path(), Duration.ofMillis(60));
        Stream<Path> claims = Files.list(root)) {
      Path claim = claims.findFirst().orElseThrow();
      Files.setLastModifiedTime(claim, FileTime.fromMillis(0));
      while (Files.getLastModifiedTime(claim).toMillis() == 0) {
        Thread.sleep(10);
      }
      lock.requireHeld();
    }
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aDayIsNeverMovedIntoItsNamesake() throws IOException {
    publish(healthy(), "old", 1);
    try (OutputFolder folder =
        OutputFolder.open(healthy(), path(), "export", RERUN, name -> false)) {
      stage(folder, "new", 1);
      assertThatThrownBy(folder::publish).hasMessageContaining("Cannot move day=2024-01-01");
    }
    assertThat(visibleFiles()).containsExactly("day=2024-01-01 old");
  }

  @Test
  void onlyStagingFoldersOfRunsThatStartedLongAgoAreRemoved() throws IOException {
    Path abandoned = Files.createDirectories(root.resolve("_colonnade/staging-1000-a"));
    try (OutputFolder running = open(healthy(), "export")) {
      stage(running, "new", 1);
      Files.setLastModifiedTime(Path.of(running.staging().toUri()), FileTime.fromMillis(0));
      open(healthy(), "export").close();
      running.publish();
    }
    assertThat(abandoned).doesNotExist();
    assertThat(visibleFiles()).containsExactly("day=2024-01-01 new");
  }

  @Test
  void whatUsersAddIsNeverRemoved() throws IOException {
    publish(healthy(), "old", 1);
    List<String> added = List.of("day=2024-01-01.bak", "holiday=x", "part-1.parquet");
    for (String name : added) {
      Files.writeString(root.resolve(name), "mine");
    }
    publish(healthy(), "new", 1);
    added.forEach(name -> assertThat(root.resolve(name)).hasContent("mine"));

    Path note = Files.writeString(root.resolve("day=2024-01-01/_note"), "mine");
    assertThatThrownBy(() -> publish(healthy(), "newer", 1)).hasMessageContaining("_note");
    assertThat(note).exists();
  }

  @Test
  void runsForDifferentDaysMayOverlap() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    List<Callable<Void>> runs = new ArrayList<>();
    for (int i = 1; i <= 8; i++) {
      int day = i;
      runs.add(
          () -> {
            for (String content : List.of("old", "new")) {
              try (OutputFolder folder =
                  OutputFolder.open(
                      healthy(), path(), "export", RERUN, name -> name.endsWith("" + day))) {
                stage(folder, content, day);
                folder.publish();
              }
            }
            return null;
          });
    }
    for (Future<Void> run : threads.invokeAll(runs)) {
      run.get();
    }
    threads.shutdown();
    assertThat(visibleFiles()).hasSize(8).allMatch(file -> file.endsWith(" new"));
  }

  @Test
  void aRunDoesNotDiscardWhatAnotherPublishedMeanwhile() throws IOException {
    try (OutputFolder slow = open(healthy(), "export")) {
      stage(slow, "slow", 1);
      publish(healthy(), "quick", 2);
      assertThatThrownBy(slow::publish).hasMessageContaining("Another run");
    }
    assertThat(visibleFiles()).containsExactly("day=2024-01-02 quick");
  }

  @Test
  void refusesAFolderThatHoldsSomethingElse() throws IOException {
    Path foreign = Files.writeString(root.resolve("part-0.parquet"), "mine");
    assertThatThrownBy(() -> open(healthy(), "export")).hasMessageContaining("did not write");
    Files.delete(foreign);
    publish(healthy(), "old", 1);
    assertThatThrownBy(() -> open(healthy(), "rollup")).hasMessageContaining("holds the export");
  }

  private static FileSystem healthy() throws IOException {
    return new TestDisk();
  }

  private org.apache.hadoop.fs.Path path() {
    return new org.apache.hadoop.fs.Path(root.toUri());
  }

  private OutputFolder open(FileSystem fs, String definition) throws IOException {
    return OutputFolder.open(fs, path(), definition, RERUN, name -> true);
  }

  private void expireLock() throws IOException {
    try (var claims = Files.newDirectoryStream(root.resolve("_colonnade"), "lock-*")) {
      for (Path claim : claims) {
        Files.setLastModifiedTime(claim, FileTime.fromMillis(0));
      }
    }
  }

  private void publish(FileSystem fs, String content, int... days) throws IOException {
    try (OutputFolder folder = open(fs, "export")) {
      stage(folder, content, days);
      folder.publish();
    }
  }

  private static void stage(OutputFolder folder, String content, int... days) throws IOException {
    for (int day : days) {
      Path entry = Path.of(folder.staging().toUri()).resolve("day=2024-01-0" + day);
      String name = "part-00000-" + UUID.randomUUID() + ".c000.zstd.parquet";
      Files.writeString(Files.createDirectories(entry).resolve(name), content);
    }
  }

  /** Each file's folder and content. */
  private List<String> visibleFiles() throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root, 2)) {
      for (Path file : files.filter(file -> file.toString().endsWith(".parquet")).toList()) {
        found.add(file.getParent().getFileName() + " " + Files.readString(file));
      }
    }
    return found.stream().sorted().toList();
  }
}
