package io.colonnade.storage.backend.store;

import static io.colonnade.storage.backend.store.Tables.CONFIGURATION;
import static io.colonnade.storage.backend.store.Tables.copy;
import static io.colonnade.storage.backend.store.Tables.folder;
import static io.colonnade.storage.backend.store.Tables.row;
import static io.colonnade.storage.backend.store.Tables.rows;
import static io.colonnade.storage.backend.store.Tables.withBuffer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.colonnade.storage.backend.store.write.SSTableExport;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.writer.SSTableFormat;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.Deletion;
import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.TableWrite;
import io.colonnade.storage.table.WriteRequest;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.CassandraVersion;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Gives a store and a real node the same random writes, loads the store's export into the node, and
 * compares the three. The node serializes the values and settles every conflict for itself.
 */
class ImportTest {
  private static final int KEYS = 5;
  private static final int TIMES = 6;

  /** Long enough that a partition has many blocks in its row index. */
  private static final String FILLER = "f".repeat(900);

  /** For each type some values, as CQL literals. */
  private static final Map<String, List<String>> VALUES = new TreeMap<>();

  static {
    """
    ascii: 'a'; ''
    bigint: -1; 9223372036854775807
    blob: 0x00ff; 0x
    boolean: true; false
    date: '1969-12-31'; '2027-01-01'
    decimal: 1.50; -1e-30
    double: -0.0; NaN
    duration: 1mo2d3ns; -5h
    float: 1.5; -Infinity
    inet: '10.0.0.2'; '::1'
    int: -1; 1; blobAsInt(0x)
    smallint: -2; 300
    text: 'é猫'; ''
    time: '00:00:00'; '23:59:59.999999999'
    timestamp: -1; 1551682860000
    timeuuid: 50554d6e-29bb-11e5-b345-feff819cdc9f; 00000000-0000-1000-8000-000000000000
    tinyint: -128; 7
    uuid: 123e4567-e89b-12d3-a456-426655440b23; ffffffff-ffff-4fff-bfff-ffffffffffff
    varint: 0; -123456789012345678901234567890123456789012
    list<int>: [3, 1, 3]; [2]
    set<text>: {'a', 'b'}; {'', 'c'}
    map<int, text>: {-1: 'x', 2: ''}; {2: 'y'}
    map<uuid, frozen<set<int>>>: {123e4567-e89b-12d3-a456-426655440b23: {1, 2}}
    frozen<list<text>>: []; ['a']
    frozen<map<text, int>>: {'a': 1}
    tuple<int, frozen<list<text>>>: (1, ['a']); (null, [])
    frozen<spot>: {x: 1, tags: {'t'}}; {x: null}
    spot: {x: 2}; {tags: {'u'}}
    vector<float, 2>: [1.5, -2]
    vector<text, 2>: ['a', 'bc']"""
        .lines()
        .map(line -> line.split(": ", 2))
        .forEach(parts -> VALUES.put(parts[0], List.of(parts[1].split("; ", -1))));
  }

  private static final AtomicInteger KEYSPACES = new AtomicInteger();

  @TempDir Path root;
  private final String keyspace = "store_import" + KEYSPACES.incrementAndGet();
  private final Random random = new Random(Long.getLong("seed", 1));
  private final Map<String, List<byte[]>> samples = new HashMap<>();
  private CassandraNode node;
  private StoreTable table;
  private int ttlSteps;

  @ParameterizedTest
  @EnumSource
  void cassandra5(SSTableFormat format) {
    boolean streamed = format == SSTableFormat.NB;
    check(
        CassandraNode.shared(),
        format,
        true,
        streamed ? List.of("imported", "streamed") : List.of("imported"));
  }

  @Test
  @Tag("slow")
  void cassandra41() {
    try (CassandraNode old = CassandraNode.builder().version(CassandraVersion.V4_1).start()) {
      check(old, SSTableFormat.NB, false, List.of("imported", "streamed"));
    }
  }

  @Test
  @Tag("slow")
  void cassandra311() {
    try (CassandraNode old = CassandraNode.builder().version(CassandraVersion.V3_11).start()) {
      check(old, SSTableFormat.ME, false, List.of("streamed"));
    }
  }

