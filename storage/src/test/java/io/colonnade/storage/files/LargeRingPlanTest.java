package io.colonnade.storage.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.SizeProfile;
import io.colonnade.storage.sstable.Statistics;
import io.colonnade.storage.sstable.Version;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Splits of files that are only described, and so can be of any size. */
class LargeRingPlanTest {
  private static final TableSchema SCHEMA =
      CqlParser.parseTable("CREATE TABLE ks.t (k int PRIMARY KEY)", "", "");
  private static final long GIGABYTE = 1L << 30;

  @Test
  void cutsTileTheRingWhateverTheFiles() {
    Random random = new Random(0);
    for (int round = 0; round < 200; round++) {
      List<DataFile> files =
          IntStream.rangeClosed(0, random.nextInt(20))
              .mapToObj(
                  i -> {
                    long first = random.nextLong() >> 1;
                    long width = random.nextLong() >>> (2 + random.nextInt(62));
                    return DataFile.of(new Remote(random.nextInt(1000)))
                        .withBounds(first, first + width);
                  })
              .toList();
      int count = 1 + random.nextInt(1 << random.nextInt(12));
      List<TokenRange> ranges = new RingDensity(new FileSet(files)).cut(count);
      assertThat(ranges).hasSizeBetween(1, count);
      long end = Long.MIN_VALUE;
      for (TokenRange range : ranges) {
        assertThat(range.start()).isEqualTo(end);
        end = range.end();
      }
      assertThat(end).isEqualTo(Long.MAX_VALUE);
    }
  }

  @Test
  void cutsFollowBordersAndBytes() {
    TokenRange left = TokenRange.bucket(0, 2);
    FileSet files =
        new FileSet(
            List.of(
                DataFile.of(new Remote(310)).withBounds(left.start(), left.end()),
                DataFile.of(new Remote(90)).withBounds(left.end() + 1, Long.MAX_VALUE)));
    assertThat(new RingDensity(files).cut(4))
        .map(range -> Math.round(6 * range.fraction()))
        .containsExactly(1L, 1L, 1L, 3L);
  }

  @Test
  void splitsGrowUntilEachFilesPartIsWorthARequest() {
    Statistics statistics = new Statistics(1 << 20, 1 << 20, 0, 0, null, false, true);
    SizeProfile profile =
        new SizeProfile(
            List.of(new SizeProfile.Step(Long.MAX_VALUE, GIGABYTE, 1 << 20)), List.of());
    DataFile file =
        DataFile.of(new Remote(GIGABYTE))
            .withOutline(
                new Outline(Partitioner.MURMUR3, TokenRange.RING, GIGABYTE, statistics, false))
            .withProfile(() -> profile);
    assertThat(splits(4, file, Splitting.DEFAULT_SPLIT_BYTES)).isBetween(16, 17);
    assertThat(splits(100, file, Splitting.DEFAULT_SPLIT_BYTES)).isBetween(128, 129);
    assertThat(splits(100, file, 128 << 20)).as("lowered by the user").isBetween(799, 801);
  }

  private static int splits(int copies, DataFile file, long splitBytes) {
    Splitting splitting = new Splitting(1, splitBytes, 0, 0, false, false);
    return new FileScan(SCHEMA, new FileSet(Collections.nCopies(copies, file)))
        .planCells(new ScanRequest(List.of(), null, Slice.ALL, Instant.now(), splitting))
        .splits()
        .size();
  }

  /** A file of an object store, where a request costs as much as 8 MB. */
  private record Remote(long bytes) implements Components {
    @Override
    public String name() {
      return "nb-1-big-Data.db";
    }

    @Override
    public Version version() {
      return Version.ofFile(name());
    }

    @Override
    public long length(Component component) {
      return bytes;
    }

    @Override
    public Source open(Component component) {
      throw new AssertionError("Planning opened a file");
    }

    @Override
    public String identity() {
      return name();
    }

    @Override
    public int requestBytes() {
      return 8 << 20;
    }

    @Override
    public int seekBytes() {
      return requestBytes();
    }
  }
}
