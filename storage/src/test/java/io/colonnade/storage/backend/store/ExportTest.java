package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.copy;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.everything;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.schema;
import static io.colonnade.storage.backend.store.Tables.startAppend;
import static io.colonnade.storage.backend.store.Tables.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.CellWriter;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.CassandraNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.cql3.statements.schema.CreateTableStatement;
import org.apache.cassandra.db.rows.RangeTombstoneMarker;
import org.apache.cassandra.db.rows.Row;
import org.apache.cassandra.db.rows.Rows;
import org.apache.cassandra.db.rows.Unfiltered;
import org.apache.cassandra.db.rows.UnfilteredRowIterator;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.io.sstable.Descriptor;
import org.apache.cassandra.io.sstable.ISSTableScanner;
import org.apache.cassandra.io.sstable.format.FilterComponent;
import org.apache.cassandra.io.sstable.format.SSTableReader;
import org.apache.cassandra.io.sstable.metadata.CompactionMetadata;
import org.apache.cassandra.io.sstable.metadata.MetadataCollector;
import org.apache.cassandra.io.sstable.metadata.MetadataType;
import org.apache.cassandra.io.sstable.metadata.StatsMetadata;
import org.apache.cassandra.schema.TableMetadata;
import org.apache.cassandra.schema.TableMetadataRef;
import org.apache.cassandra.utils.IFilter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cassandra's own classes read an export, and count its statistics again. */
class ExportTest {
  private static final int PARTITIONS = 700;

  @TempDir Path root;

  @BeforeAll
  static void startCassandrasClasses() {
    DatabaseDescriptor.clientInitialization(false);
    if (DatabaseDescriptor.getPartitioner() == null) {
      DatabaseDescriptor.setPartitionerUnsafe(Murmur3Partitioner.instance);
    }
  }

  @ParameterizedTest
  @CsvSource({"NB, 2, false", "NB, 63, true", "ME, 64, true", "NB, 65, true"})
  void statisticsAreThoseThatCassandraCounts(SSTableFormat format, int columns, boolean permanent)
      throws IOException {
    String cql =
        IntStream.range(1, columns)
            .mapToObj(i -> "v" + i + " int, ")
            .collect(
                Collectors.joining(
                    "",
                    "CREATE TABLE ks.t (k int, c int, d text, s int static, ",
                    "tags set<int>, PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC)"));
    StoreTable table = StoreTable.create(folder(root.resolve("t")), schema(cql));
    long cells = fill(table, permanent);
    Slice range = new Slice(new Position(row(9000), true), new Position(row(8000, "x"), false));
    table.delete(new Deletion(List.of(row(-1)), List.of(range), -77L));
    table.delete(new Deletion(List.of(row(-2)), Slice.ALL, 5_000_000L));
    copy(table, export(table.schema(), format), 1);

    TableMetadata metadata =
        CreateTableStatement.parse(cql, "ks").partitioner(Murmur3Partitioner.instance).build();
    Descriptor descriptor =
        Descriptor.fromFile(
            new org.apache.cassandra.io.util.File(dataFiles(root.resolve("out")).get(0)));
    SSTableReader reader =
        SSTableReader.openNoValidation(
            null, descriptor, TableMetadataRef.forOfflineTools(metadata));
    try (IFilter filter = FilterComponent.load(descriptor)) {
      StatsMetadata counted = count(reader, filter);
      StatsMetadata stored = reader.getSSTableMetadata();
      assertThat(stored)
          .usingRecursiveComparison()
          .comparingOnlyFields(
              "minTimestamp",
              "maxTimestamp",
              "minLocalDeletionTime",
              "maxLocalDeletionTime",
              "minTTL",
              "maxTTL",
              "totalRows",
              "totalColumnsSet",
              "sstableLevel",
              "repairedAt")
          .isEqualTo(counted);
      assertThat(stored.totalColumnsSet).isEqualTo(cells);
      assertThat(stored.maxLocalDeletionTime == Long.MAX_VALUE).isEqualTo(permanent);
      assertThat(stored.coveredClustering.start().getBufferArray())
          .isEqualTo(counted.coveredClustering.start().getBufferArray());
      assertThat(stored.coveredClustering.end().getBufferArray())
          .isEqualTo(counted.coveredClustering.end().getBufferArray());
      assertThat(stored.estimatedCellPerPartitionCount.mean())
          .isEqualTo(counted.estimatedCellPerPartitionCount.mean());
      assertThat(stored.estimatedTombstoneDropTime.sum(4e9))
          .isEqualTo(counted.estimatedTombstoneDropTime.sum(4e9));
      assertThat(stored.estimatedPartitionSize.count()).isEqualTo(PARTITIONS + 2);
      assertThat(stored.commitLogIntervals.isEmpty()).isTrue();
      CompactionMetadata sketch =
          (CompactionMetadata)
              descriptor.getMetadataSerializer().deserialize(descriptor, MetadataType.COMPACTION);
      assertThat(sketch.cardinalityEstimator.cardinality())
          .isBetween(PARTITIONS - 5L, PARTITIONS + 9L);
    } finally {
      reader.selfRef().release();
    }
  }

