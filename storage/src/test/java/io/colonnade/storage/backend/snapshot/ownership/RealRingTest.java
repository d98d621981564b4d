package io.colonnade.storage.backend.snapshot.ownership;

import static io.colonnade.storage.testing.CassandraNode.DATA_CENTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.NodeBuilder;
import io.colonnade.storage.testing.TextRows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Five real nodes in two data centres of two racks each. The last joined after the rows were
 * written, and no node was cleaned up. Then half the rows were deleted and their tombstones purged,
 * so those rows remain only where they are no longer owned.
 */
@Tag("slow")
class RealRingTest {
  private static final String[] LOCATIONS = {
    DATA_CENTER + "/r1", DATA_CENTER + "/r1", DATA_CENTER + "/r2", "far/r1", "far/r2"
  };
  private static final Map<String, Map<String, String>> KEYSPACES =
      Map.of(
          "racks", Map.of("class", "NetworkTopologyStrategy", DATA_CENTER, "2"),
          "centres", Map.of("class", "NetworkTopologyStrategy", DATA_CENTER, "2", "far", "1"),
          "simple", Map.of("class", "SimpleStrategy", "replication_factor", "2"));
  private static final String TAG = "night";
  private static final int ROWS = 200;
  private static final List<CassandraNode> RING = new ArrayList<>();

  @BeforeAll
  static void growRing() throws InterruptedException {
    NodeBuilder builder = CassandraNode.builder().locations(LOCATIONS).yaml("num_tokens", 16);
    RING.addAll(builder.startRing(LOCATIONS.length - 1));
    KEYSPACES.forEach(
        (keyspace, replication) -> {
          String options =
              replication.entrySet().stream()
                  .map(option -> "'%s': '%s'".formatted(option.getKey(), option.getValue()))
                  .collect(Collectors.joining(", "));
          define("CREATE KEYSPACE %s WITH replication = {%s}".formatted(keyspace, options));
          define(
              "CREATE TABLE %s.t (k int PRIMARY KEY, v int) WITH gc_grace_seconds = 0"
                  .formatted(keyspace));
          for (int k = 0; k < ROWS; k++) {
            execute("INSERT INTO %s.t (k, v) VALUES (%d, %d)".formatted(keyspace, k, 3 * k));
          }
          RING.forEach(node -> node.flush(keyspace));
        });
    RING.add(builder.join(RING));
    RING.get(0).awaitSchema(RING);
    for (String keyspace : KEYSPACES.keySet()) {
      for (int k = 0; k < ROWS; k += 2) {
        execute("DELETE FROM %s.t WHERE k = %d".formatted(keyspace, k));
      }
    }
    // A tombstone can be purged from the second after its own.
    Thread.sleep(2_000);
    for (CassandraNode node : RING) {
      for (String keyspace : KEYSPACES.keySet()) {
        node.flush(keyspace);
        node.compact(keyspace);
        node.snapshotKeyspace(keyspace, TAG);
      }
      node.snapshotKeyspace("system", TAG);
      node.snapshotKeyspace("system_schema", TAG);
    }
  }

  @AfterAll
  static void stopRing() {
    RING.forEach(CassandraNode::close);
  }

  @Test
  void ownershipIsWhatGetEndpointsSays() {
    List<RingNode> view = new ArrayList<>();
    for (int i = 0; i < RING.size(); i++) {
      String[] location = LOCATIONS[i].split("/", -1);
      view.add(new RingNode(RING.get(i).host(), location[0], location[1], RING.get(i).tokens()));
    }
    List<SavedNode> saved =
        view.stream()
            .map(node -> new SavedNode(node, null, true, view, Owners.oneFile(Partitioner.MURMUR3)))
            .toList();
    KEYSPACES.forEach(
        (keyspace, replication) -> {
          Coverage coverage = Coverage.of("t", saved, Replication.of(replication), Replicas.QUORUM);
          for (int key : new Random(0).ints(100).toArray()) {
            byte[] bytes = ByteBuffer.allocate(Integer.BYTES).putInt(key).array();
            assertThat(Owners.of(coverage, Partitioner.MURMUR3, bytes))
                .containsExactlyInAnyOrderElementsOf(
                    RING.get(0).endpoints(keyspace, "t", "" + key));
          }
        });
  }

  @Test
  void aRingThatWasNeverCleanedUpReadsAsTheClusterDoes() {
    for (String keyspace : List.of("centres", "simple")) {
      List<List<String>> expected = TextRows.of(execute("SELECT k, v FROM " + keyspace + ".t"));
      assertThat(expected).hasSize(ROWS / 2);
      FileSnapshot snapshot = (FileSnapshot) backup(keyspace, RING).pin();
      FileScan unowned =
          new FileScan(
              snapshot.schema(), snapshot.dataFiles().stream().map(DataFile::components).toList());
      assertThat(TextRows.of(unowned.plan(TextRows.request(snapshot.schema(), null, Slice.ALL, 1))))
          .as("deleted rows are still in the files")
          .hasSizeGreaterThan(ROWS / 2);
      assertThat(TextRows.of(snapshot)).isEqualTo(expected);
    }
  }

  @Test
  void aBackupWithoutTheNewNodeIsRefused() {
    assertThatThrownBy(() -> TextRows.of(backup("simple", RING.subList(0, 4))))
        .hasMessageContaining(RING.get(4).host());
  }

  private static Table backup(String keyspace, List<CassandraNode> nodes) {
    List<String> folders =
        nodes.stream().map(node -> node.dataDirectory() + "/" + keyspace + "/t-*").toList();
    return Snapshots.table(folders, new Configuration(), null, TAG);
  }

  private static void define(String cql) {
    execute(cql);
    RING.get(0).awaitSchema(RING);
  }

  private static ResultSet execute(String cql) {
    return RING.get(0)
        .session()
        .execute(SimpleStatement.newInstance(cql).setConsistencyLevel(ConsistencyLevel.ALL));
  }
}