  /** Only version 5 has vectors, and breaks ties as Colonnade does. */
  private void check(CassandraNode target, SSTableFormat format, boolean five, List<String> loads) {
    node = target;
    createTables(five, loads);
    for (int job = 0; job < 12; job++) {
      insert(job, five);
      delete(five ? job + random.nextInt(2) : 1000L * job + 500, job);
      if (job == 4) {
        table.compaction(1).run();
      }
    }
    assertThat(rows(table)).hasSizeGreaterThan(200);
    assertSame(rows(table), query("expected", ""), "the store");
    for (String load : loads) {
      TableSchema named = table.schema().named(keyspace, load);
      WriteRequest request = WriteRequest.append(named.columns(), true);
      copy(table, SSTableExport.write(named, request, root + "/out", CONFIGURATION, format), 2);
      Path folder = root.resolve("out").resolve(keyspace).resolve(load);
      if (load.equals("streamed")) {
        node.sstableloader(folder);
      } else {
        node.importSSTables(keyspace, load, folder, true);
      }
    }
    // Older than all that was loaded, so that only its tombstones can hide these.
    for (String name : Stream.concat(loads.stream(), Stream.of("expected")).toList()) {
      for (int i = 0; i < KEYS * TIMES; i++) {
        node.execute(
            "INSERT INTO %s.%s (k, j, t, n, filler) VALUES (%d, 'é', %d, 3, 'old') USING TIMESTAMP -9"
                .formatted(keyspace, name, i % KEYS, i / KEYS));
      }
      node.flush(keyspace, name);
    }
    for (String load : loads) {
      compareReads(load);
      node.compact(keyspace, load);
      compareReads(load);
    }
  }

  private void createTables(boolean five, List<String> loads) {
    List<String> types =
        VALUES.keySet().stream().filter(t -> five || !t.startsWith("vector")).toList();
    String values =
        IntStream.range(0, types.size())
            .mapToObj(i -> "v" + i + " " + types.get(i))
            .collect(Collectors.joining(", "));
    String type = "CREATE TYPE " + keyspace + ".spot (x int, tags frozen<set<text>>);";
    String definition =
        ("CREATE TABLE %s.%%s (k int, j text, t int, n int, s text static, sm map<int, text> static,"
                + " filler text, %s, PRIMARY KEY ((k, j), t, n))"
                + " WITH CLUSTERING ORDER BY (t DESC, n ASC) AND gc_grace_seconds = 0")
            .formatted(keyspace, values);
    node.createKeyspace(keyspace);
    node.execute(type);
    node.execute("CREATE TABLE %s.samples (k int PRIMARY KEY, %s)".formatted(keyspace, values));
    node.execute(definition.formatted("expected"));
    loads.forEach(load -> node.execute(definition.formatted(load)));
    node.disableCompaction(keyspace);
    table =
        StoreTable.create(
            folder(root.resolve("t")),
            CqlParser.parseTable(type + definition.formatted("t"), "", ""));
    for (int i = 0; i < types.size(); i++) {
      List<byte[]> serialized = new ArrayList<>();
      for (String literal : VALUES.get(types.get(i))) {
        node.execute(
            "INSERT INTO %s.samples (k, v%d) VALUES (0, %s)".formatted(keyspace, i, literal));
        serialized.add(
            bytes(node.execute("SELECT v%d FROM %s.samples".formatted(i, keyspace)).one(), 0));
      }
      samples.put("v" + i, serialized);
    }
    samples.put("s", samples.get("v" + types.indexOf("text")));
    samples.put("sm", samples.get("v" + types.indexOf("map<int, text>")));
    samples.put("filler", List.of(FILLER.getBytes(UTF_8)));
  }

  private void insert(int job, boolean ties) {
    List<Column> columns =
        table.schema().columns().stream()
            .filter(column -> column.isPrimaryKey() || job % 3 == 0 || random.nextBoolean())
            .toList();
    boolean ignoreNulls = job % 4 == 1;
    PreparedStatement statement =
        node.session()
            .prepare(
                "INSERT INTO %s.expected (%s) VALUES (%s) USING TIMESTAMP ? AND TTL ?"
                    .formatted(keyspace, names(columns), "?, ".repeat(columns.size() - 1) + "?"));
    TableWrite write =
        table.write(new WriteRequest(columns, false, true, ignoreNulls, false, 1, null, true));
    try (RowWriter writer = withBuffer(write.start(), 268_000).rows(0, 0, new Counters())) {
      for (int i = 0; i < 120; i++) {
        int n = random.nextInt(random.nextBoolean() ? 2 : 40);
        Values row = row(random.nextInt(KEYS), "é", random.nextInt(TIMES), n);
        for (Column column : columns.subList(row.size(), columns.size())) {
          List<byte[]> choices = samples.get(column.name());
          row.add(random.nextInt(5) == 0 ? null : choices.get(random.nextInt(choices.size())));
        }
        long timestamp = ties ? job + random.nextInt(3) : 1000L * job + 2L * (i * 7 % 120);
        // Each TTL differs widely, so that it does not matter when either side starts it.
        int ttl = random.nextInt(4) == 0 ? 100_000 + 1000 * (++ttlSteps * 37 % 1499) : 0;
        writer.write(row, timestamp, ttl);
        BoundStatementBuilder bound = statement.boundStatementBuilder();
        for (int field = 0; field < row.size(); field++) {
          if (!row.isNull(field) || !ignoreNulls) {
            bound =
                bound.setBytesUnsafe(
                    field, row.isNull(field) ? null : ByteBuffer.wrap(row.get(field)));
          }
        }
        node.session()
            .execute(bound.setLong(row.size(), timestamp).setInt(row.size() + 1, ttl).build());
      }
      write.commit(List.of(writer.finish()));
    }
  }

