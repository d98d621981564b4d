package io.colonnade.storage.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.colonnade.storage.backend.cluster.Cluster;
import io.colonnade.storage.backend.snapshot.SnapshotOptions;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.snapshot.ownership.Replicas;
import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.files.hadoop.FileTree;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.BytesVector;
import io.colonnade.storage.model.vector.CollectionVector;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.model.vector.Vector;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.MaskedSnapshot;
import io.colonnade.storage.testing.SampleBackups;
import io.colonnade.storage.testing.TextRows;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cases that random histories do not reach. The differential test has the rest. */
class ChangesTest {
  private static final Configuration HADOOP = new Configuration();
  private static final String KEYSPACE = "changes";

  @TempDir Path scratch;

  @Test
  void fromMondayToTuesdayInTheMedusaBucket() {
    Path bucket = SampleBackups.medusa();
    for (Replicas replicas : List.of(Replicas.QUORUM, Replicas.ANY)) {
      List<TableSnapshot> days =
          Stream.of("monday", "tuesday")
              .map(name -> new SnapshotOptions(name, null, replicas))
              .map(options -> Snapshots.open(bucket.toString(), new FileTree(HADOOP), options))
              .map(backup -> backup.table("clinic", "heartrate_v2").pin())
              .toList();
      assertThat(
              rows(days.get(0), days.get(1), "_change_type").stream()
                  .collect(Collectors.groupingBy(type -> type, Collectors.counting())))
          .isEqualTo(
              Map.of(
                  "insert", 201L, "update_preimage", 58L, "update_postimage", 58L, "delete", 272L));
    }
  }

  @Test
  void onlyThePartitionsOfDifferingFilesAreRead() {
    StoreTable store = store("t", "k int, c int, v int, PRIMARY KEY (k, c)");
    write(store, 0, IntStream.range(0, 2000).mapToObj(i -> ints(i / 2, i % 2, 1)).toList());
    TableSnapshot first = store.pin();
    write(store, 0, List.of(ints(7, 0, 1), ints(8, 0, 2), ints(5000, 0, 3)));
    TableSnapshot second = store.pin();

    assertThat(rows(first, second, "k", "v", "_change_type", "_changed_columns"))
        .containsExactlyInAnyOrder(
            "8 1 update_preimage [v]", "8 2 update_postimage [v]", "5000 3 insert null");
    assertThat(partitionsRead(first, second, Instant.now().plusSeconds(99))).isEqualTo(2 + 3);
    assertThat(plan(second, second, Instant.now().plusSeconds(99)).splits()).isEmpty();

    store.compaction(1).run();
    assertThat(rows(second, store.pin(), "k")).isEmpty();
    store.truncate();
    assertThat(rows(second, store.pin(), "_change_type")).hasSize(2001).containsOnly("delete");
  }

  @Test
  void anExpiryReadsOnlyTheFilesThatHaveTtls() {
    StoreTable store = store("t", "k int PRIMARY KEY, v int");
    write(store, 0, IntStream.range(0, 500).mapToObj(i -> ints(i, 1)).toList());
    write(store, 1000, List.of(ints(1, 2), ints(900, 2)));
    TableSnapshot pinned = store.pin();
    Instant later = Instant.now().plusSeconds(2000);
    assertThat(text(plan(pinned, pinned, later, "k", "_change_type")))
        .containsExactlyInAnyOrder("1 delete", "900 delete");
    assertThat(partitionsRead(pinned, pinned, later)).isEqualTo(2 + 2);
    assertThat(partitionsRead(pinned, pinned, Instant.now().plusSeconds(100))).isZero();
  }

  @Test
  void aPartitionLargerThanABatchIsWalkedInStep() {
    StoreTable store = store("t", "k int, c int, v int, PRIMARY KEY (k, c)");
    write(store, 0, IntStream.range(0, 10_000).mapToObj(i -> ints(1, 2 * i, 0)).toList());
    TableSnapshot first = store.pin();
    write(store, 0, IntStream.range(0, 6_000).mapToObj(i -> ints(1, 3 * i, 1)).toList());
    assertThat(rows(first, store.pin(), "c", "_change_type"))
        .isEqualTo(
            IntStream.range(0, 6_000)
                .mapToObj(
                    i ->
                        i % 2 == 1
                            ? List.of(3 * i + " insert")
                            : List.of(3 * i + " update_preimage", 3 * i + " update_postimage"))
                .flatMap(List::stream)
                .toList());
  }

