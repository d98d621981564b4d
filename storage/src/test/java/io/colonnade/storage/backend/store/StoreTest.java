package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.finish;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.schema;
import static io.colonnade.storage.backend.store.Tables.startAppend;
import static io.colonnade.storage.backend.store.Tables.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableChanged;
import io.colonnade.storage.table.TableWrite;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keyspaces, tables and their definitions. */
class StoreTest {
  @TempDir Path root;
  private Store store;

  @BeforeEach
  void createKeyspace() {
    store = Store.open(root.resolve("store").toString(), CONFIGURATION);
    store.createKeyspace("ks", Map.of("comment", "pets"));
  }

  @Test
  void listsWhatWasCreatedUntilItIsDropped() {
    append(store.createTable(READINGS), row(1, 1, "a"));
    assertThat(store.keyspaces()).containsExactly("ks");
    assertThat(store.keyspace("ks")).containsExactly(Map.entry("comment", "pets"));
    assertThat(store.tables("ks")).containsExactly("t");
    assertThat(store.table("ks", "T")).isNull();
    assertThatThrownBy(() -> store.createTable(READINGS)).hasMessageContaining("already exists");
    assertThatThrownBy(() -> store.createTable(READINGS.named("other", "t")))
        .hasMessageContaining("no keyspace other");

    store.dropKeyspace("ks");
    assertThat(store.keyspace("ks")).isNull();
    assertThat(root.resolve("store")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"..", ".", "../../x", "a/b", "a.b", "\"q'", "%41", "a:b", "*", "é 猫", "_manifest"})
  void namesStayNames(String name) {
    store.createKeyspace(name, Map.of());
    append(store.createTable(READINGS.named(name, name)), row(1, 1, "a"));

    assertThat(store.keyspaces()).containsExactlyInAnyOrder("ks", name);
    assertThat(store.tables(name)).containsExactly(name);
    assertThat(rows(store.table(name, name))).containsExactly("1|1|a");
    assertThat(root.resolve("store").relativize(dataFiles(root).get(0)).normalize().getNameCount())
        .isEqualTo(5);
    store.dropKeyspace(name);
    assertThat(store.keyspaces()).containsExactly("ks");
  }

  @Test
  void refusesNamesThatNoFolderCanHave() {
    for (String name : List.of("", "x".repeat(201), "\ud800")) {
      assertThatThrownBy(() -> store.createKeyspace(name, Map.of()))
          .hasMessageContaining("cannot name a keyspace");
      assertThat(store.table("ks", name)).isNull();
    }
  }

  @Test
  void keepsEveryPartOfADefinition() {
    TableSchema schema =
        schema(
            """
            CREATE TYPE ks.spot (x double, "Tags" frozen<set<text>>);
            CREATE TABLE ks.t (z text, "A b" uuid, c frozen<spot>, t timestamp, s int static,
              u spot, m map<text, frozen<list<tuple<int, inet>>>>, e vector<float, 3>,
              PRIMARY KEY ((z, "A b"), c, t))
              WITH CLUSTERING ORDER BY (c ASC, t DESC) AND comment = 'it''s';""");
    store.createTable(schema);
    assertThat(store.table("ks", "t").schema()).isEqualTo(schema);
  }

  @Test
  void leavesOtherFilesAlone() throws IOException {
    Path foreign = Files.createDirectories(root.resolve("store/ks/t")).resolve("nb-1-big-Data.db");
    Files.writeString(foreign, "Cassandra's");
    assertThatThrownBy(() -> store.createTable(READINGS)).hasMessageContaining("nb-1-big-Data.db");
    assertThatThrownBy(() -> store.dropTable("ks", "t")).hasMessageContaining("no table ks.t");
    store.dropKeyspace("ks");
    assertThat(foreign).exists();
  }

  @Test
  void tellsAStoreFromADataDirectory() throws IOException {
    Files.createFile(
        Files.createDirectories(root.resolve("data/ks/t-01")).resolve("nb-1-big-Data.db"));
    assertThat(Store.isStore(root + "/store", CONFIGURATION)).isTrue();
    assertThat(Store.isStore(root + "/new", CONFIGURATION)).isTrue();
    assertThat(Store.isStore(root + "/data", CONFIGURATION)).isFalse();
    assertThat(Store.isStore(root + "/data/ks/t-01", CONFIGURATION)).isFalse();
  }

  @Test
  void stagedTableShowsOnlyOnceCommitted() {
    TableWrite aborted = startAppend(store.stageTable(READINGS, false));
    aborted.abort(List.of(task(aborted.start(), 0, row(1, 1, "aborted"))));
    assertThat(root.resolve("store/ks/t")).doesNotExist();

    TableWrite first = startAppend(store.stageTable(READINGS, false));
    TableWrite second = startAppend(store.stageTable(READINGS, false));
    TableWrite.Receipt receipt = task(first.start(), 0, row(1, 1, "first"));
    assertThat(store.tables("ks")).isEmpty();
    first.commit(List.of(receipt));
    assertThatThrownBy(() -> finish(second, row(2, 2, "b"))).hasMessageContaining("already exists");
    assertThat(rows(store.table("ks", "t"))).containsExactly("1|1|first");
  }

