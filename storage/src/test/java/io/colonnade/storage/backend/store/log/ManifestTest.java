package io.colonnade.storage.backend.store.log;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.copy;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.everything;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.later;
import static io.colonnade.storage.backend.store.Tables.open;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.store.Store;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.backend.store.volume.ChecksummedJson;
import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The format on disk, whole and damaged. */
class ManifestTest {
  private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|-?\\d+|true|false|[\\[\\]{}]");
  private static final List<String> HOSTILE =
      List.of(
          "null",
          "-1",
          "1e999",
          "9".repeat(30),
          "\"\"",
          "\"../../x\"",
          "[]",
          "{}",
          "true",
          "",
          "\"STATIC\"",
          "\"list\"",
          "2147483647",
          "[".repeat(5000),
          "{\"list\":".repeat(5000));

  @TempDir Path root;

  /** Never regenerate these stores: they stand for those that users have. */
  private static Path fixture(int format) throws Exception {
    return Path.of(ManifestTest.class.getResource("/store-v" + format).toURI());
  }

  @Test
  void opensAStoreOfFormatVersion1() throws Exception {
    Store store = Store.open(fixture(1).toString(), CONFIGURATION);
    StoreTable table = store.table("pets", "visits/2027");
    assertThat(store.keyspace("pets")).containsEntry("comment", "simulated");
    assertThat(table.history())
        .extracting(Commit::operation)
        .containsExactly("create", "append", "append", "compact", "delete", "alter");
    assertThat(rows(table.atVersion(2)))
        .containsExactlyInAnyOrder("Rex|1|Ann|first|{'a', 'b'}", "Tom|1|Bob|null|null");
    assertThat(rows(table)).containsExactlyInAnyOrder("Rex|2|Ann|{'c'}", "Tom|1|Bob|null");
  }

  @Test
  void opensAStoreOfFormatVersion2() throws Exception {
    StoreTable table =
        Store.open(fixture(2).toString(), CONFIGURATION).table("pets", "visits/2027");

    assertThat(table.history())
        .extracting(commit -> commit.operation() + " " + commit.files())
        .containsExactly("create 0", "append 20", "compact 1", "append 2", "delete 3", "alter 3");
    assertThat(rows(table.atVersion(2))).containsExactly("Rex|1|Ann|task 19|null");
    assertThat(rows(table.atVersion(4)))
        .containsExactlyInAnyOrder(
            "Rex|1|Ann|task 19|null", "Rex|2|Ann|second|{'c'}", "Tom|1|Bob|null|null");
    assertThat(rows(table)).containsExactlyInAnyOrder("Rex|2|Ann|{'c'}", "Tom|1|Bob|null");
    long committed = table.history().get(3).time().toEpochMilli();
    assertThat(writeTimes(table))
        .allMatch(time -> Math.abs(Long.parseLong(time) / 1000 - committed) < 1000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void storedTableCanBeAppendedToExportedCompactedAndCleanedUp(int format) throws Exception {
    Path source = fixture(format).resolve("pets/visits%2F2027");
    Path copied = root.resolve("t");
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Files.copy(file, copied.resolve(source.relativize(file)));
      }
    }
    StoreTable table = open(folder(copied));
    List<String> before = rows(table.atVersion(2));
    String[] expected = {"Rex|2|Cy|null", "Tom|1|Bob|null"};

    append(table, row("Rex", 2, "Cy", null));
    assertThat(rows(table)).containsExactlyInAnyOrder(expected);
    List<String> times = writeTimes(table);
    TableSchema named = table.schema().named("ks", "t");
    copy(
        table,
        SSTableExport.write(
            named,
            WriteRequest.append(named.columns(), true),
            root + "/out",
            CONFIGURATION,
            SSTableFormat.NB),
        1);
    Table exported = Snapshots.table(List.of(root + "/out/ks/t"), CONFIGURATION, null, null);
    assertThat(rows(exported)).containsExactlyInAnyOrder(expected);
    assertThat(writeTimes(exported)).isEqualTo(times);

    table.compaction(1).run();
    assertThat(rows(table.atVersion(2))).isEqualTo(before);
    assertThat(table.history()).hasSize(8);
    open(later(folder(copied), Duration.ofDays(2))).cleanUp(Duration.ZERO);
    assertThat(rows(table)).containsExactlyInAnyOrder(expected);
    assertThat(writeTimes(table)).isEqualTo(times);
    assertThat(dataFiles(copied)).hasSize(1);
  }

  private static List<String> writeTimes(Table table) {
    return rows(table, everything(List.of(new Field.WriteTime(table.schema().column("owner"))), 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void noticesEveryFlippedByteAndEveryCut(int format) throws Exception {
    byte[] whole = latestManifest(format);
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        assertThatThrownBy(() -> ManifestJson.parse(damaged, "the file"))
            .isInstanceOf(ColonnadeException.class)
            .hasMessageStartingWith("the file");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void hostileContentWithAValidChecksumEndsInAResultOrAClearError(int format) throws Exception {
    String whole = new String(ChecksummedJson.unseal(latestManifest(format)), UTF_8);
    int refused = 0;
    for (Matcher token = TOKEN.matcher(whole); token.find(); ) {
      for (String hostile : HOSTILE) {
        String changed = whole.substring(0, token.start()) + hostile + whole.substring(token.end());
        try {
          assertThat(
                  ManifestJson.parse(
                          ChecksummedJson.seal(changed.getBytes(UTF_8), format), "the file")
                      .own()
                      .files())
              .noneMatch(file -> file.name().contains(".."));
        } catch (ColonnadeException e) {
          assertThat(e).hasMessageStartingWith("the file is damaged");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void damagedLatestManifestIsAnErrorAndNotAnOlderTable() throws IOException {
    append(StoreTable.create(folder(root), READINGS), row(1, 1, "a"));
    Path latest = root.resolve("_manifest/000000000000000002.json");
    String content = Files.readString(latest);

    Files.writeString(latest, content.substring(0, 100));
    assertThatThrownBy(() -> open(folder(root))).hasMessageContaining(latest + " is damaged");
    Files.writeString(latest, content.replace("\"formatVersion\":2", "\"formatVersion\":3"));
    assertThatThrownBy(() -> open(folder(root))).hasMessageContaining("format version 3");
  }

  private static byte[] latestManifest(int format) throws Exception {
    return Files.readAllBytes(
        fixture(format).resolve("pets/visits%2F2027/_manifest/000000000000000006.json"));
  }
}
