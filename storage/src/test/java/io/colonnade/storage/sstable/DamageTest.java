package io.colonnade.storage.sstable;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.ServerFiles.Written;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.testing.TextRows;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Damages each component of files that a server wrote. Every query must then give its old answer or
 * an error that names the file, within a cap on memory. The properties {@code colonnade.fuzz.seed}
 * and {@code colonnade.fuzz.rounds} make longer runs.
 */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamageTest {
  private static final long MAX_ALLOCATION = 32 << 20;
  private static final int ROUNDS = Integer.getInteger("colonnade.fuzz.rounds", 100);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Random random = new Random(Long.getLong("colonnade.fuzz.seed", 1));
  private final Garbage garbage = new Garbage(random);
  private final List<ScanRequest> queries = new ArrayList<>();
  private final List<List<List<String>>> answers = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  @AfterEach
  void nothingWentWrong() {
    assertThat(faults.stream().limit(12).toList()).as("%d faults", faults.size()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"nb, LZ4", "da, plain", "mt, Zstd"})
  void damageGivesTheRightAnswerOrAnError(String server, String table) {
    MemoryComponents files = prepare(ServerFiles.of(server, table));
    int errors = 0;
    for (Component component : files.files().keySet()) {
      if (component == Component.STATISTICS && files.version().predatesCassandra4()) {
        // It has no checksum, so damage there can only be made to end cleanly.
        continue;
      }
      byte[] bytes = files.files().get(component);
      // Nothing but their place in the file protects these, so each of their bytes is tried.
      boolean everyByte = component != Component.DATA && component != Component.STATISTICS;
      for (int i = 0; i < (everyByte ? bytes.length : ROUNDS); i++) {
        int at = everyByte ? i : random.nextInt(bytes.length);
        errors +=
            check(
                files.with(component, garbage.flip(bytes, at)),
                true,
                component + " flipped at " + at);
        errors +=
            check(
                files.with(component, Arrays.copyOf(bytes, at)), true, component + " cut at " + at);
      }
      errors += check(files.with(component, null), true, component + " removed");
    }
    assertThat(errors).isPositive();
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "nb, plain",
    "nb, raw",
    "da, LZ4",
    "oa, plain",
    "ea, Zstd",
    "nb, Zstd",
    "nb, Snappy",
    "nb, Deflate",
    "nb ByteOrdered, LZ4",
    "da ByteOrdered, LZ4"
  })
  void soDoesDamageToOtherFiles(String server, String table) {
    damageGivesTheRightAnswerOrAnError(server, table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nb", "da"})
  void optionalComponentsAreNotNeeded(String server) {
    MemoryComponents files = prepare(ServerFiles.of(server, "plain"));
    for (Component optional :
        List.of(
            Component.TOC, Component.SUMMARY, Component.FILTER, Component.CRC, Component.DIGEST)) {
      files = files.with(optional, null);
      assertThat(check(files, true, "without " + optional)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nb", "da"})
  void withoutChecksumsOfChunksTheDigestIsChecked(String server) {
    MemoryComponents files = prepare(ServerFiles.of(server, "plain")).with(Component.CRC, null);
    byte[] data = files.files().get(Component.DATA);
    for (int i = 0; i < ROUNDS; i++) {
      assertThat(
              check(
                  files.with(Component.DATA, garbage.flip(data, random.nextInt(data.length))),
                  true,
                  "flip"))
          .isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nb", "da"})
  void withNoChecksumAtAllACutIsFoundAndGarbageEndsCleanly(String server) {
    MemoryComponents files =
        prepare(ServerFiles.of(server, "plain"))
            .with(Component.CRC, null)
            .with(Component.DIGEST, null);
    byte[] data = files.files().get(Component.DATA);
    Samples partitions = SSTable.open(files).samples();
    for (int i = 0; i < partitions.size(); i++) {
      assertThat(
              check(
                  files.with(Component.DATA, Arrays.copyOf(data, (int) partitions.position(i))),
                  true,
                  "cut " + i))
          .isPositive();
    }
    for (int i = 0; i < 10 * ROUNDS; i++) {
      check(files.with(Component.DATA, garbage.mangle(data)), false, "round " + i);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nb", "da"})
  void mangledComponentsEndCleanly(String server) {
    fuzz(prepare(ServerFiles.of(server, "LZ4")));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"LZ4", "plain"})
  void soDoThoseWhoseStatisticsHaveNoChecksum(String table) {
    fuzz(prepare(ServerFiles.of("me", table)));
  }

  private void fuzz(MemoryComponents files) {
    files
        .files()
        .forEach(
            (component, bytes) -> {
              for (int i = 0; i < ROUNDS; i++) {
                check(
                    files.with(component, garbage.mangle(bytes)), false, component + " round " + i);
              }
            });
  }

  private MemoryComponents prepare(Written written) {
    List<Values> everyKey = written.keys().stream().map(Values::of).toList();
    List<Values> wide = List.of(Values.of(ServerFiles.wideKey()));
    queries.add(TextRows.request(ServerFiles.SCHEMA, null, Slice.ALL, 1));
    queries.add(TextRows.request(ServerFiles.SCHEMA, null, Slice.ALL, 5));
    queries.add(TextRows.request(ServerFiles.SCHEMA, everyKey, Slice.ALL, 1));
    queries.add(TextRows.request(ServerFiles.SCHEMA, null, between(3, 40), 1));
    for (int start = 20; start < ServerFiles.WIDE_ROWS; start += 45) {
      queries.add(TextRows.request(ServerFiles.SCHEMA, wide, between(start, start + 9), 1));
    }
    for (int i : new int[] {0, everyKey.size() / 2, everyKey.size() - 1}) {
      queries.add(TextRows.request(ServerFiles.SCHEMA, List.of(everyKey.get(i)), Slice.ALL, 1));
    }
    queries.forEach(query -> answers.add(answer(written.files(), query)));
    assertThat(answers.get(0)).isEqualTo(written.rows());
    assertThat(answers).allMatch(rows -> !rows.isEmpty());
    return written.files();
  }

  /** Runs every query and returns how many failed as they should. */
  private int check(MemoryComponents files, boolean exact, String damage) {
    String prefix = files.name().replace(Component.DATA.suffix(), "");
    int errors = 0;
    for (int i = 0; i < queries.size(); i++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      String where = damage + ", query " + i + ": ";
      try {
        List<List<String>> rows = answer(files, queries.get(i));
        if (exact && !rows.equals(answers.get(i))) {
          faults.add(where + rows.size() + " rows differ from the right " + answers.get(i).size());
        }
      } catch (RuntimeException e) {
        errors++;
        if (!(e instanceof ColonnadeException) || !e.getMessage().contains(prefix)) {
          faults.add(where + e + Arrays.stream(e.getStackTrace()).limit(5).toList());
        }
      }
      if (THREADS.getCurrentThreadAllocatedBytes() - before > MAX_ALLOCATION
          || files.open().getAndSet(0) != 0) {
        faults.add(where + "too much was allocated, or a file was left open");
      }
    }
    return errors;
  }

  private static List<List<String>> answer(Components files, ScanRequest query) {
    return TextRows.of(new FileScan(ServerFiles.SCHEMA, List.of(files)).plan(query));
  }

  private static List<Slice> between(int first, int last) {
    return List.of(
        new Slice(new Position(clustering(first), false), new Position(clustering(last), true)));
  }

  private static Values clustering(int value) {
    return Values.of(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
  }
}