  @Test
  void folderAppearsWholeAndIsNeverMixedWithAnEarlierExport() {
    TableWrite aborted = export(READINGS, SSTableFormat.NB);
    aborted.abort(List.of(task(aborted.start(), 0, row(1, 1, "a"))));
    assertThat(root.resolve("out/ks")).isEmptyDirectory();

    TableWrite write = export(READINGS, SSTableFormat.ME);
    List<TableWrite.Receipt> receipts =
        List.of(
            task(write.start(), 0, row(1, 1, "a")),
            task(write.start(), 1),
            task(write.start(), 2, row(2, 1, "b")));
    task(write.start(), 3, row(2, 1, "speculative"));
    assertThat(root.resolve("out/ks/t")).doesNotExist();
    write.commit(receipts);

    assertThat(dataFiles(root))
        .containsExactly(
            root.resolve("out/ks/t/me-1-big-Data.db"), root.resolve("out/ks/t/me-2-big-Data.db"));
    assertThatThrownBy(() -> export(READINGS, SSTableFormat.NB)).hasMessageContaining("not empty");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "dense; k int, c int, v text, PRIMARY KEY (k, c); 3",
        "keys; k int, c int, PRIMARY KEY (k, c); 2",
        "flat; k int PRIMARY KEY, c int, v text; 3"
      })
  void compactTablesLoadIntoANode(String name, String columns, int width) {
    CassandraNode node = CassandraNode.shared();
    String keyspace = "store_compact_" + name;
    String cql = "CREATE TABLE %s.t (%s) WITH COMPACT STORAGE".formatted(keyspace, columns);
    node.createKeyspace(keyspace);
    node.execute(cql);
    StoreTable table =
        StoreTable.create(folder(root.resolve("t")), CqlParser.parseTable(cql, "", ""));
    append(table, width == 2 ? row(1, 2) : row(1, 2, "v"));
    copy(table, export(table.schema(), SSTableFormat.NB), 1);
    node.importSSTables(keyspace, "t", root.resolve("out/" + keyspace + "/t"), true);

    assertThat(rows(table)).containsExactly(width == 2 ? "1|2" : "1|2|v");
    assertThat(node.execute("SELECT * FROM " + keyspace + ".t WHERE k = 1").all())
        .extracting(row -> row.getFormattedContents())
        .containsExactly(width == 2 ? "[k:1, c:2]" : "[k:1, c:2, v:'v']");
  }

  @Test
  void exportThatLacksAFileIsRefused() throws IOException {
    TableWrite write = export(READINGS, SSTableFormat.NB);
    long before = folder(root).nowMicros();
    write.commit(
        List.of(task(write.start(), 0, row(1, 1, "a")), task(write.start(), 1, row(2, 1, "b"))));
    List<String> out = List.of(root + "/out/ks/t");
    List<Field> writeTime = List.of(new Field.WriteTime(READINGS.column("v")));
    assertThat(rows(Snapshots.table(out, CONFIGURATION, null, null), everything(writeTime, 1)))
        .hasSize(2)
        .allMatch(time -> Long.parseLong(time) >= before);

    try (var files = Files.newDirectoryStream(root.resolve("out/ks/t"), "nb-2-*")) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    assertThatThrownBy(() -> rows(Snapshots.table(out, CONFIGURATION, null, null)))
        .hasMessageContaining("nb-2-big-Data.db is missing");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keyOnlyRowThatExpiresAfter2038IsRefused(boolean exported) {
    TableWrite write =
        exported
            ? export(READINGS, SSTableFormat.NB)
            : startAppend(StoreTable.create(folder(root), READINGS));
    long expiry = Instant.parse("2040-01-01T00:00:00Z").getEpochSecond();
    try (CellWriter writer = write.start().cells(0, 0, new Counters())) {
      writer.startPartition(new byte[4], 4, CellSink.NO_TIMESTAMP, CellSink.NEVER);
      assertThatThrownBy(
              () ->
                  writer.startRow(
                      row(1), 1, 500_000_000, expiry, CellSink.NO_TIMESTAMP, CellSink.NEVER))
          .hasMessageContainingAll("2040-01-01", "2038");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void copyCountsAPartitionOfOnlyStaticValuesAsOneRow(boolean exported) {
    TableSchema schema = schema("k int, c int, s int static, PRIMARY KEY (k, c)");
    StoreTable source = StoreTable.create(folder(root.resolve("source")), schema);
    append(source, row(1, 1, 10), row(1, 2, 10), row(2, null, 20), row(3, null, 30));
    TableWrite write =
        exported
            ? export(schema, SSTableFormat.NB)
            : startAppend(StoreTable.create(folder(root.resolve("t")), schema));
    ScanPlan<CellReader> plan = source.pin().planCells(everything(List.of(), 1));

    try (CellWriter writer = write.start().cells(0, 0, new Counters())) {
      Tables.drain(plan, writer);
      assertThat(writer.finish().rows()).isEqualTo(4).isEqualTo(rows(source).size());
    }
  }

  private TableWrite export(TableSchema schema, SSTableFormat format) {
    return SSTableExport.write(
        schema, WriteRequest.append(schema.columns(), true), root + "/out", CONFIGURATION, format);
  }

  /** Writes rows that have from none to all of the columns, and returns how many they have. */
  private static long fill(StoreTable table, boolean permanent) {
    List<Column> columns = table.schema().columns();
    TableWrite write =
        table.write(new WriteRequest(columns, false, true, true, false, 1, null, true));
    Random random = new Random(columns.size());
    long cells = 0;
    try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
      for (int k = 0; k < PARTITIONS; k++) {
        Values row = row(k, random.nextInt(1000), "d" + k);
        int share = random.nextInt(11);
        for (Column column : columns.subList(3, columns.size())) {
          boolean present = random.nextInt(10) < share;
          Values value = column.type().isMultiCell() ? row(1, 4, k) : row(k);
          row.add(present ? Arrays.copyOf(value.bytes(), 4 * value.size()) : null);
          cells += present ? 1 : 0;
        }
        writer.write(
            row,
            random.nextInt(1_000_000),
            permanent && k == 3 ? 0 : 1 + random.nextInt(10_000_000));
      }
      write.commit(List.of(writer.finish()));
    }
    return cells;
  }

  private static StatsMetadata count(SSTableReader reader, IFilter filter) {
    MetadataCollector collector = new MetadataCollector(reader.metadata().comparator, null);
    try (ISSTableScanner scanner = reader.getScanner()) {
      while (scanner.hasNext()) {
        try (UnfilteredRowIterator partition = scanner.next()) {
          assertThat(filter.isPresent(partition.partitionKey())).isTrue();
          collector.updatePartitionDeletion(partition.partitionLevelDeletion());
          if (!partition.staticRow().isEmpty()) {
            Rows.collectStats(partition.staticRow(), collector);
          }
          partition.forEachRemaining(unfiltered -> count(unfiltered, collector));
          collector.addCellPerPartitionCount();
        }
      }
    }
    ByteBuffer key = ByteBuffer.allocate(1);
    return (StatsMetadata)
        collector
            .finalizeMetadata("", 0, 0, null, false, reader.header, key, key)
            .get(MetadataType.STATS);
  }

  private static void count(Unfiltered unfiltered, MetadataCollector collector) {
    if (unfiltered instanceof RangeTombstoneMarker marker) {
      collector.updateClusteringValuesByBoundOrBoundary(marker.clustering());
      collector.update(
          marker.isOpen(false) ? marker.openDeletionTime(false) : marker.closeDeletionTime(false));
    } else {
      collector.updateClusteringValues(((Row) unfiltered).clustering());
      Rows.collectStats((Row) unfiltered, collector);
    }
  }
}
