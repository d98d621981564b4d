package io.colonnade.storage.backend.snapshot;

import static io.colonnade.storage.backend.snapshot.Backups.HADOOP;
import static io.colonnade.storage.backend.snapshot.Backups.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.Folders;
import io.colonnade.storage.testing.SampleBackups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cassandra's SSTables, with manifests and schemas in the form that ScyllaDB's source writes. */
class ScyllaMetadataTest {
  private static Path odd;

  @BeforeAll
  static void unpack() {
    odd = SampleBackups.odd();
  }

  @Test
  void theTimeOfADropMayBeInMicroseconds() {
    assertThat(rows(open(odd.resolve("drop-time-in-microseconds"), null).table("mi", "t")))
        .containsExactly("1,x,", "2,y,new");
  }

  @Test
  void theManifestOf2026GivesTheTimeAndTheFiles() {
    assertThat(rows(table("new-manifest-whole", null))).containsExactly("2,b", "3,c");
    assertThatThrownBy(() -> table("new-manifest-file-lost", null))
        .hasMessageContaining("oa-2-big");
  }

  @Test
  void theTokensThatAManifestListsAreHeldAgainstTheFile() throws IOException {
    Path folder = Folders.copy(odd.resolve("new-manifest-whole"), odd.resolve("with-tokens"));
    String manifest = Files.readString(folder.resolve("manifest.json"));
    String listed = "\"first_token\": %d, \"last_token\": %d, \"toc_name\"";
    Files.writeString(
        folder.resolve("manifest.json"),
        manifest.replace("\"toc_name\"", listed.formatted(Long.MIN_VALUE + 1, Long.MAX_VALUE)));
    assertThat(rows(table("with-tokens", null))).containsExactly("2,b", "3,c");
    Files.writeString(
        folder.resolve("manifest.json"), manifest.replace("\"toc_name\"", listed.formatted(1, 2)));
    assertThatThrownBy(() -> rows(table("with-tokens", null))).hasMessageContaining("-big-Data.db");
  }

  @Test
  void aColumnStaysDroppedThoughTheScriptOmitsTheDrop() {
    ReadOnlyBackend snapshot = open(odd.resolve("schema-cql-omits-drop"), "dr");
    assertThat(rows(snapshot.table("dr", "back"))).containsExactly("1,keep,", "2,keep,new");
    assertThat(rows(snapshot.table("dr", "gone"))).containsExactly("1,keep");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter_type",
        "cdc_log",
        "control",
        "drop_index",
        "insert",
        "other_table",
        "row_ttl",
        "two_keyspaces"
      })
  void statementsThatTheReadDoesNotNeedAreNoObstacle(String script) throws IOException {
    String cql = Files.readString(odd.resolve("scripts/" + script + ".cql"));
    assertThat(rows(table("scripts/t", cql))).containsExactly("1,7");
  }

  private static Table table(String folder, String cql) {
    return Snapshots.table(List.of(odd.resolve(folder).toString()), HADOOP, cql, null);
  }

  private static List<String> rows(Table table) {
    return Backups.rows(table).stream().map(row -> String.join(",", row)).sorted().toList();
  }
}
