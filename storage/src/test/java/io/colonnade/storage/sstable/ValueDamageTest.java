package io.colonnade.storage.sstable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.MarshalNames;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.TextRows;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Garbage that no checksum stops, in values of every type and in their names. A read must end in
 * rows or a clear error, within a cap on memory.
 */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ValueDamageTest {
  private static final long MAX_ALLOCATION = 32 << 20;
  private static final int ROUNDS = 30 * Integer.getInteger("colonnade.fuzz.rounds", 100);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final String TYPE =
      "CREATE TYPE IF NOT EXISTS garbage.u (a int, b frozen<list<text>>)";

  private final Garbage garbage = new Garbage(new Random(Long.getLong("colonnade.fuzz.seed", 1)));
  private final Set<String> faults = new TreeSet<>();
  private int errors;

  @AfterEach
  void someWereRefusedAndNothingWentWrong() {
    assertThat(faults).isEmpty();
    assertThat(errors).isPositive();
  }

  @Test
  void inScalars() {
    fuzz(
        "scalars",
        "k text, j uuid, c decimal, d varint, a ascii, b boolean, e date, f duration, g inet, h smallint,"
            + " i time, l timestamp, m timeuuid, n decimal, o double, PRIMARY KEY ((k, j), c, d)",
        "UPDATE %s SET a = 'a', b = true, e = '2020-01-01', f = 1mo2d3ns, g = '::1', h = 1, i = '01:00:00',"
            + " l = 5, m = now(), n = 1.5, o = 2 WHERE k = 'k' AND j = 00000000-0000-4000-8000-00000000000a"
            + " AND c = %d.25 AND d = 300");
  }

  @Test
  void inCollections() {
    fuzz(
        "collections",
        "k int, c frozen<tuple<int, set<decimal>>>, s set<varint> static, a list<int>, b map<text, frozen<u>>, d u,"
            + " e frozen<map<int, list<text>>>, f vector<float, 2>, g vector<text, 2>, PRIMARY KEY (k, c)",
        "UPDATE %s USING TTL 9999 SET s = {1, 2}, a = [1, 2], b = {'x': {a: 1, b: ['y']}}, d = {a: 2},"
            + " e = {1: ['z']}, f = [1, 2], g = ['p', 'q'] WHERE k = 0 AND c = (%d, {1.5})");
  }

  @Test
  void inCounters() {
    fuzz(
        "counters",
        "k int, c int, n counter, PRIMARY KEY (k, c)",
        "UPDATE %s SET n = n + 5 WHERE k = 0 AND c = %d");
  }

  @Test
  void inTheNamesOfTypes() {
    byte[] name =
        "MapType(FrozenType(UserType(ks,75,61:Int32Type,62:VectorType(FloatType , 2))),CompositeType(TupleType(UTF8Type)))"
            .getBytes(ISO_8859_1);
    for (int round = 0; round < ROUNDS; round++) {
      byte[] flipped = garbage.flip(name, garbage.random().nextInt(name.length));
      attempt(() -> MarshalNames.parse(new String(flipped, ISO_8859_1)), "");
    }
  }

  private void fuzz(String name, String columns, String update) {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("garbage");
    node.execute(TYPE);
    node.execute(
        "CREATE TABLE garbage.%s (%s) WITH compression = {'enabled': false}"
            .formatted(name, columns));
    for (int row = 0; row < 3; row++) {
      node.execute(update.formatted("garbage." + name, row));
    }
    TableSchema schema = CqlParser.parseTable(TYPE + ";" + columns, "garbage", name);
    MemoryComponents whole =
        MemoryComponents.load(node.snapshot("garbage", name))
            .with(Component.CRC, null)
            .with(Component.DIGEST, null);
    assertThat(read(schema, List.of(whole))).hasSize(3);

    byte[] data = whole.files().get(Component.DATA);
    for (int round = 0; round < ROUNDS; round++) {
      byte[] bytes =
          round % 2 == 0
              ? garbage.mangle(data)
              : garbage.flip(data, garbage.random().nextInt(data.length));
      MemoryComponents damaged = whole.with(Component.DATA, bytes);
      List<Components> files = round % 4 < 2 ? List.of(damaged) : List.of(whole, damaged);
      // A value that is whole but too large for Spark is named by its table and key.
      attempt(() -> read(schema, files), "garbage");
    }
  }

  private void attempt(Runnable read, String named) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      read.run();
    } catch (RuntimeException e) {
      errors++;
      if (!(e instanceof ColonnadeException) || !e.getMessage().contains(named)) {
        faults.add(e.getClass() + " " + List.of(e.getStackTrace()).stream().limit(6).toList());
      }
    }
    if (THREADS.getCurrentThreadAllocatedBytes() - before > MAX_ALLOCATION) {
      faults.add("too much was allocated");
    }
  }

  private static List<List<String>> read(TableSchema schema, List<Components> files) {
    return TextRows.of(
        new FileScan(schema, files).plan(TextRows.request(schema, null, Slice.ALL, 1)),
        (vector, index, column) -> "");
  }
}
