package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.UNPACKABLE;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.fileCount;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.java;
import static io.colonnade.storage.backend.store.Tables.later;
import static io.colonnade.storage.backend.store.Tables.open;
import static io.colonnade.storage.backend.store.Tables.overwrite;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.startAppend;
import static io.colonnade.storage.backend.store.Tables.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.FaultyVolume.Step;
import io.colonnade.storage.backend.store.log.UncertainCommitException;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.volume.LocalVolume;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each operation is stopped at each of its steps, and must leave the old table or the new one. */
class FailureTest {
  private static final List<String> OLD = List.of("1|1|a", "1|2|b");
  private static final int KILLED = 137;

  /**
   * Components that one method writes, along with Summary.db. Only the real kills stop at these.
   */
  private static final Pattern LIKE_THE_SUMMARY =
      Pattern.compile("CompressionInfo|Digest|Filter|TOC");

  enum Operation {
    APPEND(List.of("1|1|new", "1|2|b", "1|3|c")),
    APPEND_UNPACKED(List.of("1|1|a", "1|2|b", "1|3|" + UNPACKABLE)),
    OVERWRITE(List.of("1|1|new", "1|3|c")),
    REPLACE(List.of("1|3|c")),
    DELETE(List.of()),
    COMPACT(OLD),
    CLEAN_UP(OLD);

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    final List<String> result;

    Operation(List<String> result) {
      this.result = result;
    }

    void run(Folder folder) {
      StoreTable table = open(folder);
      switch (this) {
        case APPEND -> append(table, row(1, 1, "new"), row(1, 3, "c"));
        case APPEND_UNPACKED -> append(table, row(1, 3, UNPACKABLE));
        case OVERWRITE -> overwrite(table, row(1, 1, "new"), row(1, 3, "c"));
        case REPLACE -> append(new UncommittedTable(folder, READINGS, true), row(1, 3, "c"));
        case DELETE -> table.delete(new Deletion(List.of(row(1)), Slice.ALL, null));
        case COMPACT -> table.compaction(1).run();
        case CLEAN_UP -> open(later(folder, Duration.ofDays(2))).cleanUp(Duration.ZERO);
      }
    }
  }

  enum Failure {
    /** Nothing changes on disk from the step on, as after a kill. */
    DEATH,
    /** One step, a rename for instance, fails without effect. */
    REFUSED,
    /** One step fails although it took effect, as when an answer is lost. */
    UNANSWERED,
    /** From the step on nothing that needs space succeeds. */
    FULL_DISK;

    FaultyVolume.Fault at(int failingStep, AtomicInteger steps) {
      return (step, path, work) -> {
        if (LIKE_THE_SUMMARY.matcher(path.getName()).find()) {
          work.run();
          return;
        }
        int number = steps.getAndIncrement();
        boolean lasting = this == DEATH || (this == FULL_DISK && step != Step.DELETE);
        boolean fails = number == failingStep || (number > failingStep && lasting);
        if (!fails || this == UNANSWERED) {
          work.run();
        }
        if (fails) {
          throw new IOException(
              this == FULL_DISK ? "No space left on device" : "Simulated failure");
        }
      };
    }
  }

  @TempDir Path root;

  @ParameterizedTest
  @EnumSource
  void leavesTheOldTableOrTheNew(Operation operation) {
    for (Failure failure : Failure.values()) {
      AtomicInteger steps = new AtomicInteger(1);
      // Until a run ends before the step that was to fail.
      for (int step = 0; step <= steps.get(); step++) {
        Path path = root.resolve(failure + "-" + step);
        Folder folder = prepare(path);
        List<Path> filesBefore = dataFiles(path);
        steps.set(0);
        try {
          operation.run(FaultyVolume.with(folder, failure.at(step, steps)));
          assertThat(rows(open(folder))).isEqualTo(operation.result);
        } catch (UncertainCommitException e) {
          assertThat(rows(open(folder))).isIn(OLD, operation.result);
        } catch (ColonnadeException e) {
          assertThat(e).hasMessageContaining(path.toString());
          assertThat(rows(open(folder))).isEqualTo(OLD);
          if (failure != Failure.DEATH) {
            assertThat(dataFiles(path)).isSubsetOf(filesBefore);
          }
        }
        assertRecovers(path, operation);
      }
      assertThat(steps.get()).isGreaterThan(5);
    }
  }

