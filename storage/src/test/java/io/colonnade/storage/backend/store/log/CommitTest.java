package io.colonnade.storage.backend.store.log;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.everything;
import static io.colonnade.storage.backend.store.Tables.fileCount;
import static io.colonnade.storage.backend.store.Tables.finish;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.java;
import static io.colonnade.storage.backend.store.Tables.later;
import static io.colonnade.storage.backend.store.Tables.open;
import static io.colonnade.storage.backend.store.Tables.overwrite;
import static io.colonnade.storage.backend.store.Tables.request;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.startAppend;
import static io.colonnade.storage.backend.store.Tables.task;
import static io.colonnade.storage.backend.store.Tables.withBuffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.store.FaultyVolume;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.AutoMaintenance;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What commits do to each other and to readers. */
class CommitTest {
  @TempDir Path root;
  private Folder folder;
  private StoreTable table;

  @BeforeEach
  void createTable() {
    folder = folder(root);
    table = StoreTable.create(folder, READINGS);
  }

  @Test
  void laterCommitWinsThoughItStartedFirst() {
    TableWrite slow = startAppend(table);
    TableWrite.Receipt receipt = task(slow.start(), 0, row(1, 1, "a"));
    append(table, row(1, 1, "z"));
    slow.commit(List.of(receipt));
    assertThat(rows(table)).containsExactly("1|1|a");
  }

  @Test
  void laterCommitWinsThoughTheClockWentBack() {
    append(table, row(1, 1, "z"), row(1, 2, "z"));
    StoreTable behind = open(later(folder, Duration.ofHours(-5)));
    append(behind, row(1, 1, "a"));
    assertThat(rows(table)).containsExactly("1|1|a", "1|2|z");
    behind.delete(new Deletion(List.of(row(1)), Slice.ALL, null));
    append(behind, row(1, 2, "back"));
    assertThat(rows(table)).containsExactly("1|2|back");
  }

  @Test
  void laterCommitWinsWithinOneTickOfTheClock() {
    Clock stopped = Clock.fixed(Instant.now(), ZoneOffset.UTC);
    table = open(new Folder(folder.path(), folder.volume(), folder.settings(), stopped));

    append(table, row(1, 1, "z"), row(2, 1, "z"));
    table.delete(new Deletion(List.of(row(2)), Slice.ALL, null));
    append(table, row(1, 1, "a"), row(2, 2, "a"));

    assertThat(rows(table)).containsExactlyInAnyOrder("1|1|a", "2|2|a");
  }

  @Test
  void slowReaderKeepsItsSnapshotOrFailsLoudly() {
    append(table, row(1, 1, "a"));
    append(table, row(2, 2, "b"));
    StoreTable slow = table.pinForWrite();
    table.compaction(1).run();
    overwrite(table, row(3, 3, "c"));
    table.cleanUp(Duration.ofHours(1));
    assertThat(rows(slow)).containsExactlyInAnyOrder("1|1|a", "2|2|b");

    table.cleanUp(Duration.ZERO);

    assertThatThrownBy(() -> rows(slow))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining(root.toString());
  }

  @Test
  void expiredOverwriteStillHidesAnOlderWriteAfterCompaction() {
    StoreTable past = open(later(folder, Duration.ofDays(-400)));
    write(past, row(1, 1, "first"), 10, 0);
    write(past, row(1, 1, "expired"), 30, 60);
    table.compaction(1).run();
    write(table, row(1, 1, "older than what expired"), 20, 0);

    assertThat(rows(table)).isEmpty();
  }

  @Test
  void cellLivesUntilTheSecondOfItsExpiry() {
    Instant start = Instant.parse("2027-01-01T00:00:00Z");
    Clock stopped = Clock.fixed(start, ZoneOffset.UTC);
    write(
        open(new Folder(folder.path(), folder.volume(), folder.settings(), stopped)),
        row(1, 1, "a"),
        1,
        60);

    for (int seconds : new int[] {59, 60}) {
      Instant now = start.plusSeconds(seconds);
      assertThat(rows(table, new ScanRequest(List.of(), null, Slice.ALL, now, Splitting.into(1))))
          .hasSize(60 - seconds);
    }
  }

