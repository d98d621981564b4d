package io.colonnade.storage.backend.snapshot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.NumberVector;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Processes;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads in a child JVM with a small heap and few file handles. */
class BoundedResourcesTest {
  private static final String DEFINITION =
      " (k int, c int, v int, pad text, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)";

  private static CassandraNode node;

  @BeforeAll
  static void start() {
    node = CassandraNode.shared();
    node.createKeyspace("bounded");
  }

  @Tag("slow")
  @Test
  void onePartitionMayBeLargerThanTheHeap() {
    node.execute("CREATE TABLE bounded.large" + DEFINITION);
    node.disableCompaction("bounded", "large");
    PreparedStatement insert =
        node.session()
            .prepare(
                "INSERT INTO bounded.large (k, c, v, pad) VALUES (0, ?, ?, ?) USING TIMESTAMP ?");
    for (int file = 0; file < 3; file++) {
      // 64 MB a file. The deletions overlap, and each hides only some of the rows that it spans.
      for (int c = file; c < 2_000; c += 2) {
        node.session().execute(insert.bind(c, file, "x".repeat(64_000), 10L * file + c % 30));
      }
      node.execute(
          "DELETE FROM bounded.large USING TIMESTAMP ? WHERE k = 0 AND c > ? AND c <= ?",
          25L - 5L * file,
          300 * file + 100,
          300 * file + 900);
      node.flush("bounded", "large");
    }
    Path snapshot = node.snapshot("bounded", "large");

    for (int highest : new int[] {Integer.MAX_VALUE, 800}) {
      assertThat(read(snapshot, "96m", highest)).isEqualTo(select("large", highest));
    }
  }

  @Tag("gate")
  @Test
  void fiveThousandFilesMerge(@TempDir Path folder) throws IOException {
    node.execute("CREATE TABLE bounded.many" + DEFINITION);
    node.disableCompaction("bounded", "many");
    for (int file = 0; file < 10; file++) {
      for (int row = 0; row < 30; row++) {
        node.execute(
            "INSERT INTO bounded.many (k, c, v, pad) VALUES (?, ?, ?, 'x')",
            row % 7,
            row + file,
            file);
      }
      node.execute("DELETE FROM bounded.many WHERE k = ? AND c < ?", file, 2 * file);
      node.flush("bounded", "many");
    }
    try (Stream<Path> files = Files.list(node.snapshot("bounded", "many"))) {
      for (Path file : files.filter(any -> any.toString().endsWith(".db")).toList()) {
        for (int copy = 100; copy < 600; copy++) {
          Files.copy(
              file, folder.resolve(file.getFileName().toString().replace("nb-", "nb-" + copy)));
        }
      }
    }

    assertThat(read(folder, "256m", Integer.MAX_VALUE))
        .isEqualTo(select("many", Integer.MAX_VALUE));
  }

  private static List<String> select(String table, int highest) {
    String cql = "SELECT k, c, v FROM bounded." + table + " WHERE c <= ? ALLOW FILTERING";
    List<String> rows =
        TextRows.of(node.execute(cql, highest)).stream()
            .map(row -> "row " + row.stream().collect(joining(" ")))
            .toList();
    assertThat(rows).hasSizeGreaterThan(100);
    return rows;
  }

  private static List<String> read(Path folder, String heap, int highest) {
    // The class path takes most of the handles.
    return Processes.run(
            List.of(
                "sh",
                "-c",
                "ulimit -n 512 && exec \"$@\"",
                "sh",
                Processes.jdkTool("java"),
                "-Xmx" + heap,
                "-cp",
                System.getProperty("java.class.path"),
                Reader.class.getName(),
                folder.toString(),
                Integer.toString(highest)))
        .lines()
        .filter(line -> line.startsWith("row "))
        .toList();
  }

  /** Prints the numbers of each row from a clustering value down. */
  static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) {
      Table table = Snapshots.table(List.of(arguments[0]), new Configuration(), null, null);
      Values from =
          Values.of(ByteBuffer.allocate(4).putInt(Integer.parseInt(arguments[1])).array());
      List<Slice> slice = List.of(new Slice(new Position(from, false), Position.LAST));
      TextRows.of(
              table.pin().plan(TextRows.request(table.schema(), null, slice, 3)),
              (vector, index, column) ->
                  vector instanceof NumberVector number ? " " + number.getLong(index) : "")
          .forEach(row -> System.out.println("row" + String.join("", row)));
    }
  }
}
