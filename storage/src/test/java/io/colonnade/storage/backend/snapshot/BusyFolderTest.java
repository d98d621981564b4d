package io.colonnade.storage.backend.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads of a folder in which a server keeps flushing and compacting. */
@Tag("slow")
class BusyFolderTest {
  private static final String CQL = "k int PRIMARY KEY, v text";

  @ParameterizedTest
  @ValueSource(strings = {"nb", "da"})
  void aReadHasAllFlushedRowsUnlessAFileIsRemovedUnderIt(String format) {
    try (CassandraNode node = CassandraNode.builder().format(format).start()) {
      node.createKeyspace("busy");
      node.execute("CREATE TABLE busy.t (" + CQL + ")");
      Table table =
          Snapshots.table(
              List.of(node.tableDirectory("busy", "t").toString()), new Configuration(), CQL, null);
      AtomicInteger flushed = new AtomicInteger();
      CompletableFuture<Void> writes = CompletableFuture.runAsync(() -> write(node, flushed));

      int answers = 0;
      while (!writes.isDone()) {
        int least = flushed.get();
        try {
          assertThat(TextRows.of(table))
              .doesNotHaveDuplicates()
              .hasSizeBetween(least, flushed.get() + 1);
          answers += least > 0 ? 1 : 0;
        } catch (ColonnadeException e) {
          assertThat(e).hasRootCauseInstanceOf(NoSuchFileException.class);
        }
      }
      writes.join();
      assertThat(answers).isPositive();
    }
  }

  private static void write(CassandraNode node, AtomicInteger flushed) {
    for (int row = 0; row < 40; row++) {
      node.execute("INSERT INTO busy.t (k, v) VALUES (?, 'v')", row);
      node.flush("busy");
      flushed.incrementAndGet();
      node.compact("busy");
    }
  }
}
