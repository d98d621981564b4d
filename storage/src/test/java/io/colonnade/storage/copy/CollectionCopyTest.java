package io.colonnade.storage.copy;

import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.MaskedSnapshot;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectionCopyTest {
  @TempDir Path root;

  @Test
  void aTargetWithRowsIsRefusedIfItsListsCannotBeCompared() {
    Table source = table("source", "list", 1);
    Table target = table("target", "list", 2);

    assertThatThrownBy(() -> copy(source, new MaskedSnapshot(target.pin())))
        .hasMessageContainingAll(
            "Cannot copy into " + target.location(), "Truncate it", "column v masked");
    assertThat(rows(target)).containsExactly("1|[2]");
  }

  @Test
  void anEmptyTargetNeedsNoComparison() {
    Table target = table("target", "list");
    copy(table("source", "list", 1), new MaskedSnapshot(target.pin()));

    assertThat(rows(target)).containsExactly("1|[1]");
  }

  @Test
  void setsFromFilesNeedNoComparisonBecauseTheirTombstonesAreCopied() {
    Table target = table("target", "set", 2);
    copy(table("source", "set", 1), new MaskedSnapshot(target.pin()));

    assertThat(rows(target)).containsExactly("1|{1}");
  }

  private Table table(String name, String collection, int... elements) {
    String cql = "k int PRIMARY KEY, v " + collection + "<int>";
    Table table =
        StoreTable.create(folder(root.resolve(name)), CqlParser.parseTable(cql, "ks", name));
    for (int element : elements) {
      append(table, row(1, ByteBuffer.allocate(12).putInt(1).putInt(4).putInt(element).array()));
    }
    return table;
  }

  private static void copy(Table source, TableSnapshot target) {
    ScanRequest request = ScanRequest.allRows(Instant.now(), Splitting.into(1));
    ScanPlan<CellReader> cells =
        CollectionCopy.plan(source.pin(), request, new CopyTarget(target, CopiedKeys.ALL, 1), null);
    new CellCopy(cells, target.table().write(WriteRequest.append(target.schema().columns(), true)))
        .run();
  }
}
