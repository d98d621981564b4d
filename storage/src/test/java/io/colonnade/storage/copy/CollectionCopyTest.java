package io.colonnade.storage.copy;

import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.store.StoreTable;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.CellCopy;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.SizeEstimate;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.WriteRequest;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectionCopyTest {
  @TempDir Path root;

  @Test
  void aTargetWithRowsIsRefusedIfItsListsCannotBeCompared() {
    Table source = table("source", "list", 1);
    Table target = table("target", "list", 2);

    assertThatThrownBy(() -> copy(source, new Masked(target.pin())))
        .hasMessageContainingAll(
            "Cannot copy into " + target.location(), "Truncate it", "column v masked");
    assertThat(rows(target)).containsExactly("1|[2]");
  }

  @Test
  void anEmptyTargetNeedsNoComparison() {
    Table target = table("target", "list");
    copy(table("source", "list", 1), new Masked(target.pin()));

    assertThat(rows(target)).containsExactly("1|[1]");
  }

  @Test
  void setsFromFilesNeedNoComparisonBecauseTheirTombstonesAreCopied() {
    Table target = table("target", "set", 2);
    copy(table("source", "set", 1), new Masked(target.pin()));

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

  /** A table as a role without UNMASK would see it, if column v had a mask. */
  private record Masked(TableSnapshot clear) implements TableSnapshot {
    @Override
    public Set<String> maskedColumns() {
      return Set.of("v");
    }

    @Override
    public Table table() {
      return clear.table();
    }

    @Override
    public Instant ttlInstant() {
      return clear.ttlInstant();
    }

    @Override
    public SizeEstimate size() {
      return clear.size();
    }

    @Override
    public ScanPlan<BatchReader> plan(ScanRequest request) {
      return clear.plan(request);
    }

    @Override
    public ScanPlan<CellReader> planCells(ScanRequest request) {
      return clear.planCells(request);
    }
  }
}
