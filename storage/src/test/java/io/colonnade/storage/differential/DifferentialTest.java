package io.colonnade.storage.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.copy.CopiedKeys;
import io.colonnade.storage.copy.CopyTarget;
import io.colonnade.storage.copy.HiddenRows;
import io.colonnade.storage.copy.LiveRow;
import io.colonnade.storage.copy.LiveRows;
import io.colonnade.storage.copy.Rekeying;
import io.colonnade.storage.copy.RowReplay;
import io.colonnade.storage.copy.ShuffledRows;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DifferentialTest {
  private static final long SEED = Long.getLong("differential.seed", 1);

  /** For each of the four histories: one a format, and one through our writer. */
  private static final int OPERATIONS = Integer.getInteger("differential.operations", 12_000) / 4;

  private static final int OPERATIONS_A_TABLE = 500;
  private static final List<String> COMPRESSION =
      List.of(
          "{'class': 'LZ4Compressor', 'chunk_length_in_kb': 1}",
          "{'class': 'SnappyCompressor', 'chunk_length_in_kb': 4}",
          "{'class': 'DeflateCompressor', 'chunk_length_in_kb': 2}",
          "{'class': 'ZstdCompressor'}",
          "{'enabled': false}",
          "{'class': 'LZ4Compressor', 'chunk_length_in_kb': 2, 'min_compress_ratio': 1.5}",
          "{'class': 'NoopCompressor'}");
  private static final Configuration HADOOP = new Configuration();

  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(strings = {"nb", "oa", "da"})
  void filesAndTheirCopiesReadAsTheNodeDoes(String format) throws IOException {
    try (CassandraNode node =
            CassandraNode.builder()
                .format(format)
                .yaml("column_index_size", "1KiB")
                .yaml("flush_compression", "table")
                .yaml("uuid_sstable_identifiers_enabled", format.equals("da"))
                .start();
        Oracle oracle = new Oracle(node, "differential", 1)) {
      long rows = 0;
      for (int i = 0; i < OPERATIONS / OPERATIONS_A_TABLE; i++) {
        rows += compareTable(node, oracle, format, i);
      }
      assertThat(rows).as("rows compared").isGreaterThan(OPERATIONS / 4);
    }
  }

  @Test
  void ourWriterAndCompactionLeaveWhatTheNodeHolds() {
    try (Oracle oracle = new Oracle(CassandraNode.shared(), "mirrored", 1)) {
      for (int i = 0; i < OPERATIONS / OPERATIONS_A_TABLE; i++) {
        Dice dice = dice("writer", i);
        RandomTable table = RandomTable.of("t" + i, dice);
        oracle.create(table, COMPRESSION.get(0));
        String cql = RandomType.USER_TYPE + ";" + table.create(COMPRESSION.get(0));
        StoreTable store =
            StoreTable.create(
                Folder.of(scratch.resolve(table.name()).toString(), HADOOP),
                CqlParser.parseTable(cql, oracle.keyspace(), table.name()));
        Mirror mirror = new Mirror(oracle, table, store, new History(table, dice), dice);
        ChangeComparison changes = new ChangeComparison(oracle, table, dice("versions", i));
        changes.record(store);
        for (int round = 0; round < 5; round++) {
          mirror.insert(OPERATIONS_A_TABLE / 5 - 2);
          mirror.delete();
          mirror.delete();
          if (dice.oneIn(3)) {
            store.compaction(1).run();
          }
          new Comparison(oracle, table, dice).check("store, seed " + SEED, store, 3);
          changes.record(store);
        }
        assertThat(changes.check("versions, seed " + SEED)).isPositive();
      }
    }
  }

  @Tag("slow")
  @Test
  void divergedReplicasMergeToAReadAtAll() {
    List<CassandraNode> ring = CassandraNode.builder().startRing(3);
    try (Oracle oracle = new Oracle(ring.get(0), "replicated", 3)) {
      for (int i = 0; i < 6; i++) {
        Dice dice = dice("replicas", i);
        RandomTable table = RandomTable.of("t" + i, dice);
        oracle.create(table, COMPRESSION.get(i));
        List<Path> snapshots = new ArrayList<>();
        for (CassandraNode replica : ring) {
          // Each replica is given, as a file, a history that the other two never see.
          RandomTable source = table.named(table.name() + "_" + snapshots.size());
          oracle.create(source, COMPRESSION.get(i));
          oracle.executeAll(
              Stream.generate(new History(source, dice)::next).limit(150).toList(), dice);
          Path files = replica.snapshot(oracle.keyspace(), source.name());
          replica.importSSTables(oracle.keyspace(), table.name(), files, false);
          snapshots.add(replica.snapshot(oracle.keyspace(), table.name()));
        }
        assertThat(new Comparison(oracle, table, dice).check("replicas", open(snapshots), 12))
            .isPositive();
      }
    } finally {
      ring.forEach(CassandraNode::close);
    }
  }

  private long compareTable(CassandraNode node, Oracle oracle, String format, int number)
      throws IOException {
    Dice dice = dice(format, number);
    boolean counters = number % 11 == 5;
    RandomTable plain = RandomTable.of("t" + number, dice);
    RandomTable table =
        counters ? plain.withCounters() : number % 7 == 3 ? plain.withCompactStorage() : plain;
    oracle.create(
        table, COMPRESSION.get(Math.floorMod(number + format.charAt(0), COMPRESSION.size())));
    History history = new History(table, dice);
    int flushes = dice.pick(List.of(1, 2, 4, 5, 10));
    ChangeComparison changes = new ChangeComparison(oracle, table, dice("changes", number));
    for (int flush = 0; flush < flushes; flush++) {
      oracle.executeAll(
          Stream.generate(history::next).limit(OPERATIONS_A_TABLE / flushes).toList(), dice);
      node.flush(oracle.keyspace(), table.name());
      if (dice.oneIn(12)) {
        node.compact(oracle.keyspace(), table.name());
      }
      // The server takes back no column of a user type.
      List<RandomTable.Part> droppable =
          table.values().stream().filter(part -> !part.type().cql().contains("band")).toList();
      if (!counters && !table.compact() && !droppable.isEmpty() && dice.oneIn(15)) {
        RandomTable.Part part = dice.pick(droppable);
        String alter = "ALTER TABLE " + table.name();
        oracle.execute(alter + " DROP " + part.name() + " USING TIMESTAMP " + history.timestamp());
        oracle.execute(alter + " ADD " + table.definition(part));
      }
      Path state = node.snapshot(oracle.keyspace(), table.name());
      changes.record(() -> open(List.of(state)).pin());
    }
    Path snapshot = node.snapshot(oracle.keyspace(), table.name());
    assertThat(snapshot).isDirectoryContaining("glob:**/" + format + "-*-Data.db");
    String where = format + ", seed " + SEED;
    long rows = new Comparison(oracle, table, dice).check(where, open(List.of(snapshot)), 25);
    // The same files at another instant differ only by what expires.
    changes.record(() -> open(List.of(snapshot)).pin());
    changes.check(where);
    if (!counters) {
      compareCopies(node, oracle, table, snapshot, dice);
    }
    return rows;
  }

  /** Copies each file into a store, compacts that, and loads it back into another table. */
  private void compareCopies(
      CassandraNode node, Oracle oracle, RandomTable table, Path snapshot, Dice dice)
      throws IOException {
    RandomTable twin = table.named(table.name() + "_twin");
    Path folder = Files.createTempDirectory(scratch, "copies");
    var schema = open(List.of(snapshot)).schema().named(oracle.keyspace(), twin.name());
    StoreTable store =
        StoreTable.create(Folder.of(folder.resolve("store").toString(), HADOOP), schema);
    WriteRequest append = WriteRequest.append(schema.columns(), true);
    for (Path single : oneFolderAFile(snapshot, folder)) {
      copy(open(List.of(single)), store.write(append));
    }
    Comparison comparison = new Comparison(oracle, table, dice);
    comparison.check("copy in a store", store, 5);
    store.compaction(1).run();
    comparison.check("compacted store", store, 5);
    assertThat(hidden(open(List.of(snapshot)), store)).isEqualTo(HiddenRows.Count.NONE);
    if (schema.layout() == TableSchema.Layout.CQL) {
      StoreTable sorted =
          StoreTable.create(Folder.of(folder.resolve("sorted").toString(), HADOOP), schema);
      copyThroughShuffle(store, sorted.write(append));
      comparison.check("shuffled rows", sorted, 2);
    }

    copy(store, SSTableExport.write(schema, append, folder.toString(), HADOOP, SSTableFormat.NB));
    oracle.create(twin, COMPRESSION.get(0));
    Path exported = folder.resolve(oracle.keyspace()).resolve(twin.name());
    node.importSSTables(oracle.keyspace(), twin.name(), exported, true);
    new Comparison(oracle, twin, dice).check("export, read by the node", store, 8);
  }

  private static HiddenRows.Count hidden(Table source, Table copy) {
    HiddenRows check =
        HiddenRows.plan(null, copy.schema(), new CopyTarget(copy.pin(), CopiedKeys.ALL, 2), 3);
    ScanPlan<CellReader> cells = allCells(source);
    HiddenRows.Count hidden = HiddenRows.Count.NONE;
    for (Split split : cells.splits()) {
      try (CellReader reader = cells.readers().open(split, new Counters())) {
        hidden = hidden.plus(check.count(reader, () -> {}));
      }
    }
    return hidden;
  }

  /** Takes the path of a copy into another primary key, here with the same one. */
  private static void copyThroughShuffle(Table from, TableWrite to) {
    ShuffledRows form = new ShuffledRows(from.schema());
    Rekeying rekeying = new Rekeying(from.schema(), from.schema());
    Map<byte[], byte[]> sorted = new TreeMap<>(form);
    ScanPlan<CellReader> cells = allCells(from);
    for (Split split : cells.splits()) {
      try (LiveRows rows = new LiveRows(cells.readers().open(split, new Counters()), 0, false)) {
        rows.forEachRemaining(
            row -> {
              LiveRow moved = rekeying.apply(row);
              sorted.put(form.sortKey(moved), form.body(moved));
            });
      }
    }
    try (CellWriter writer = to.start().cells(0, 0, new Counters())) {
      new RowReplay(
              sorted.entrySet().stream().map(e -> form.row(e.getKey(), e.getValue())).iterator())
          .drainTo(writer, () -> {});
      to.commit(List.of(writer.finish()));
    }
  }

  private static ScanPlan<CellReader> allCells(Table table) {
    return table
        .pin()
        .planCells(ScanRequest.allRows(Instant.now(), Splitting.into(2).withWholePartitions()));
  }

  private static List<Path> oneFolderAFile(Path snapshot, Path parent) throws IOException {
    List<Path> folders = new ArrayList<>();
    try (var components = Files.newDirectoryStream(snapshot, "*-*")) {
      for (Path component : components) {
        String name = component.getFileName().toString();
        Path folder = parent.resolve(name.substring(0, name.lastIndexOf('-')));
        if (!Files.exists(folder)) {
          folders.add(Files.createDirectory(folder));
          Files.copy(snapshot.resolve("schema.cql"), folder.resolve("schema.cql"));
        }
        Files.copy(component, folder.resolve(name));
      }
    }
    return folders.stream().sorted().toList();
  }

  private static void copy(Table from, TableWrite to) {
    ScanPlan<CellReader> plan =
        from.pin().planCells(TextRows.request(from.schema(), null, Slice.ALL, 2));
    TableWrite.Writers writers = to.start();
    List<TableWrite.Receipt> receipts = new ArrayList<>();
    for (int task = 0; task < plan.splits().size(); task++) {
      try (CellReader reader = plan.readers().open(plan.splits().get(task), new Counters());
          CellWriter writer = writers.cells(task, task, new Counters())) {
        while (reader.advance(writer)) {}
        receipts.add(writer.finish());
      }
    }
    to.commit(receipts);
  }

  private static Table open(List<Path> folders) {
    return Snapshots.table(folders.stream().map(Path::toString).toList(), HADOOP, null, null);
  }

  private static Dice dice(String history, int table) {
    return new Dice(
        new SplittableRandom(SEED * 1_000_003 + history.hashCode() * 10_007L + table).nextLong());
  }
}
