package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.UNPACKABLE;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.open;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.startAppend;
import static io.colonnade.storage.backend.store.Tables.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.store.log.CleanUp;
import io.colonnade.storage.backend.store.log.Commit;
import io.colonnade.storage.backend.store.log.Manifest;
import io.colonnade.storage.backend.store.log.ManifestFolder;
import io.colonnade.storage.backend.store.log.ManifestJson;
import io.colonnade.storage.backend.store.log.ManifestLog;
import io.colonnade.storage.backend.store.log.StoredFile;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.table.TableWrite;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What commits leave on disk. */
class LayoutTest {
  @TempDir Path root;

  @Test
  void commitChangesNoFileOfItsTasks() throws IOException {
    StoreTable table = StoreTable.create(folder(root), READINGS);
    TableWrite write = startAppend(table);
    List<TableWrite.Receipt> receipts =
        List.of(
            task(write.start(), 0, row(1, 1, UNPACKABLE)), task(write.start(), 1, row(1, 1, "a")));
    Map<Path, ByteBuffer> before = contents(root.resolve("_data"));

    write.commit(receipts);

    assertThat(contents(root.resolve("_data"))).hasSize(8 + 1).isEqualTo(before);
    assertThat(rows(table)).containsExactly("1|1|a");
  }

  @Test
  void smallCommitIsTwoSmallFiles() throws IOException {
    StoreTable table = StoreTable.create(FaultyVolume.withoutSyncs(folder(root)), READINGS);
    for (int i = 0; i < 100; i++) {
      append(table, row(i, 1, "a"), row(i, 2, "b"));
    }

    Map<Path, ByteBuffer> files = contents(root);
    assertThat(files).hasSize(2 * (int) table.version() - 1);
    assertThat(files.values().stream().mapToLong(ByteBuffer::capacity).sum())
        .isLessThan(100 * 7000);
    assertThat(root.resolve("_data").toFile().list()).hasSizeBetween(1, 2);
  }

  @Test
  void commitsShareTheListsOfALargeTable() throws IOException {
    ManifestLog log = logOfNewTable();
    Random random = new Random(1);
    List<Set<StoredFile>> expected = new ArrayList<>();
    for (int commit = 0; commit < 150; commit++) {
      List<StoredFile> added = new ArrayList<>();
      for (int i = commit == 0 ? 2000 : 1 + random.nextInt(4); i > 0; i--) {
        added.add(new StoredFile("c" + commit, "f" + i, Map.of(), 1, 1, 0, null));
      }
      Manifest last = log.requireLatest();
      int odds = commit == 140 ? 1 : 1000;
      List<StoredFile> removed =
          last.files().stream().filter(file -> random.nextInt(odds) == 0).toList();
      expected.add(
          Set.copyOf(log.commit(last, "append", next -> next.compacted(removed, added)).files()));
    }

    ManifestLog reader = new ManifestLog(log.table());
    for (int commit = 0; commit < expected.size(); commit++) {
      List<StoredFile> files = reader.read(commit + 2).files();
      assertThat(files).hasSameSizeAs(expected.get(commit));
      assertThat(expected.get(commit).containsAll(files)).isTrue();
    }
    // Each version's 2,000 entries would take 160 KB.
    assertThat(contents(root).values().stream().mapToLong(ByteBuffer::capacity).sum())
        .isLessThan(150 * 6000);
    CleanUp.run(log, Duration.ZERO);
    assertThat(contents(root)).hasSize(1 + log.readStored(151).lists().size());
    assertThat(Set.copyOf(new ManifestLog(log.table()).requireLatest().files()))
        .isEqualTo(expected.get(149));
  }

  @Test
  void missingListIsAnErrorAndNotASmallerTable() throws IOException {
    ManifestLog log = logOfNewTable();
    List<StoredFile> added =
        IntStream.range(0, 50)
            .mapToObj(i -> new StoredFile("c", "f" + i, Map.of(), 1, 1, 0, null))
            .toList();
    log.commit(log.requireLatest(), "append", next -> next.adding(added));
    String list = log.readStored(2).lists().get(0).name();
    Files.delete(root.resolve("_manifest/" + list));

    assertThatThrownBy(() -> open(folder(root))).hasMessageContaining(list + " is missing");
  }

  @ParameterizedTest
  @ValueSource(ints = {9_998, 19_998})
  void laterVersionsAreKeptInShards(int start) throws IOException {
    Manifest empty = logOfNewTable().requireLatest();
    Manifest late =
        new Manifest(
            start,
            empty.time(),
            "create",
            empty.tableId(),
            READINGS,
            empty.marks(),
            Map.of(),
            List.of());
    byte[] content = ManifestJson.serialize(new ManifestJson.Stored(2, late, List.of()));
    Path manifests = root.resolve("_manifest");
    Files.delete(manifests.resolve(ManifestFolder.nameOf(1)));
    Files.write(
        manifests.resolve(ManifestFolder.nameOf(start)),
        ChecksummedJson.seal(ChecksummedJson.unseal(content), 1));

    for (int i = 0; i < 4; i++) {
      append(open(folder(root)), row(1, i, "v"));
    }

    // An earlier release must find the first manifest of the new format, to refuse the table.
    assertThat(manifests.resolve(ManifestFolder.nameOf(start + 1))).exists();
    assertThat(manifests.resolve("0000000000000" + (start + 2) / 10_000).toFile().list())
        .hasSize(3);
    StoreTable table = open(folder(root));
    for (int i = 0; i <= 4; i++) {
      assertThat(rows(table.atVersion(start + i))).hasSize(i);
    }
    assertThat(table.atTime(Instant.now()).version()).isEqualTo(start + 4);
    table.cleanUp(Duration.ZERO);
    assertThat(table.history()).extracting(Commit::version).containsExactly(start + 4L);
    assertThat(rows(open(folder(root)))).hasSize(4);
  }

  private ManifestLog logOfNewTable() {
    Folder folder = FaultyVolume.withoutSyncs(folder(root));
    StoreTable.create(folder, READINGS);
    return new ManifestLog(folder);
  }

  private static Map<Path, ByteBuffer> contents(Path folder) throws IOException {
    Map<Path, ByteBuffer> contents = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
      }
    }
    return contents;
  }
}