  @Test
  void noDifferenceHidesAmongEqualRows() {
    StoreTable store = store("t", "k int, c int, a blob, b blob, PRIMARY KEY (k, c)");
    byte[] one = {1};
    byte[] none = {};
    write(store, 0, IntStream.range(0, 9_000).mapToObj(c -> blobs(c, one, none)).toList());
    TableSnapshot first = store.pin();
    // Neither the moved byte of rows 40 and 41 nor the null changes the bytes of a column.
    write(
        store,
        0,
        List.of(
            blobs(17, new byte[] {2}, none),
            blobs(40, new byte[] {1, 1}, none),
            blobs(41, none, none),
            blobs(4_095, one, null),
            blobs(8_999, one, one)));
    assertThat(rows(first, store.pin(), "c").stream().distinct())
        .containsExactly("17", "40", "41", "4095", "8999");
  }

  @Test
  void aTaskWithTooManyChangedKeysScansItsRange() {
    int added = 105_000;
    StoreTable store = store("t", "k int PRIMARY KEY, v int");
    write(store, 0, IntStream.range(-300, 1).mapToObj(k -> ints(k, 0)).toList());
    TableSnapshot first = store.pin();
    write(store, 0, IntStream.rangeClosed(0, added).mapToObj(k -> ints(k, 1)).toList());
    TableSnapshot second = store.pin();

    ScanPlan<BatchReader> whole = plan(first, second, second.ttlInstant(), 1, "k", "_change_type");
    assertThat(partitionsRead(whole)).isEqualTo(301 + 301 + added);
    assertThat(partitionsRead(first, second, second.ttlInstant())).isEqualTo(1 + 1 + added);
    Set<String> expected = new HashSet<>(Set.of("0 update_preimage", "0 update_postimage"));
    IntStream.rangeClosed(1, added).forEach(k -> expected.add(k + " insert"));
    List<String> rows = text(whole);
    assertThat(rows).hasSameSizeAs(expected);
    assertThat(new HashSet<>(rows)).isEqualTo(expected);
  }

  @Tag("slow")
  @Test
  void anotherPartitionerIsComparedOnlyWithItselfAndInFiles() {
    try (CassandraNode node =
        CassandraNode.builder()
            .yaml("partitioner", "org.apache.cassandra.dht.RandomPartitioner")
            .yaml("num_tokens", 1)
            .start()) {
      node.createKeyspace(KEYSPACE);
      node.execute("CREATE TABLE changes.t (k int PRIMARY KEY, v int)");
      for (int k = 0; k < 50; k++) {
        node.execute("INSERT INTO changes.t (k, v) VALUES (?, 1)", k);
      }
      TableSnapshot first = snapshot(node);
      node.execute("DELETE FROM changes.t WHERE k = 7");
      assertThat(rows(first, snapshot(node), "k", "_change_type")).containsExactly("7 delete");

      StoreTable store = store("t", "k int PRIMARY KEY, v int");
      write(store, 0, List.of(ints(1, 1)));
      assertThatThrownBy(() -> rows(first, store.pin(), "k"))
          .hasMessageContainingAll("RandomPartitioner", "Murmur3Partitioner", "Copy each");
      TableSnapshot live = Cluster.connect(node.settings()).table(KEYSPACE, "t").pin();
      assertThatThrownBy(() -> rows(store.pin(), live, "k"))
          .hasMessageContaining("a live cluster must use Murmur3Partitioner");
    }
  }

  @Test
  void tablesThatDoNotFitAreRefusedWithTheCause() {
    TableSnapshot table = store("a", "k int, c int, v int, PRIMARY KEY (k, c)").pin();
    TableSnapshot rekeyed = store("b", "k int, c int, v int, PRIMARY KEY ((k, c))").pin();
    TableSnapshot retyped = store("c", "k int, c int, v text, PRIMARY KEY (k, c)").pin();
    assertThatThrownBy(() -> rows(table, rekeyed, "k"))
        .hasMessageEndingWith("primary key ((k int), c int), and the second ((k int, c int))");
    assertThatThrownBy(() -> rows(table, retyped, "k"))
        .hasMessageEndingWith("the first has the column v int, and the second v text");
    assertThatThrownBy(() -> rows(new MaskedSnapshot(table), table, "k"))
        .hasMessageContainingAll("sees [v] masked", "UNMASK");
    assertThatThrownBy(() -> rows(table, new MaskedSnapshot(table), "k"))
        .hasMessageContainingAll("sees [v] masked", "UNMASK");
  }

  @Test
  void purgedTombstonesAlteredColumnsAndALiveCluster() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace(KEYSPACE);
    node.execute(
        "CREATE TABLE changes.t (k int PRIMARY KEY, v int, gone int) WITH gc_grace_seconds = 0");
    for (int k = 0; k < 50; k++) {
      node.execute("INSERT INTO changes.t (k, v) VALUES (?, 1)", k);
    }
    node.execute("UPDATE changes.t SET gone = 1 WHERE k = 99");
    Path firstFolder = node.snapshot(KEYSPACE, "t");

