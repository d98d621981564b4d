package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.everything;
import static io.colonnade.storage.backend.store.Tables.fileCount;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.forEachRow;
import static io.colonnade.storage.backend.store.Tables.java;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.schema;
import static io.colonnade.storage.backend.store.Tables.startAppend;
import static io.colonnade.storage.backend.store.Tables.task;
import static io.colonnade.storage.backend.store.Tables.withBuffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.testing.Processes;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unsorted and repeated input, in more than a task's memory. */
class SortingTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({"3, 5000, 300000", "5000, 3, 300000", "40, 300, 100000000", "1, 20000, 290000"})
  void lastRowWithAKeyWinsWhole(int keys, int clusterings, long bufferBytes) {
    TableSchema schema = schema("k int, c int, a int, b int, PRIMARY KEY (k, c)");
    StoreTable table = StoreTable.create(folder(root), schema);
    Random random = new Random(keys);
    Map<String, String> expected = new HashMap<>();
    TableWrite write = startAppend(table);
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    for (int task = 0; task < 2; task++) {
      Values[] rows = new Values[30_000];
      for (int i = 0; i < rows.length; i++) {
        int k = random.nextInt(keys);
        int c = random.nextInt(clusterings) - clusterings / 2;
        Integer a = random.nextInt(5) == 0 ? null : random.nextInt();
        int b = random.nextInt();
        rows[i] = row(k, c, a, b);
        expected.put(k + "|" + c, k + "|" + c + "|" + a + "|" + b);
      }
      receipts.add(task(withBuffer(write.start(), bufferBytes), task, rows));
    }
    write.commit(receipts);
    assertThat(new TreeSet<>(rows(table))).isEqualTo(new TreeSet<>(expected.values()));
    assertThat(dataFiles(root)).hasSizeLessThanOrEqualTo(2 * 32 + 1);
  }

  @ParameterizedTest
  @CsvSource({"1, false", "7919, true"})
  void runsAreMergedOnlyIfTheirRowsInterleave(int stride, boolean merged) {
    StoreTable table = StoreTable.create(folder(root), READINGS);
    Values[] rows = new Values[5000];
    Arrays.setAll(rows, i -> row(i % 10, i * stride % rows.length, "v"));
    TableWrite write = startAppend(table);
    write.commit(List.of(task(withBuffer(write.start(), 300_000), 0, rows)));
    assertThat(rows(table)).hasSize(rows.length);
    assertThat(fileCount(table)).isEqualTo(merged ? 1 : 5);
  }

  @Test
  void hundredsOfTasksMayWriteToOnePartition() {
    StoreTable table = StoreTable.create(FaultyVolume.withoutSyncs(folder(root)), READINGS);
    Random random = new Random(1);
    Map<Integer, String> expected = new TreeMap<>();
    TableWrite write = startAppend(table);
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    for (int task = 0; task < 300; task++) {
      Values[] rows = new Values[30];
      for (int i = 0; i < rows.length; i++) {
        // One row that all share, a stretch that overlaps the next task's, and some anywhere.
        int c = i == 0 ? 3000 : i < 25 ? 20 * task + i : random.nextInt(6000);
        String v = random.nextInt(20) == 0 ? null : "task " + task;
        rows[i] = row(1, c, v);
        expected.put(c, "1|" + c + "|" + v);
      }
      receipts.add(task(write.start(), task, rows));
    }
    write.commit(receipts);
    Slice early = new Slice(new Position(row(100), false), new Position(row(900), false));
    Slice late = new Slice(new Position(row(2990), false), new Position(row(3500), false));
    ScanRequest slices =
        new ScanRequest(
            Tables.textFields(READINGS),
            null,
            List.of(early, late),
            Instant.now(),
            Splitting.into(1));

    assertThat(rows(table.atVersion(2))).isEqualTo(List.copyOf(expected.values()));
    assertThat(fileCount(table)).isLessThan(8);
    assertThat(rows(table)).isEqualTo(List.copyOf(expected.values()));
    expected.keySet().removeIf(c -> c < 100 || (c >= 900 && c < 2990) || c >= 3500);
    assertThat(rows(table.atVersion(2), slices)).isEqualTo(List.copyOf(expected.values()));
  }

  @Test
  void mergingRunsKeepsAColumnThatWasOnceDropped() {
    List<Column> v = List.of(READINGS.column("v"));
    StoreTable.create(folder(root), READINGS).alter(v, v);
    StoreTable table = Tables.open(folder(root));
    Values[] rows = new Values[5000];
    Arrays.setAll(rows, i -> row(i % 10, i * 7919 % rows.length, "v"));
    TableWrite write = startAppend(table);
    write.commit(List.of(task(withBuffer(write.start(), 300_000), 0, rows)));

    assertThat(fileCount(table)).isEqualTo(1);
    assertThat(rows(table)).hasSize(rows.length).allMatch(row -> row.endsWith("|v"));
  }

  @Test
  void givenAndAssignedTimestampsMixInOneTask() {
    StoreTable table = StoreTable.create(folder(root), READINGS);
    TableWrite write = startAppend(table);
    try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
      writer.write(row(1, 1, "now"), RowWriter.ASSIGN_TIMESTAMP, 0);
      writer.write(row(1, 1, "past"), 5, 0);
      long[] edges = {Long.MIN_VALUE + 1, -1, 0, Long.MAX_VALUE};
      for (int i = 0; i < edges.length; i++) {
        writer.write(row(1, 2 + i, "edge"), edges[i], 0);
      }
      write.commit(List.of(writer.finish()));
    }
    assertThat(rows(table)).startsWith("1|1|now");
    assertThat(rows(table, everything(List.of(new Field.WriteTime(READINGS.column("v"))), 1)))
        .endsWith("-9223372036854775807", "-1", "0", "9223372036854775807");
  }

  @Test
  void refusesRowsThatNoServerCouldRead() {
    TableSchema schema = schema("k text, c text, v int, PRIMARY KEY (k, c)");
    StoreTable table = StoreTable.create(folder(root), schema);
    String tooLong = "x".repeat(65_536);
    Map.of(
            "key column k is null", row(null, "c", 1),
            "key column c is null", row("k", null, 1),
            "partition key has 0 bytes", row("", "c", 1),
            "partition key has 65536 bytes", row(tooLong, "c", 1),
            "clustering columns have 65536 bytes", row("k", tooLong, 1),
            "8 bytes to column v", row("k", "c", 1L))
        .forEach(
            (message, row) ->
                assertThatThrownBy(() -> append(table, row("good", "c", 1), row))
                    .isInstanceOf(ColonnadeException.class)
                    .hasMessageContaining(message));
    try (RowWriter writer = startAppend(table).start().rows(0, 0, new Counters())) {
      writer.write(row("k", "c", 1), 1, 630_720_000);
      assertThatThrownBy(writer::finish).hasMessageContainingAll("k = 'k'", "2038");
    }
    assertThat(table.version()).isEqualTo(1);
    assertThat(dataFiles(root)).isEmpty();
  }

  @Test
  void defaultTtlApplies() {
    TableSchema schema =
        schema("CREATE TABLE ks.t (k int PRIMARY KEY, v text) WITH default_time_to_live = 100");
    StoreTable table = StoreTable.create(folder(root), schema);
    append(table, row(1, "a"));
    Instant later = Instant.now().plusSeconds(100);
    assertThat(rows(table)).containsExactly("1|a");
    assertThat(rows(table, new ScanRequest(List.of(), null, Slice.ALL, later, Splitting.into(1))))
        .isEmpty();
  }

  @Test
  void rawPartitionsMayComeInAnyOrderAndSize() {
    StoreTable source = StoreTable.create(folder(root.resolve("source")), READINGS);
    Stream<Values> large = IntStream.range(0, 2000).mapToObj(c -> row(7, c, "large"));
    Stream<Values> small = IntStream.range(0, 300).mapToObj(k -> row(k, -1, "small"));
    append(source, Stream.concat(large, small).toArray(Values[]::new));
    Slice slice = new Slice(new Position(row(10), false), new Position(row(20), true));
    source.delete(new Deletion(List.of(row(7), row(8)), List.of(slice), null));

    StoreTable target = StoreTable.create(folder(root.resolve("target")), READINGS);
    TableWrite write = startAppend(target);
    try (CellWriter writer = withBuffer(write.start(), 50_000).cells(0, 0, new Counters())) {
      for (int k = 0; k < 300; k++) {
        ScanPlan<CellReader> plan =
            source
                .pin()
                .planCells(
                    new ScanRequest(
                        List.of(), List.of(row(k)), Slice.ALL, Instant.now(), Splitting.into(1)));
        Tables.drain(plan, writer);
      }
      write.commit(List.of(writer.finish()));
    }
    assertThat(rows(target)).hasSize(2289).isEqualTo(rows(source));
    assertThat(target.history().get(1).files()).isLessThan(12);
  }

  /** Writes shuffled rows of 100 bytes, eleven times the heap in all. */
  static final class Flood {
    static final int HEAP_MEGABYTES = 64;
    static final int ROWS = 11 * HEAP_MEGABYTES * (1 << 20) / 100;

    public static void main(String[] arguments) {
      TableWrite write = startAppend(StoreTable.open(arguments[0], CONFIGURATION));
      try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
        for (long i = 0; i < ROWS; i++) {
          int shuffled = (int) (i * 1_000_003 % ROWS);
          writer.write(
              row(shuffled % 200, shuffled, "x".repeat(92)), RowWriter.ASSIGN_TIMESTAMP, 0);
        }
        write.commit(List.of(writer.finish()));
      }
    }
  }

  @Test
  @Tag("slow")
  void shuffledInputOfTenTimesTheHeapCompletes() {
    StoreTable table = StoreTable.create(folder(root), READINGS);
    Processes.run(java(Flood.HEAP_MEGABYTES + "m", Flood.class, root));
    BitSet seen = new BitSet();
    List<Field> clustering = List.of(new Field.Value(READINGS.column("c")));
    forEachRow(table, everything(clustering, 1), c -> seen.flip(Integer.parseInt(c)));
    assertThat(seen.nextClearBit(0)).isEqualTo(Flood.ROWS);
    assertThat(fileCount(table)).isEqualTo(1);
  }
}