  /** Runs an operation, and halts its JVM at a step. */
  static final class Victim {
    public static void main(String[] arguments) {
      AtomicInteger stepsLeft = new AtomicInteger(Integer.parseInt(arguments[2]));
      FaultyVolume.Fault halt =
          (step, path, work) -> {
            if (stepsLeft.getAndDecrement() == 0) {
              Runtime.getRuntime().halt(KILLED);
            }
            work.run();
          };
      Operation.valueOf(arguments[1]).run(FaultyVolume.with(folder(Path.of(arguments[0])), halt));
    }
  }

  @Tag("gate")
  @ParameterizedTest
  @EnumSource(names = {"APPEND", "APPEND_UNPACKED", "COMPACT"})
  void survivesARealKill(Operation operation) throws Exception {
    int exit = KILLED;
    for (int step = 0; exit != 0; step++) {
      Path path = root.resolve("t" + step);
      Folder folder = prepare(path);
      ProcessBuilder victim = new ProcessBuilder(java("128m", Victim.class, path, operation, step));
      exit = Processes.start(victim.redirectError(ProcessBuilder.Redirect.INHERIT)).waitFor();
      assertThat(exit).isIn(KILLED, step == 0 ? KILLED : 0);
      assertThat(rows(open(folder))).isIn(OLD, operation.result);
      assertRecovers(path, operation);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "CLEAN_UP", mode = EnumSource.Mode.EXCLUDE)
  void syncsFilesBeforeTheCommitAndTheCommitBeforeReturning(Operation operation) {
    Set<org.apache.hadoop.fs.Path> unsynced = new HashSet<>();
    AtomicInteger publishes = new AtomicInteger();
    FaultyVolume.Fault watch =
        (step, path, work) -> {
          if (step == Step.CREATE) {
            unsynced.add(path);
            if (!new LocalVolume().exists(path) && !path.getName().endsWith(".tmp")) {
              unsynced.add(path.getParent());
            }
          } else if (step == Step.CLOSE || step == Step.SYNC_FOLDER) {
            unsynced.remove(path);
          } else if (step == Step.PUBLISH) {
            assertThat(unsynced).isEmpty();
            unsynced.add(path.getParent());
            publishes.incrementAndGet();
          }
          work.run();
        };
    operation.run(FaultyVolume.with(prepare(root), watch));
    assertThat(publishes).hasValue(1);
    assertThat(unsynced).isEmpty();
  }

  @Test
  void failedUpkeepDoesNotFailTheCommit() {
    Folder folder = folder(root);
    StoreTable table = StoreTable.create(folder, READINGS);
    for (int i = 0; i < 7; i++) {
      append(table, row(1, i, "v"));
    }
    AtomicInteger attempts = new AtomicInteger();
    FaultyVolume.Fault fullAfterCommit =
        (step, path, work) -> {
          if (step == Step.MAKE_FOLDERS && attempts.incrementAndGet() == 2) {
            throw new IOException("No space left on device");
          }
          work.run();
        };
    append(open(FaultyVolume.with(folder, fullAfterCommit)), row(1, 7, "v"));
    assertThat(attempts).hasValue(2);
    assertThat(rows(table)).hasSize(8);
  }

  /** A table of two files, beside one that is superseded and one that is orphaned. */
  private static Folder prepare(Path path) {
    Folder folder = FaultyVolume.withoutSyncs(folder(path));
    StoreTable table = StoreTable.create(folder, READINGS);
    append(table, row(2, 2, "superseded"));
    overwrite(table, row(1, 1, "a"));
    append(table, row(1, 2, "b"));
    task(startAppend(table).start(), 0, row(3, 3, "orphan"));
    return folder;
  }

  private static void assertRecovers(Path path, Operation operation) {
    Folder folder = FaultyVolume.withoutSyncs(folder(path));
    operation.run(folder);
    open(later(folder, Duration.ofDays(3))).cleanUp(Duration.ZERO);
    assertThat(rows(open(folder))).isEqualTo(operation.result);
    assertThat(dataFiles(path)).hasSize(fileCount(open(folder)));
  }
}