    // A deletion that was made long ago is purged by the next compaction.
    node.session()
        .execute(
            SimpleStatement.newInstance("DELETE FROM changes.t WHERE k = 1")
                .setNowInSeconds(1_000_000));
    node.flush(KEYSPACE, "t");
    TableSnapshot deleted = snapshot(node);
    TableSnapshot first = open(firstFolder);
    assertThat(partitionsRead(first, deleted, deleted.ttlInstant().plusSeconds(9))).isEqualTo(2);
    node.compact(KEYSPACE, "t");
    TableSnapshot purged = snapshot(node);
    assertThat(purged.size().partitions()).isEqualTo(50);
    assertThat(rows(first, purged, "k", "_change_type")).containsExactly("1 delete");

    node.execute("ALTER TABLE changes.t DROP gone");
    node.execute("ALTER TABLE changes.t ADD tags map<int, text>");
    node.execute("UPDATE changes.t SET tags = {1: 'a'} WHERE k = 2");
    TableSnapshot altered = snapshot(node);
    TableSnapshot live = Cluster.connect(node.settings()).table(KEYSPACE, "t").pin();
    for (TableSnapshot later : List.of(altered, live)) {
      assertThat(rows(purged, later, "k", "tags", "_change_type"))
          .containsExactlyInAnyOrder(
              "99 null delete", "2 null update_preimage", "2 [1=a] update_postimage");
    }
    assertThat(rows(live, altered, "k")).isEmpty();
    assertThat(rows(live, live, "k")).isEmpty();
  }

  private static TableSnapshot snapshot(CassandraNode node) {
    return open(node.snapshot(KEYSPACE, "t"));
  }

  private static TableSnapshot open(Path folder) {
    return Snapshots.table(List.of(folder.toString()), HADOOP, null, null).pin();
  }

  private StoreTable store(String name, String columns) {
    return StoreTable.create(
        Folder.of(scratch.resolve(name).toString(), HADOOP),
        CqlParser.parseTable("CREATE TABLE %s (%s)".formatted(name, columns), KEYSPACE, name));
  }

  private static void write(StoreTable store, int ttl, List<Values> rows) {
    TableWrite write = store.write(WriteRequest.append(store.schema().columns(), true));
    try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
      long timestamp = store.version();
      rows.forEach(row -> writer.write(row, timestamp, ttl));
      write.commit(List.of(writer.finish()));
    }
  }

  private static Values blobs(int clustering, byte[] a, byte[] b) {
    Values row = ints(1, clustering);
    row.add(a);
    row.add(b);
    return row;
  }

  private static Values ints(int... numbers) {
    Values row = new Values();
    Arrays.stream(numbers).forEach(row::addInt);
    return row;
  }

  private static List<String> rows(TableSnapshot earlier, TableSnapshot later, String... columns) {
    return text(plan(earlier, later, later.ttlInstant(), columns));
  }

  private static List<String> text(ScanPlan<BatchReader> plan) {
    return TextRows.of(plan, ChangesTest::text).stream().map(row -> String.join(" ", row)).toList();
  }

  private static String text(Vector vector, int index, int column) {
    if (vector.isNull(index)) {
      return "null";
    } else if (vector instanceof CollectionVector entries) {
      return IntStream.range(entries.offset(index), entries.offset(index) + entries.length(index))
          .mapToObj(
              i ->
                  text(entries.elements(), i, column)
                      + (entries.elements() instanceof NumberVector
                          ? "=" + text(entries.mapValues(), i, column)
                          : ""))
          .toList()
          .toString();
    }
    return vector instanceof BytesVector bytes
        ? new String(bytes.bytes(), bytes.offset(index), bytes.length(index), UTF_8)
        : Long.toString(((NumberVector) vector).getLong(index));
  }

  private static long partitionsRead(TableSnapshot earlier, TableSnapshot later, Instant now) {
    return partitionsRead(plan(earlier, later, now));
  }

  private static long partitionsRead(ScanPlan<BatchReader> plan) {
    Counters counters = new Counters();
    for (Split split : plan.splits()) {
      try (BatchReader reader = plan.readers().open(split, counters)) {
        while (reader.next() != null) {}
      }
    }
    return counters.get(Counters.Kind.PARTITIONS_READ);
  }

  private static ScanPlan<BatchReader> plan(
      TableSnapshot earlier, TableSnapshot later, Instant now, String... columns) {
    return plan(earlier, later, now, 3, columns);
  }

  private static ScanPlan<BatchReader> plan(
      TableSnapshot earlier, TableSnapshot later, Instant now, int splits, String... columns) {
    ChangesTable changes = new ChangesTable(later.table(), true);
    List<Field> fields =
        Arrays.stream(columns)
            .<Field>map(c -> new Field.Value(changes.schema().column(c)))
            .toList();
    return changes
        .between(earlier, earlier.ttlInstant(), later, now)
        .plan(new ScanRequest(fields, null, Slice.ALL, now, Splitting.into(splits)));
  }
}
