package io.colonnade.storage.backend.cluster;

import static io.colonnade.storage.backend.cluster.Fixture.append;
import static io.colonnade.storage.backend.cluster.Fixture.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rings other than the shared node's. */
@Tag("slow")
class ClusterRingTest {
  private static final int ROWS = 20_000;

  @Test
  void aWriteAndAScanSurviveTheLossOfOneOfThreeNodes() {
    List<CassandraNode> ring =
        CassandraNode.builder().yaml("range_request_timeout", "10s").startRing(3);
    try {
      Fixture db = new Fixture(ring.get(0), "ring");
      Cluster cluster = db.cluster(ClusterSetting.PAGE_ROWS, 500);
      assertThatThrownBy(() -> cluster.createKeyspace("ring", Map.of()))
          .hasMessageContaining("replication_factor");
      cluster.createKeyspace("ring", Map.of("replication_factor", "3"));
      Table table =
          cluster.createTable(
              CqlParser.parseTable("k int, c int, l list<int>, PRIMARY KEY (k, c)", "ring", "t"));
      ScanRequest future =
          new ScanRequest(
              List.of(), null, Slice.ALL, Instant.now().plusSeconds(50), Splitting.into(1));
      for (String level : List.of("LOCAL_QUORUM", "LOCAL_ONE")) {
        assertThatThrownBy(
                () -> db.table("t", ClusterSetting.READ_CONSISTENCY, level).pin().plan(future))
            .hasMessageContaining("read repair");
      }
      placesSplitsOnTheirReplicas(cluster);
      // A test node keeps its system tables out of the commit log.
      ring.get(2).flush("system_schema");
      ring.get(2).flush("system");

      Fixture.write(
          db.table("t", ClusterSetting.BATCH_ROWS, 10),
          append(table),
          writer -> {
            for (int i = 0; i < ROWS; i++) {
              put(writer, i / 100, i, List.of(i));
              if (i == ROWS / 2) {
                ring.get(2).kill();
              }
            }
          });
      ring.get(2).restart();
      ScanPlan<BatchReader> plan = table.pin().plan(Fixture.everything(table, Splitting.into(4)));
      List<String> rows = new ArrayList<>();
      for (Split split : plan.splits()) {
        Fixture.read(
            plan,
            split,
            new Counters(),
            row -> {
              rows.add(row);
              if (rows.size() == ROWS / 3) {
                ring.get(0).kill();
              }
            });
      }

      assertThat(rows.stream().sorted().toList())
          .isEqualTo(
              IntStream.range(0, ROWS)
                  .mapToObj(i -> "%d|%d|[%d]".formatted(i / 100, i, i))
                  .sorted()
                  .toList());
    } finally {
      ring.forEach(CassandraNode::close);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"RandomPartitioner", "ByteOrderedPartitioner"})
  void otherPartitionersGiveEachRowOnce(String partitioner) {
    try (CassandraNode node =
        CassandraNode.builder()
            .yaml("partitioner", "org.apache.cassandra.dht." + partitioner)
            .yaml("num_tokens", 1)
            .start()) {
      Fixture db = new Fixture(node, "other");
      node.createKeyspace("other");
      db.cql("CREATE TABLE $.t (k int PRIMARY KEY)");
      Table table = db.table("t");
      Fixture.write(
          table,
          append(table),
          writer -> IntStream.range(0, 256).forEach(i -> put(writer, i << 24)));
      node.flush("other");
      node.refreshSizeEstimates();
      ScanRequest tokens =
          new ScanRequest(
              List.of(new Field.Token()), null, Slice.ALL, Instant.now(), Splitting.into(1));
      assertThatThrownBy(() -> table.pin().plan(tokens))
          .hasMessageContainingAll("_token", partitioner);

      for (Splitting splitting :
          List.of(Splitting.into(1), Splitting.into(7), Splitting.bySize(4))) {
        assertThat(
                Fixture.read(
                    table.pin().plan(Fixture.everything(table, splitting)), new Counters()))
            .hasSize(256)
            .isEqualTo(db.select("SELECT * FROM $.t"));
      }
    }
  }

  private static void placesSplitsOnTheirReplicas(Cluster cluster) {
    cluster.createKeyspace("single", Map.of("replication_factor", "1"));
    Table table = cluster.createTable(CqlParser.parseTable("k int PRIMARY KEY", "single", "t"));
    Fixture.write(
        table, append(table), writer -> IntStream.range(0, 300).forEach(i -> put(writer, i)));
    ScanPlan<BatchReader> plan = table.pin().plan(Fixture.everything(table, Splitting.into(30)));

    assertThat(Fixture.read(plan, new Counters())).hasSize(300).doesNotHaveDuplicates();
    assertThat(plan.splits())
        .filteredOn(split -> split.hosts().size() == 1)
        .hasSizeGreaterThanOrEqualTo(28);
    assertThat(plan.splits().stream().map(split -> split.hosts().get(0)).distinct()).hasSize(3);
  }
}
