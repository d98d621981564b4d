package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.everything;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.backend.store.volume.Folder;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.table.Cell;
import io.colonnade.storage.table.CellReader;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compaction's plain path must give the raw cells that the general one does, which the differential
 * test holds against a server. A set that is never written keeps a twin table off the plain path.
 */
class PlainCellsTest {
  private static final String COLUMNS = "k int, c int, a int, b text, %s PRIMARY KEY (k, c)";
  private static final int CLUSTERINGS = 4000;

  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({"1, 3", "2, 40", "3, 2000", "4, 1000000"})
  void compactsAsTheGeneralPathDoes(long seed, int rowsAnOddity) {
    StoreTable plain = fill("plain", "", new Random(seed), rowsAnOddity);
    StoreTable general = fill("general", "s set<int>,", new Random(seed), rowsAnOddity);
    List<String> expected = calls(general);

    assertSame(calls(plain), expected);
    plain.compaction(1).run();
    assertSame(calls(plain), expected);
  }

  private static void assertSame(List<String> actual, List<String> expected) {
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i)).isEqualTo(expected.get(i));
    }
    assertThat(actual.size()).isEqualTo(expected.size()).isGreaterThan(10_000);
  }

  /**
   * Five commits, some in step with each other, with tied timestamps, nulls, TTLs and deletions.
   */
  private StoreTable fill(String name, String more, Random random, int rowsAnOddity) {
    Folder disk = FaultyVolume.withoutSyncs(folder(root.resolve(name)));
    Clock stopped = Clock.fixed(Instant.parse("2027-01-01T00:00:00Z"), ZoneOffset.UTC);
    StoreTable table =
        StoreTable.create(
            new Folder(disk.path(), disk.volume(), disk.settings(), stopped),
            schema(COLUMNS.formatted(more)));
    for (int commit = 0; commit < 5; commit++) {
      List<Column> columns = table.schema().columns().subList(0, commit == 3 ? 3 : 4);
      TableWrite write =
          table.write(new WriteRequest(columns, false, true, commit == 1, false, 1, null, true));
      try (RowWriter writer = write.start().rows(0, 0, new Counters())) {
        for (int i = 0; i < 2 * CLUSTERINGS; i += commit < 2 ? 1 : 1 + random.nextInt(9)) {
          int oddity = random.nextInt(4 * rowsAnOddity);
          Object[] values = {
            i / CLUSTERINGS,
            i % CLUSTERINGS,
            oddity == 0 ? null : random.nextInt(2),
            oddity == 1 ? "" : "b"
          };
          writer.write(
              row(Arrays.copyOf(values, columns.size())),
              commit + (oddity == 2 ? random.nextInt(5) - 2 : 0),
              oddity == 3 ? 100 : 0);
        }
        write.commit(List.of(writer.finish()));
      }
    }
    for (long timestamp = 1; timestamp < 4; timestamp += 2) {
      int from = random.nextInt(CLUSTERINGS);
      Slice slice = new Slice(new Position(row(from), false), new Position(row(from + 300), true));
      table.delete(new Deletion(List.of(row(0), row(1)), List.of(slice), timestamp));
    }
    return table;
  }

  private static List<String> calls(StoreTable table) {
    List<String> calls = new ArrayList<>();
    CellSink recorder =
        (CellSink)
            Proxy.newProxyInstance(
                CellSink.class.getClassLoader(),
                new Class<?>[] {CellSink.class},
                (sink, method, arguments) -> {
                  calls.add(method.getName() + describe(arguments));
                  return null;
                });
    ScanPlan<CellReader> plan = table.pin().planCells(everything(List.of(), 1));
    Tables.drain(plan, recorder);
    return calls;
  }

  private static String describe(Object[] arguments) {
    if (arguments != null && arguments[1] instanceof Cell cell) {
      byte[] value =
          Arrays.copyOfRange(cell.bytes, cell.valueOffset, cell.valueOffset + cell.valueLength);
      return Arrays.deepToString(
          new Object[] {arguments[0], cell.timestamp, cell.ttl, cell.expiry, value});
    }
    return Arrays.deepToString(arguments);
  }
}
