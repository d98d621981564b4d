package io.colonnade.storage.backend.snapshot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables at the edges of the format's encodings, whose files were written under other schemas. */
class SchemaDriftTest {
  private static CassandraNode node;

  @TempDir Path bare;

  @BeforeAll
  static void start() {
    node = CassandraNode.shared();
    node.createKeyspace("drift");
  }

  @Test
  void columnsKeepTheirPlacesOnBothSidesOf64() throws IOException {
    node.execute(
        "CREATE TABLE drift.wide (k int PRIMARY KEY, " + list(62, i -> "v" + i + " int") + ")");
    node.disableCompaction("drift", "wide");
    Random random = new Random(1);
    for (int width = 63; width <= 66; width++) {
      node.execute("ALTER TABLE drift.wide ADD v" + (width - 1) + " int");
      // From one column to all: a row lists the columns that it has, or those that it lacks.
      for (int count : new int[] {1, width / 2 - 1, width / 2, width / 2 + 1, width - 1, width}) {
        int first = random.nextInt(width);
        int columns = width;
        node.execute(
            "UPDATE drift.wide SET %s WHERE k = %d"
                .formatted(
                    list(count, i -> "v" + (first + i) % columns + " = " + random.nextInt()),
                    count));
      }
      node.flush("drift", "wide");
    }
    Path snapshot = node.snapshot("drift", "wide");

    assertSameAsTheServer(open(snapshot, null), "wide");
    assertThat(TextRows.of(open(withoutScript(snapshot), null)))
        .isEqualTo(TextRows.of(node.execute("SELECT * FROM drift.wide")));
  }

  @Test
  void clusteringColumnsGoOnPast32() {
    node.execute(
        "CREATE TABLE drift.deep (k int, %s, v int, PRIMARY KEY (k, %s))"
            .formatted(list(34, i -> "c" + i + " text"), list(34, i -> "c" + i)));
    for (int row = 0; row < 16; row++) {
      long all = (long) row << 30;
      node.execute(
          "INSERT INTO drift.deep (k, %s, v) VALUES (0, %s, %d)"
              .formatted(
                  list(34, i -> "c" + i),
                  list(34, i -> ((all >> i) & 1) == 0 ? "''" : "'x'"),
                  row));
    }
    node.flush("drift", "deep");
    node.execute(
        "DELETE FROM drift.deep WHERE k = 0 AND "
            + list(33, i -> "c" + i + " = ''").replace(",", " AND"));

    assertSameAsTheServer(open(node.snapshot("drift", "deep"), null), "deep");
  }

  @Test
  void aDroppedColumnStaysGoneOrIsRefused() throws IOException {
    node.execute("CREATE TYPE drift.u (x int)");
    node.execute(
        "CREATE TABLE drift.t (k int PRIMARY KEY, a int, b text, c frozen<u>, d u, e int, f list<int>)");
    node.disableCompaction("drift", "t");
    node.execute(
        "INSERT INTO drift.t (k, a, b, c, d, e, f) VALUES (1, 2, 'b', {x: 3}, {x: 4}, 5, [6])");
    node.execute("UPDATE drift.t SET a = 7 WHERE k = 2");
    node.flush("drift", "t");
    List.of("DROP a", "DROP c", "DROP f", "DROP b", "ADD b blob")
        .forEach(change -> node.execute("ALTER TABLE drift.t " + change));
    node.execute("ALTER TYPE drift.u ADD y text");
    node.execute("INSERT INTO drift.t (k, b, d) VALUES (3, 0x41, {y: 'y'})");
    Path snapshot = node.snapshot("drift", "t");
    String today = "k int PRIMARY KEY, b blob, d u, e int";

    assertSameAsTheServer(open(snapshot, null), "t");
    assertSameAsTheServer(open(snapshot, today), "t");
    Path copy = withoutScript(snapshot);
    assertThatThrownBy(() -> TextRows.of(open(copy, today)))
        .hasMessageContainingAll("Data.db", "column a int that the table lacks");
    assertThatThrownBy(() -> TextRows.of(open(snapshot, today.replace("e int", "e text"))))
        .hasMessageContainingAll("Data.db", "column e is int there");
  }

  private static void assertSameAsTheServer(Table table, String name) {
    String columns = table.schema().columns().stream().map(Column::name).collect(joining(", "));
    assertThat(TextRows.of(table))
        .isNotEmpty()
        .isEqualTo(TextRows.of(node.execute("SELECT " + columns + " FROM drift." + name)));
  }

  private Path withoutScript(Path snapshot) throws IOException {
    try (Stream<Path> files = Files.list(snapshot)) {
      for (Path file : files.filter(file -> !file.endsWith("schema.cql")).toList()) {
        Files.copy(file, bare.resolve(file.getFileName()));
      }
    }
    return bare;
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(", "));
  }

  private static Table open(Path folder, String cql) {
    return Snapshots.table(List.of(folder.toString()), new Configuration(), cql, null);
  }
}
