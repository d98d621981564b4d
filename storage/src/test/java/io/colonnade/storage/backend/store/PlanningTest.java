package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.READINGS;
import static io.colonnade.storage.backend.store.Tables.append;
import static io.colonnade.storage.backend.store.Tables.copy;
import static io.colonnade.storage.backend.store.Tables.dataFiles;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.open;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.backend.snapshot.Snapshots;
import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.FileSnapshot;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.ring.TokenRanges;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.vector.Batch;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Field;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Split;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import io.colonnade.storage.table.TableSnapshot;
import io.colonnade.storage.table.WriteRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What planning opens, and how even its splits are. */
class PlanningTest {
  private static final int NARROW_ROWS = 40_000;
  private static final int HEAVY_ROWS = 60_000;
  private static final int HEAVY_KEY = -1;
  private static final List<String> OPENED = new CopyOnWriteArrayList<>();

  @TempDir static Path root;
  private static Configuration counting;

  /** The local disk, noting each component or pack that is opened. */
  public static final class CountingFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("counted:///");
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize)
        throws IOException {
      if (file.getName().matches(".*\\.(db|pack)")) {
        OPENED.add(file.toString());
      }
      return super.open(file, bufferSize);
    }
  }

  /** Many partitions of one row, and one that holds most rows, over three commits. */
  @BeforeAll
  static void writeTable() {
    counting = new Configuration(false);
    counting.set("fs.counted.impl", CountingFileSystem.class.getName());
    StoreTable table =
        StoreTable.create(FaultyVolume.withoutSyncs(folder(root.resolve("t"))), READINGS);
    String value = "v".repeat(200);
    for (int half = 0; half < 2; half++) {
      int odd = half;
      Stream<Values> narrow =
          IntStream.range(0, NARROW_ROWS / 2).mapToObj(k -> row(2 * k + odd, 0, value));
      Stream<Values> heavy =
          IntStream.range(0, HEAVY_ROWS / 2).mapToObj(c -> row(HEAVY_KEY, 2 * c + odd, value));
      append(table, Stream.concat(narrow, heavy).toArray(Values[]::new));
    }
    append(table, row(HEAVY_KEY, 7, "packed"));
    copy(
        table,
        SSTableExport.write(
            READINGS,
            WriteRequest.append(READINGS.columns(), true),
            root + "/out",
            CONFIGURATION,
            SSTableFormat.NB),
        3);
  }

  @BeforeEach
  void forgetOpens() {
    OPENED.clear();
  }

  @Test
  void planningAStoreOpensNoSSTable() {
    TableSnapshot snapshot = StoreTable.open("counted://" + root + "/t", counting).pin();

    List<ScanPlan<BatchReader>> plans = planEveryWay(snapshot);

    assertThat(OPENED).isEmpty();
    assertThat(snapshot.size().rows()).isEqualTo(NARROW_ROWS + HEAVY_ROWS + 1);
    assertThat(rowsBySplit(plans.get(0)))
        .hasSizeBetween(8, 11)
        .allMatch(rows -> rows < 1.15 * (NARROW_ROWS + HEAVY_ROWS) / 8);
    assertThat(OPENED).isNotEmpty();
    assertThat(rowsBySplit(plans.get(1))).hasSize(4).allMatch(rows -> rows < 1.1 * HEAVY_ROWS / 4);
    assertThat(plans.get(2).guarantees().buckets()).isEqualTo(4);
    assertThat(plans.get(3).guarantees().buckets()).as("skewed").isZero();
    assertThat(plans.stream().map(plan -> rowsBySplit(plan).stream().mapToInt(rows -> rows).sum()))
        .containsExactly(100_000, HEAVY_ROWS, 100_000, 100_000, 2, 100);
  }

  @Test
  void splitsFinerThanTheProfileAreStillEven() {
    TableSnapshot snapshot = open(folder(root.resolve("t"))).pin();
    Splitting fine = Splitting.into(500).withWholePartitions();

    List<Integer> rows = rowsBySplit(snapshot.plan(request(null, Slice.ALL, fine)));

    assertThat(rows.stream().filter(count -> count < HEAVY_ROWS))
        .hasSizeBetween(190, 230)
        .allMatch(count -> count < 1.5 * 200);
  }

  @Test
  void pinnedBackupIsOpenedOnceHoweverOftenItIsPlanned() {
    TableSnapshot snapshot =
        Snapshots.table(List.of("counted://" + root + "/out/ks/t"), counting, null, null).pin();
    planEveryWay(snapshot);
    List<String> first = List.copyOf(OPENED);

    planEveryWay(snapshot);

    assertThat(OPENED).isEqualTo(first);
    assertThat(first.stream().filter(file -> file.endsWith("Statistics.db")))
        .hasSize(dataFiles(root.resolve("out")).size())
        .doesNotHaveDuplicates();
  }

  @Test
  void partitionsThatANodeDoesNotOwnAreIgnored() {
    Table table = open(folder(root.resolve("t")));
    List<Field> fields = List.of(new Field.Token());
    TokenRanges owned =
        new TokenRanges(
            List.of(TokenRange.bucket(1, 9), TokenRange.bucket(4, 9), TokenRange.bucket(5, 9)));
    List<DataFile> files = ((FileSnapshot) table.pin()).dataFiles();
    FileScan scan =
        new FileScan(
            READINGS,
            new FileSet(
                files.stream().map(file -> file.owning(OwnedRanges.ofMurmur3(owned), 1)).toList()));

    for (List<Values> keys :
        Arrays.asList(null, IntStream.range(0, 99).mapToObj(k -> row(k)).toList())) {
      ScanRequest request =
          new ScanRequest(fields, keys, Slice.ALL, Instant.now(), Splitting.into(2));
      long expected =
          rows(table, request).stream()
              .filter(
                  token -> Set.of(1, 4, 5).contains(TokenRange.bucketOf(Long.parseLong(token), 9)))
              .count();
      assertThat(rowsBySplit(scan.plan(request)).stream().mapToLong(rows -> rows).sum())
          .isPositive()
          .isEqualTo(expected);
    }
  }

  private static List<ScanPlan<BatchReader>> planEveryWay(TableSnapshot snapshot) {
    assertThat(snapshot.size().bytes()).isPositive();
    List<Slice> slice =
        List.of(new Slice(new Position(row(100), false), new Position(row(200), false)));
    return Stream.of(
            request(null, Slice.ALL, Splitting.into(8)),
            request(List.of(row(HEAVY_KEY)), Slice.ALL, Splitting.into(4)),
            request(null, Slice.ALL, new Splitting(4, 1 << 20, 0, 4, true, true)),
            request(null, Slice.ALL, new Splitting(4, 1 << 20, 0, 4, false, false)),
            request(List.of(row(1), row(2), row(-5)), Slice.ALL, Splitting.bySize(2)),
            request(null, slice, Splitting.bySize(2)))
        .map(snapshot::plan)
        .toList();
  }

  private static ScanRequest request(List<Values> keys, List<Slice> slices, Splitting splitting) {
    return new ScanRequest(
        List.of(new Field.Value(READINGS.column("c"))), keys, slices, Instant.now(), splitting);
  }

  private static List<Integer> rowsBySplit(ScanPlan<BatchReader> plan) {
    List<Integer> counts = new ArrayList<>();
    for (Split split : plan.splits()) {
      int rows = 0;
      try (BatchReader reader = plan.readers().open(split, new Counters())) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          for (int run = 0; run < batch.runs(); run++) {
            rows += batch.runEnd(run) - batch.runStart(run);
          }
        }
      }
      counts.add(rows);
    }
    return counts;
  }
}
