package io.colonnade.storage.sstable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.sstable.ServerFiles.Written;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.testing.TextRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SSTableTest {
  @ParameterizedTest
  @ValueSource(strings = {"nb", "da", "mt", "ea"})
  void readsWhatTheServerWrote(String server) {
    Written many = ServerFiles.of(server, "many");
    assertIndexFindsEveryKey(many.files(), many.keys());
    assertIndexFindsEveryKey(many.files().with(Component.SUMMARY, null), many.keys());
    assertSamplesAscend(SSTable.open(many.files()));
    assertBlocksKnowTheOpenDeletion(SSTable.open(many.files()));
    for (String table :
        List.of("many", "plain", "raw", "LZ4", "Snappy", "Deflate", "Zstd", "Noop")) {
      Written written = ServerFiles.of(server, table);
      if (written != null) {
        FileScan scan = new FileScan(ServerFiles.SCHEMA, List.of(written.files()));
        assertThat(TextRows.of(scan.plan(TextRows.request(ServerFiles.SCHEMA, null, Slice.ALL, 3))))
            .as(table)
            .containsExactlyInAnyOrderElementsOf(written.rows());
      }
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {"oa", "pa", "me", "nb Random", "da Random", "nb ByteOrdered", "da ByteOrdered"})
  void readsWhatOtherServersWrote(String server) {
    readsWhatTheServerWrote(server);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nb", "da"})
  void statisticsDescribeTheFile(String server) {
    Written written = ServerFiles.of(server, "LZ4");
    Statistics statistics = SSTable.open(written.files()).statistics();
    assertThat(statistics.partitions()).isEqualTo(written.keys().size());
    assertThat(List.of(statistics.minTimestamp(), statistics.maxTimestamp()))
        .containsExactly(10L, 20L);
    assertThat(BigEndian.getInt(statistics.clusteringBounds().start().prefix().get(0), 0)).isZero();
    assertThat(BigEndian.getInt(statistics.clusteringBounds().end().prefix().get(0), 0))
        .isEqualTo(ServerFiles.WIDE_ROWS - 1);
    // Older files tell only that they have some deletion.
    assertThat(statistics.mayHavePartitionDeletions()).isEqualTo(server.equals("nb"));
  }

  @Test
  void readsAheadOnlyAsFarAsExpected() {
    SSTable sstable = SSTable.open(ServerFiles.of("nb", "many").files());
    Counters scan = new Counters();
    Counters seek = new Counters();
    try (ChunkReader all = sstable.openData(scan);
        ChunkReader one = sstable.openData(seek)) {
      byte[] chunk = new byte[all.chunkLength()];
      all.expect(Long.MAX_VALUE);
      for (long at = 0; at < sstable.dataLength(); ) {
        at += all.read(at, chunk, 0);
      }
      one.read(chunk.length, chunk, 0);
      assertThat(scan.get(Counters.Kind.REQUESTS)).isEqualTo(1);
      assertThat(seek.get(Counters.Kind.BYTES_READ)).isLessThan(chunk.length);
    }
  }

  @Test
  void manyReadersHoldFewFilesOpen() {
    MemoryComponents files = ServerFiles.of("nb", "many").files().with(Component.TOC, null);
    List<ChunkReader> readers = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      readers.add(SSTable.open(files).openData(new Counters()));
      readers.get(i).read(0, new byte[4096], 0);
    }
    assertThat(files.open().get()).isBetween(1, ComponentFile.MAX_KEPT_OPEN);
    readers.forEach(ChunkReader::close);
    assertThat(files.open().get()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          k int, c int, s int static, v text, PRIMARY KEY (k, c)     | partition key is blob, not int
          k blob, c int, v text, PRIMARY KEY (k, c)                  | column s int that the table lacks
          k blob, c int, s int, v text, PRIMARY KEY (k, c)           | column s is int static there, not int
          k blob, c int, s int static, v bigint, PRIMARY KEY (k, c)  | column v is text there, not bigint
          k blob, c int, s int static, v text, PRIMARY KEY (k, c, v) | 1 clustering columns, not 2
          k blob, c int, PRIMARY KEY (k, c) WITH CLUSTERING ORDER BY (c DESC) | c is int ASC there, not int DESC
          """)
  void aWrongDefinitionIsRefused(String cql, String message) {
    SSTable sstable = SSTable.open(ServerFiles.of("nb", "LZ4").files());
    assertThatThrownBy(() -> sstable.header(CqlParser.parseTable(cql, "k", "t")))
        .hasMessageContainingAll(sstable.name(), message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ks-t-ka-1-Data.db",
        "la-1-big-Data.db",
        "mu-1-big-Data.db",
        "zz-1-big-Data.db",
        "nb-1-bti-Data.db"
      })
  void otherVersionsAreRefusedByName(String name) {
    assertThatThrownBy(() -> Version.ofFile("/backup/" + name))
        .hasMessageContainingAll("/backup/" + name, "supported");
  }

  @Test
  void otherCompressorsAreRefusedByName() {
    MemoryComponents files = ServerFiles.of("nb", "LZ4").files();
    byte[] info = files.files().get(Component.COMPRESSION_INFO).clone();
    info[4] = '5';
    assertThatThrownBy(() -> SSTable.open(files.with(Component.COMPRESSION_INFO, info)))
        .hasMessageContainingAll("CompressionInfo.db", "LZ5Compressor");
  }

  private static void assertIndexFindsEveryKey(Components files, List<byte[]> inServerOrder) {
    SSTable sstable = SSTable.open(files);
    Partitioner partitioner = sstable.partitioner();
    List<PartitionKey> keys = inServerOrder.stream().map(partitioner::key).toList();
    assertThat(keys)
        .allMatch(key -> sstable.mayContain(key) && sstable.tokens().contains(key.token()));
    Random random = new Random(2);
    try (PartitionIndex index = sstable.openIndex(new Counters())) {
      for (PartitionKey key : keys) {
        assertThat(next(index)).isEqualTo(key);
      }
      assertThat(next(index)).isNull();
      for (int i = 0; i < 3_000; i++) {
        byte[] near =
            keys.get(i % 2 == 0 ? i / 2 % keys.size() : random.nextInt(keys.size())).bytes();
        PartitionKey from =
            switch (random.nextInt(4)) {
              case 0 -> partitioner.key(near);
              case 1 -> partitioner.key(Arrays.copyOf(near, 1 + random.nextInt(near.length + 2)));
              case 2 -> PartitionKey.before(partitioner.key(near).token());
              default ->
                  PartitionKey.before(
                      i % 50 == 0
                          ? Long.MAX_VALUE
                          : i % 50 == 1 ? Long.MIN_VALUE : random.nextLong());
            };
        index.seek(from);
        List<PartitionKey> after =
            keys.stream().filter(key -> partitioner.compare(key, from) >= 0).limit(2).toList();
        for (int step = 0; step < 2; step++) {
          assertThat(next(index))
              .as("from %s", from)
              .isEqualTo(step < after.size() ? after.get(step) : null);
        }
      }
    }
  }

  private static void assertSamplesAscend(SSTable sstable) {
    Samples samples = sstable.samples();
    assertThat(samples.size()).isGreaterThan(1);
    for (int i = 1; i < samples.size(); i++) {
      assertThat(samples.token(i)).isGreaterThanOrEqualTo(samples.token(i - 1));
      assertThat(samples.position(i))
          .isStrictlyBetween(samples.position(i - 1), sstable.dataLength());
    }
  }

  private static void assertBlocksKnowTheOpenDeletion(SSTable sstable) {
    try (PartitionIndex index = sstable.openIndex(new Counters())) {
      index.seek(sstable.partitioner().key(ServerFiles.wideKey()));
      assertThat(index.next()).isTrue();
      RowIndex rows = index.rows();
      List<Long> open = new ArrayList<>();
      for (int block = 0; block < rows.blocks(); block++) {
        assertThat(rows.position(block))
            .isGreaterThan(block == 0 ? index.position() : rows.position(block - 1));
        if (open.isEmpty() || open.get(open.size() - 1) != rows.openTimestamp(block)) {
          open.add(rows.openTimestamp(block));
        }
      }
      assertThat(open)
          .containsExactly(
              CellSink.NO_TIMESTAMP, ServerFiles.RANGE_DELETION, CellSink.NO_TIMESTAMP);
    }
  }

  private static PartitionKey next(PartitionIndex index) {
    return index.next()
        ? new PartitionKey(index.token(), Arrays.copyOf(index.key(), index.keyLength()))
        : null;
  }
}
