package io.colonnade.storage.backend.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.cassandra.utils.MurmurHash;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keys that are made to collide, and to lie at the ends of the ring and of its slices. */
class TokenEdgesTest {
  @Test
  void everyRowComesOnce() {
    check(CassandraNode.shared());
  }

  @Tag("slow")
  @Test
  void soItDoesWithTrieIndexes() {
    try (CassandraNode node = CassandraNode.builder().format("da").start()) {
      check(node);
    }
  }

  private static void check(CassandraNode node) {
    node.createKeyspace("edges");
    node.execute("CREATE TABLE edges.t (k blob, c int, v int, PRIMARY KEY (k, c))");
    node.disableCompaction("edges", "t");
    List<byte[]> keys = keys();
    for (int file = 0; file < 3; file++) {
      // Each file lacks a third of the keys, whose neighbours have the same token.
      for (int i = 0; i < keys.size(); i++) {
        if (i % 3 != file) {
          node.execute(
              "INSERT INTO edges.t (k, c, v) VALUES (?, ?, ?)",
              ByteBuffer.wrap(keys.get(i)),
              file / 2,
              10 * i + file);
        }
      }
      node.flush("edges", "t");
    }
    Table table =
        Snapshots.table(
            List.of(node.snapshot("edges", "t").toString()), new Configuration(), null, null);
    String select = "SELECT token(k), c, v FROM edges.t";
    List<List<String>> expected = TextRows.of(node.execute(select));
    assertThat(expected).filteredOn(row -> row.get(0).equals("" + Long.MAX_VALUE)).hasSize(10);

    List<Values> all = keys.stream().map(Values::of).toList();
    for (int count : new int[] {1, 2, 7, 10_000}) {
      for (Splitting splitting :
          List.of(Splitting.into(count), new Splitting(1, 1 << 20, 0, count, false, true))) {
        assertThat(read(table, null, splitting))
            .as("%s", splitting)
            .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(read(table, all, splitting))
            .as("%s", splitting)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
    for (byte[] key : keys) {
      assertThat(read(table, List.of(Values.of(key)), Splitting.into(1)))
          .isEqualTo(TextRows.of(node.execute(select + " WHERE k = ?", ByteBuffer.wrap(key))));
    }
    assertThat(
            read(table, List.of(Values.of(key(0, 99)), Values.of(new byte[0])), Splitting.into(1)))
        .isEmpty();
  }

  private static List<byte[]> keys() {
    List<Long> tokens =
        new ArrayList<>(List.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MAX_VALUE, 0L));
    for (int buckets : new int[] {2, 7, 10_000}) {
      long edge = TokenRange.bucket(0, buckets).end();
      tokens.addAll(List.of(edge - 1, edge, edge + 1));
    }
    List<byte[]> keys = new ArrayList<>();
    tokens.stream()
        .distinct()
        .forEach(token -> List.of(1, -1, 2).forEach(n -> keys.add(key(token, n))));
    // Cassandra's hash takes the bytes after the last 16 as signed.
    keys.addAll(List.of(new byte[] {-1}, new byte[] {0, 0, 0, -128}));
    return keys;
  }

  private static byte[] key(long token, long variant) {
    long[] halves = MurmurHash.inv_hash3_x64_128(new long[] {token, variant});
    return ByteBuffer.allocate(16).putLong(halves[0]).putLong(halves[1]).array();
  }

  private static List<List<String>> read(Table table, List<Values> keys, Splitting splitting) {
    List<Field> fields =
        List.of(
            new Field.Token(),
            new Field.Value(table.schema().column("c")),
            new Field.Value(table.schema().column("v")));
    return TextRows.of(
        table.pin().plan(new ScanRequest(fields, keys, Slice.ALL, Instant.now(), splitting)));
  }
}