  private static void write(StoreTable table, Values row, long timestamp, int ttl) {
    TableWrite write = startAppend(table);
    try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
      writer.write(row, timestamp, ttl);
      write.commit(List.of(writer.finish()));
    }
  }

  @Test
  void commitThatIsOvertakenStillWins() {
    Runnable rival = () -> append(open(later(folder, Duration.ofHours(1))), row(1, 1, "rival"));
    append(open(FaultyVolume.beforeFirstPublish(folder, rival)), row(1, 1, "mine"));
    assertThat(rows(table)).containsExactly("1|1|mine");

    open(FaultyVolume.beforeFirstPublish(folder, rival))
        .delete(new Deletion(List.of(row(1)), Slice.ALL, null));
    assertThat(rows(table)).isEmpty();
  }

  @Test
  void stalledCommitCannotTakeANumberThatWasCleanedUp() {
    Runnable rivals =
        () -> {
          append(table, row(1, 1, "a"));
          append(table, row(1, 2, "b"));
          table.cleanUp(Duration.ZERO);
        };
    append(open(FaultyVolume.beforeFirstPublish(folder, rivals)), row(1, 3, "c"));
    assertThat(rows(open(folder))).containsExactly("1|1|a", "1|2|b", "1|3|c");
  }

  @Test
  void assignedTimestampIsTheTimeOfTheCommit() {
    long before = folder.nowMicros();
    append(table, row(1, 1, "a"));
    List<Field> writeTime = List.of(new Field.WriteTime(READINGS.column("v")));
    assertThat(Long.parseLong(rows(table, everything(writeTime, 1)).get(0)))
        .isBetween(before, folder.nowMicros());
  }

  @Test
  void onlyCommittedAttemptsShow() {
    TableWrite write = startAppend(table);
    TableWrite.Writers writers = withBuffer(write.start(), 1);
    try (RowWriter failed = writers.rows(0, 0, new Counters())) {
      failed.write(row(1, 1, "failed"), RowWriter.ASSIGN_TIMESTAMP, 0);
      assertThat(dataFiles(root)).hasSize(1);
    }
    assertThat(dataFiles(root)).isEmpty();
    task(writers, 1, row(1, 2, "speculative"));
    write.commit(List.of(task(writers, 2, row(1, 3, "kept"))));
    write.abort(List.of());
    assertThat(rows(table)).containsExactly("1|3|kept");
  }

  @Test
  void epochCommitsOnce() {
    for (String value : List.of("first", "replayed")) {
      finish(table.write(request(table, false, new WriteRequest.Epoch("q", 0))), row(1, 1, value));
    }
    finish(table.write(request(table, false, new WriteRequest.Epoch("r", 0))), row(1, 2, "other"));
    assertThat(rows(table)).containsExactly("1|1|first", "1|2|other");
    assertThat(dataFiles(root)).hasSize(2);

    table.truncate();
    finish(table.write(request(table, false, new WriteRequest.Epoch("q", 0))), row(1, 1, "again"));
    assertThat(rows(table)).isEmpty();
  }

  @Test
  void streamWhoseCheckpointWentBackIsRefusedAndNotIgnored() {
    finish(table.write(request(table, false, new WriteRequest.Epoch("q", 5))), row(1, 1, "a"));
    TableWrite restarted = table.write(request(table, false, new WriteRequest.Epoch("q", 0)));

    assertThatThrownBy(() -> finish(restarted, row(1, 2, "new")))
        .hasMessageContainingAll("batch 0", "batch 5", "new checkpoint");
    assertThat(dataFiles(root)).hasSize(1);
  }

  @Test
  void overwriteRefusesToLoseACommitThatItDidNotSee() {
    TableWrite overwrite = table.write(request(table, true, null));
    append(table, row(1, 1, "concurrent"));
    assertThatThrownBy(() -> finish(overwrite, row(2, 2, "b"))).hasMessageContaining("version 2");
    assertThat(rows(table)).containsExactly("1|1|concurrent");

    append(table, row(1, 2, "more"));
    TableWrite again = table.write(request(table, true, null));
    table.compaction(1).run();
    finish(again, row(2, 2, "b"));
    assertThat(rows(table)).containsExactly("2|2|b");
  }

  @Test
  void pinnedTableIsStaleOnceItsRowsHaveChanged() {
    append(table, row(1, 1, "a"));
    append(table, row(1, 2, "b"));
    TableSnapshot pinned = table.pin();
    table.compaction(1).run();
    assertThat(pinned.isStale()).isFalse();

    append(table, row(1, 3, "c"));
    assertThat(pinned.isStale()).isTrue();
    assertThat(table.atVersion(2).pin().isStale()).isFalse();
  }

  @Test
  void everyCommitCanBeListedAndRead() {
    append(table, row(1, 1, "a"));
    StoreTable pinned = table.pinForWrite();
    overwrite(open(later(folder, Duration.ofMinutes(10))), row(1, 2, "b"));
    table.truncate();

    assertThat(table.history())
        .extracting(commit -> commit.version() + " " + commit.operation() + " " + commit.files())
        .containsExactly("1 create 0", "2 append 1", "3 overwrite 1", "4 truncate 0");
    assertThat(rows(pinned)).containsExactly("1|1|a");
    assertThat(rows(table.atVersion(3))).containsExactly("1|2|b");
    assertThat(table.atTime(Instant.now()).version()).isEqualTo(2);
    assertThatThrownBy(() -> table.atVersion(5)).hasMessageContaining("kept are 1 to 4");
    assertThatThrownBy(() -> table.atTime(Instant.EPOCH)).hasMessageContaining("kept are 1 to 4");
    assertThatThrownBy(() -> table.atVersion(3).truncate()).hasMessageContaining("only be read");
  }

  @Test
  void cleanUpKeepsWhatMayStillBeReadOrCommitted() {
    append(table, row(1, 1, "a"));
    append(table, row(1, 2, "b"));
    table.compaction(1).run();
    TableWrite running = startAppend(table);
    TableWrite.Receipt receipt = task(running.start(), 0, row(1, 3, "c"));

    table.cleanUp(Duration.ofHours(1));
    assertThat(rows(table.atVersion(2))).containsExactly("1|1|a");
    table.cleanUp(Duration.ZERO);
    assertThat(table.history()).extracting(Commit::version).containsExactly(4L);
    assertThat(dataFiles(root)).hasSize(2);
    running.commit(List.of(receipt));
    assertThat(rows(table)).containsExactly("1|1|a", "1|2|b", "1|3|c");
  }

  @Test
  void writeWhoseFilesWereCleanedUpCannotCommit() {
    append(table, row(1, 1, "a"));
    TableWrite abandoned = startAppend(table);
    task(abandoned.start(), 0, row(1, 2, "orphan"));
    open(later(folder, Duration.ofDays(2))).cleanUp(Duration.ZERO);

    assertThat(dataFiles(root)).hasSize(1);
    assertThatThrownBy(() -> finish(abandoned, row(1, 3, "late")))
        .hasMessageContaining("given it up");
    append(table, row(1, 4, "new"));
    assertThat(rows(table)).containsExactly("1|1|a", "1|4|new");
  }

  @Test
  void writersCleanUpWithoutBeingAsked() {
    overwrite(table, row(1, 1, "a"));
    overwrite(table, row(1, 1, "b"));
    overwrite(open(later(folder, Duration.ofDays(9))), row(1, 1, "c"));
    assertThat(table.history()).extracting(Commit::version).containsExactly(3L, 4L);
    assertThat(dataFiles(root)).hasSize(2);
  }

  @Test
  void compactionKeepsWhatIsCommittedBesideIt() {
    append(table, row(1, 1, "a"));
    append(table, row(1, 2, "b"));
    CellCopy compaction = table.compaction(2);
    CellCopy twin = table.compaction(2);
    append(table, row(1, 1, "newer"));
    compaction.run();
    twin.run();
    assertThat(rows(table)).containsExactly("1|1|newer", "1|2|b");
    assertThat(fileCount(table)).isEqualTo(2);

    CellCopy beforeTruncate = table.compaction(2);
    table.truncate();
    beforeTruncate.run();
    assertThat(rows(table)).isEmpty();
  }

  @Test
  void compactionBringsNothingBack() {
    append(table, row(1, 1, "a"));
    table.delete(new Deletion(List.of(row(1)), Slice.ALL, null));
    open(later(folder, Duration.ofDays(400))).compaction(1).run();
    write(table, row(1, 1, "older than the deletion"), 1000, 0);
    assertThat(rows(table)).isEmpty();
  }

  @Test
  void smallCommitsLeaveFewFiles() {
    int commits = 1000;
    table = open(FaultyVolume.withoutSyncs(folder));
    for (int i = 0; i < commits; i++) {
      append(table, row(i % 10, i, "v"));
    }
    assertThat(rows(table)).hasSize(commits);
    assertThat(table.history()).allMatch(commit -> commit.files() <= 10);
  }

  @Test
  void automaticCompactionRewritesARowOnlyAFewTimes() {
    List<StoredFile> files = new ArrayList<>();
    long size = 200_000;
    long rewritten = 0;
    for (int commit = 0; commit < 1000; commit++) {
      files.add(new StoredFile("a" + commit, "p", Map.of(), size, 1, 0, null));
      List<StoredFile> inputs = AutoMaintenance.choose(files);
      long merged = inputs.stream().mapToLong(StoredFile::dataLength).sum();
      if (files.removeAll(inputs)) {
        files.add(new StoredFile("m" + commit, "p", Map.of(), merged, 1, 0, null));
      }
      rewritten += merged;
      assertThat(files).hasSizeLessThan(16);
    }
    assertThat(rewritten).isLessThan(6 * 1000 * size);
  }

  /** Appends rows of its own, each in a commit that also sets one shared row. */
  static final class Writer {
    static final int COMMITS = 6;

    public static void main(String[] arguments) throws IOException {
      StoreTable table = StoreTable.open(arguments[0], CONFIGURATION);
      int writer = Integer.parseInt(arguments[1]);
      System.out.write('r');
      System.out.flush();
      System.in.read();
      for (int i = 0; i < COMMITS; i++) {
        append(table, row(writer, i, "own"), row(-1, 0, writer + "|" + i));
      }
    }
  }

  @Test
  void eightProcessesLoseNothing() throws Exception {
    List<Process> writers = new ArrayList<>();
    for (int writer = 0; writer < 8; writer++) {
      ProcessBuilder command = new ProcessBuilder(java("128m", Writer.class, root, writer));
      writers.add(Processes.start(command.redirectError(ProcessBuilder.Redirect.INHERIT)));
    }
    for (Process writer : writers) {
      assertThat(writer.getInputStream().read()).isPositive();
    }
    for (Process writer : writers) {
      writer.getOutputStream().close();
    }
    for (Process writer : writers) {
      assertThat(writer.waitFor()).isZero();
    }
    assertThat(rows(table)).hasSize(8 * Writer.COMMITS + 1);
    for (Commit commit : table.history()) {
      if (commit.operation().equals("append")) {
        List<String> added = rows(table.atVersion(commit.version()));
        added.removeAll(rows(table.atVersion(commit.version() - 1)));
        String own = added.stream().filter(row -> row.endsWith("|own")).findAny().orElseThrow();
        assertThat(added).containsExactlyInAnyOrder(own, "-1|0|" + own.replace("|own", ""));
      }
    }
  }
}