  @Test
  void writeNeverLandsInALaterTableOfTheSameName() {
    TableWrite beforeReplace = startAppend(store.createTable(READINGS));
    append(store.stageTable(schema("name text PRIMARY KEY"), true), row("Rex"));
    assertThatThrownBy(() -> finish(beforeReplace, row(1, 1, "a")))
        .hasMessageContaining("replaced");
    assertThat(rows(store.table("ks", "t"))).containsExactly("Rex");

    TableWrite beforeDrop = startAppend(store.table("ks", "t"));
    store.dropTable("ks", "t");
    store.createTable(READINGS);
    assertThatThrownBy(() -> finish(beforeDrop, row("Tom"))).hasMessageContaining("dropped");
    assertThat(rows(store.table("ks", "t"))).isEmpty();
  }

  @Test
  void droppedColumnComesBackEmpty() {
    StoreTable before = store.createTable(READINGS);
    append(before, row(1, 1, "old"));
    TableWrite running = startAppend(before);
    Column v = READINGS.column("v");
    store.alterTable(
        "ks", "t", List.of(new Column("w", ScalarType.INT, Column.Kind.REGULAR)), List.of(v));
    assertThat(rows(store.table("ks", "t"))).containsExactly("1|1|null");
    assertThatThrownBy(() -> TableChanged.requireColumns(before.pin(), before.schema(), List.of(v)))
        .hasMessageContaining("no column v");

    store.alterTable("ks", "t", List.of(v), List.of());
    assertThatThrownBy(() -> finish(running, row(1, 1, "stale"))).hasMessageContaining("Column v");
    StoreTable after = store.table("ks", "t");
    append(after, row(1, 2, 7, "new"));
    assertThat(rows(after)).containsExactly("1|1|null|null", "1|2|7|new");
    after.compaction(1).run();
    assertThat(rows(after)).containsExactly("1|1|null|null", "1|2|7|new");
    assertThat(rows(after.atVersion(2))).containsExactly("1|1|old");

    try (RowWriter writer = startAppend(after).start().rows(0, 0, new Counters())) {
      assertThatThrownBy(() -> writer.write(row(1, 3, 7, "hidden"), 1000, 0))
          .hasMessageContaining("column v was once dropped");
    }
  }

  @Test
  void valuesFromTheFutureDoNotComeBackWithTheirColumn() {
    StoreTable table = store.createTable(READINGS);
    TableWrite write = startAppend(table);
    try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
      writer.write(row(1, 1, "stamped in nanoseconds"), 1_800_000_000_000_000_000L, 0);
      write.commit(List.of(writer.finish()));
    }
    List<Column> v = List.of(READINGS.column("v"));
    table.alter(List.of(), v);

    assertThatThrownBy(() -> table.alter(v, List.of())).hasMessageContaining("compact the table");
    table.compaction(1).run();
    table.alter(v, List.of());
    assertThat(rows(table)).containsExactly("1|1|null");
  }

  @Test
  void copyThatADropWouldHideIsRefused() {
    StoreTable source = store.createTable(READINGS.named("ks", "source"));
    append(source, row(1, 1, "a"), row(1, 2, "b"), row(1, 3, "c"));
    StoreTable target = store.createTable(READINGS);
    List<Column> v = List.of(READINGS.column("v"));
    target.alter(v, v);

    assertThatThrownBy(() -> Tables.copy(source, startAppend(target), 1))
        .hasMessageContaining("column v was once dropped");
  }

  @Test
  void refusesAlterationsThatCassandraRefuses() {
    StoreTable table = store.createTable(READINGS);
    Column v = READINGS.column("v");
    Column retyped = new Column("v", ScalarType.INT, Column.Kind.REGULAR);
    Column counter = new Column("n", ScalarType.COUNTER, Column.Kind.REGULAR);
    assertThatThrownBy(() -> table.alter(List.of(), List.of(READINGS.column("c"))))
        .hasMessageContaining("primary key");
    assertThatThrownBy(() -> table.alter(List.of(v), List.of()))
        .hasMessageContaining("already has");
    assertThatThrownBy(() -> table.alter(List.of(retyped), List.of(v)))
        .hasMessageContaining("was a regular text");
    assertThatThrownBy(() -> table.alter(List.of(counter), List.of()))
        .hasMessageContaining("counter");
    assertThat(table.version()).isEqualTo(1);
  }

  /** The local disk under a scheme that promises nothing, as an object store's does. */
  public static final class OtherFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("other:///");
    }
  }

  @Test
  void fileSystemWithoutAtomicRenameIsOnlyRead() {
    append(store.createTable(READINGS), row(1, 1, "a"));
    Configuration configuration = new Configuration(false);
    configuration.set("fs.other.impl", OtherFileSystem.class.getName());
    Store other = Store.open("other://" + root + "/store", configuration);
    StoreTable table = other.table("ks", "t");

    assertThat(rows(table)).containsExactly("1|1|a");
    List<Runnable> writes =
        List.of(
            () -> startAppend(table),
            table::truncate,
            () -> table.compaction(1).run(),
            () -> table.cleanUp(Duration.ZERO),
            () -> other.dropTable("ks", "t"),
            () -> other.createKeyspace("more", Map.of()));
    for (Runnable write : writes) {
      assertThatThrownBy(write::run).hasMessageContaining("would not be atomic");
    }
  }
}