  private void delete(long timestamp, int job) {
    int t = 1 + random.nextInt(TIMES - 2);
    int n = random.nextInt(20);
    delete(
        timestamp, "AND t = %d AND n = 1".formatted(t), slice(row(t, 1), false, row(t, 1), true));
    delete(
        timestamp,
        "AND t = %d AND n > %d AND n < %d".formatted(t, n, n + 15),
        slice(row(t, n), true, row(t, n + 15), false));
    switch (job % 6) {
      case 0 -> delete(timestamp, "", Slice.ALL.get(0));
      case 1, 2 -> delete(timestamp, "AND t >= " + t, slice(row(), false, row(t), true));
      default -> delete(timestamp, "AND t < " + t, slice(row(t), true, row(), true));
    }
  }

  private void delete(long timestamp, String condition, Slice slice) {
    int k = random.nextInt(KEYS);
    node.execute(
        "DELETE FROM %s.expected USING TIMESTAMP %d WHERE k = %d AND j = 'é' %s"
            .formatted(keyspace, timestamp, k, condition));
    table.delete(new Deletion(List.of(row(k, "é")), List.of(slice), timestamp));
  }

  private void compareReads(String load) {
    List<String> conditions = new ArrayList<>(List.of("", "WHERE token(k, j) > 0"));
    for (int k = 0; k <= KEYS; k++) {
      String key = "WHERE k = %d AND j = 'é' ".formatted(k);
      conditions.addAll(List.of(key, key + "ORDER BY t ASC"));
      for (int t = 0; t < TIMES; t++) {
        conditions.add(key + "AND t = %d AND n = 3".formatted(t));
        conditions.add(key + "AND t = %d AND n >= 3 AND n < 25".formatted(t));
        conditions.add(key + "AND t <= %d ORDER BY t ASC LIMIT 9".formatted(t));
      }
    }
    for (String condition : conditions) {
      List<Row> actual = query(load, condition);
      List<Row> expected = query("expected", condition);
      assertSame(asText(actual), expected, load + " " + condition);
      for (int i = 0; i < actual.size(); i++) {
        assertThat(actual.get(i).getLong("written")).isEqualTo(expected.get(i).getLong("written"));
        assertThat(actual.get(i).getInt("ttl") - expected.get(i).getInt("ttl")).isBetween(-60, 60);
      }
    }
  }

  /** Row by row, so that a failure shows one row and not hundreds. */
  private void assertSame(List<String> actual, List<Row> expected, String what) {
    assertThat(actual.size()).as(what).isEqualTo(expected.size());
    List<String> text = asText(expected);
    for (int i = 0; i < text.size(); i++) {
      assertThat(actual.get(i).replace(FILLER, "f"))
          .as(what)
          .isEqualTo(text.get(i).replace(FILLER, "f"));
    }
  }

  private List<Row> query(String name, String condition) {
    return node.execute(
            "SELECT %s, writetime(filler) AS written, ttl(filler) AS ttl FROM %s.%s %s"
                .formatted(names(table.schema().columns()), keyspace, name, condition))
        .all();
  }

  private List<String> asText(List<Row> rows) {
    List<Column> columns = table.schema().columns();
    List<String> result = new ArrayList<>();
    for (Row row : rows) {
      StringJoiner text = new StringJoiner("|");
      for (int i = 0; i < columns.size(); i++) {
        byte[] value = bytes(row, i);
        text.add(
            value == null
                ? "null"
                : ValueText.format(columns.get(i).type(), value, 0, value.length));
      }
      result.add(text.toString());
    }
    return result;
  }

  private static Slice slice(Values start, boolean afterStart, Values end, boolean afterEnd) {
    return new Slice(new Position(start, afterStart), new Position(end, afterEnd));
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::name).collect(Collectors.joining(", "));
  }

  private static byte[] bytes(Row row, int index) {
    ByteBuffer value = row.getBytesUnsafe(index);
    return value == null ? null : ByteUtils.getArray(value);
  }
}
