package io.colonnade.storage.backend.snapshot.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.files.DataFile;
import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.files.FileSet;
import io.colonnade.storage.files.hadoop.HadoopComponents;
import io.colonnade.storage.files.hadoop.SharedConfiguration;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.ring.TokenRanges;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.sstable.Component;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Version;
import io.colonnade.storage.table.BatchReader;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.ScanPlan;
import io.colonnade.storage.table.ScanRequest;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.testing.TextRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.cassandra.io.sstable.CQLSSTableWriter;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Scans of rings that were never cleaned up: each node's file has a row of the node's name in every
 * partition. A read must show just the names of the replicas that Cassandra's strategy gives.
 */
class RingScanTest {
  private static final int NODES = 8;

  /** With so many copies of each node's file, planning opens only a sample. */
  private static final int MANY = 40;

  private static final String CQL =
      "CREATE TABLE ring.%s (k text, node text, PRIMARY KEY (k, node))"
          + " WITH compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 4}";
  private static final TableSchema SCHEMA = CqlParser.parseTable(CQL.formatted("t"), "", "");
  private static final Map<String, String> REPLICATION =
      Map.of("class", "NetworkTopologyStrategy", "dc", "3");
  private static final List<String> KEYS =
      IntStream.range(0, 2000).mapToObj(i -> (i % 3 == 0 ? "" : "customer") + i).toList();
  private static final Set<String> OPENED = ConcurrentHashMap.newKeySet();
  private static final Map<String, Components> WRITTEN = new HashMap<>();

  @TempDir static Path root;

  @BeforeEach
  void forgetOpenedFiles() {
    OPENED.clear();
  }

  @ParameterizedTest
  @CsvSource({"MURMUR3,1", "MURMUR3,40", "RANDOM,1", "BYTE_ORDERED,1"})
  void onlyOwnedRowsAreRead(Partitioner partitioner, int copies) {
    ServerRing ring = ring(partitioner);
    List<List<String>> expected = expected(ring, KEYS);
    FileScan all = scan(ring, copies, Replicas.QUORUM);
    for (int splits : new int[] {1, 7}) {
      assertThat(rows(all.plan(request(null, splits)))).isEqualTo(expected);
    }
    Splitting buckets = new Splitting(2, 1 << 20, 0, 3, true, true);
    assertThat(rows(all.plan(request(null, buckets)))).isEqualTo(expected);
    List<String> some = KEYS.subList(0, 100);
    assertThat(rows(all.plan(request(some, 1)))).isEqualTo(expected(ring, some));

    FileScan one = scan(ring, copies, Replicas.ONE);
    for (List<String> keys : Arrays.asList(null, some)) {
      List<List<String>> rows = rows(one.plan(request(keys, 3)));
      assertThat(Set.copyOf(expected).containsAll(rows)).isTrue();
      assertThat(rows.stream().map(row -> row.get(0)).toList())
          .isEqualTo((keys == null ? KEYS : keys).stream().sorted().toList());
    }
  }

  @Test
  void planningOpensASampleAndATaskOnlyItsReplicas() {
    ServerRing ring = ring(Partitioner.MURMUR3);
    FileScan scan = scan(ring, MANY, Replicas.QUORUM);
    ScanPlan<BatchReader> plan = scan.plan(request(null, 200));
    assertThat(scan.size().rows()).isBetween(2000L * NODES * 39, 2000L * NODES * 41);
    assertThat(OPENED).hasSizeBetween(1, 16);
    assertThat(plan.splits()).hasSize(200);

    // Only a range that is much smaller than a split is read together with its neighbour.
    ScanPlan<List<DataFile>> files = scan.plan(request(null, 200), (source, own, counters) -> own);
    assertThat(files.splits())
        .map(split -> files.readers().open(split, new Counters()).size())
        .filteredOn(count -> count == 3 * MANY)
        .hasSizeGreaterThan(190);
  }

  @Test
  void aLookupOpensOnlyItsReplicas() {
    ServerRing ring = ring(Partitioner.MURMUR3);
    List<String> key = List.of("customer1");
    for (int copies : new int[] {1, 100}) {
      OPENED.clear();
      ScanPlan<BatchReader> plan = scan(ring, copies, Replicas.QUORUM).plan(request(key, 1));
      assertThat(rows(plan)).isEqualTo(expected(ring, key));
      assertThat(OPENED.stream().map(name -> name.substring(0, name.indexOf('/'))).collect(toSet()))
          .isEqualTo(ring.replicas(REPLICATION).apply(key.get(0).getBytes(UTF_8)));
    }
  }

  @Test
  void whatLiesOutsideOwnedRangesIsNotRead() {
    DataFile file = DataFile.of(written(ring(Partitioner.MURMUR3), "n0"));
    TokenRanges ends =
        new TokenRanges(List.of(TokenRange.bucket(0, 100), TokenRange.bucket(99, 100)));
    assertThat(bytesRead(file.owning(OwnedRanges.ofMurmur3(ends), 1)))
        .isLessThan(bytesRead(file) / 2);
  }

  @Test
  void aFileOfAnotherTableIsRefusedByItsTask() {
    ServerRing ring = ring(Partitioner.MURMUR3);
    Components foreign = written(ring(Partitioner.RANDOM), "n7");
    List<DataFile> files = new ArrayList<>(scan(ring, MANY, Replicas.QUORUM).files().files());
    files.add(DataFile.of(foreign).owning(files.get(0).owned(), 1));
    assertThatThrownBy(() -> rows(new FileScan(SCHEMA, new FileSet(files)).plan(request(null, 2))))
        .hasMessageContainingAll(foreign.name(), "RandomPartitioner");
  }

  @Test
  void recordedBoundsSpareOpeningAndMustHold() {
    Components file = written(ring(Partitioner.MURMUR3), "n0");
    TokenRange tokens = DataFile.of(file).outline().tokens();
    DataFile right = copy(file, "right").withBounds(tokens.start() + 1, tokens.end());
    DataFile wrong = copy(file, "wrong").withBounds(5, 6);
    FileScan scan = new FileScan(SCHEMA, new FileSet(List.of(right, wrong)));
    assertThat(rows(scan.plan(request(List.of("customer1"), 1)))).hasSize(1);
    assertThat(OPENED).singleElement().asString().startsWith("right");
    assertThatThrownBy(() -> rows(scan.plan(request(null, 1))))
        .hasMessageContaining("its manifest says (4, 6]");
  }

  /** The nodes have the tokens of some keys, so that those lie on the borders. */
  private static ServerRing ring(Partitioner partitioner) {
    ServerRing ring = new ServerRing(partitioner);
    for (int node = 0; node < NODES; node++) {
      List<String> keys = KEYS.subList(4 * node, 4 * node + 4);
      ring.add("dc", "r" + node % 2, keys.stream().map(key -> key.getBytes(UTF_8)).toList());
    }
    return ring;
  }

  private static FileScan scan(ServerRing ring, int copies, Replicas replicas) {
    Function<RingNode, List<DataFile>> files =
        node ->
            IntStream.range(0, copies)
                .mapToObj(i -> copy(written(ring, node.name()), node.name()))
                .toList();
    Coverage coverage = Coverage.of("t", ring.saved(files), Replication.of(REPLICATION), replicas);
    return new FileScan(SCHEMA, new FileSet(coverage.files()));
  }

  private static DataFile copy(Components file, String node) {
    return DataFile.of(new Watched(file, node + "/" + UUID.randomUUID()));
  }

  private static List<List<String>> expected(ServerRing ring, List<String> keys) {
    Function<byte[], Set<String>> replicas = ring.replicas(REPLICATION);
    return sorted(
        keys.stream()
            .flatMap(k -> replicas.apply(k.getBytes(UTF_8)).stream().map(node -> List.of(k, node)))
            .toList());
  }

  private static long bytesRead(DataFile file) {
    ScanPlan<BatchReader> plan =
        new FileScan(SCHEMA, new FileSet(List.of(file))).plan(request(null, 1));
    Counters counters = new Counters();
    try (BatchReader reader = plan.readers().open(plan.splits().get(0), counters)) {
      while (reader.next() != null) {}
    }
    return counters.get(Counters.Kind.BYTES_READ);
  }

  /** Reads through serialized readers, as an executor does. */
  private static List<List<String>> rows(ScanPlan<BatchReader> plan) {
    byte[] sent = SerializationUtils.serialize(plan.readers());
    ScanPlan.Readers<BatchReader> readers =
        (split, counters) ->
            SerializationUtils.<ScanPlan.Readers<BatchReader>>deserialize(sent)
                .open(SerializationUtils.clone(split), counters);
    return sorted(
        TextRows.of(new ScanPlan<>(plan.splits(), readers, plan.guarantees(), plan.size())));
  }

  private static List<List<String>> sorted(List<List<String>> rows) {
    return rows.stream()
        .sorted(
            Comparator.<List<String>, String>comparing(r -> r.get(0)).thenComparing(r -> r.get(1)))
        .toList();
  }

  private static ScanRequest request(List<String> keys, int splits) {
    return request(keys, Splitting.into(splits));
  }

  private static ScanRequest request(List<String> keys, Splitting splitting) {
    return new ScanRequest(
        TextRows.request(SCHEMA, null, Slice.ALL, 1).fields(),
        keys == null ? null : keys.stream().map(key -> Values.of(key.getBytes(UTF_8))).toList(),
        Slice.ALL,
        Instant.now(),
        splitting);
  }

  private static Components written(ServerRing ring, String node) {
    String table = ring.partitioner().getClass().getSimpleName().toLowerCase(Locale.ROOT);
    return WRITTEN.computeIfAbsent(
        table + "/" + node,
        name -> {
          try {
            return write(ring, table, node, Files.createDirectories(root.resolve(name)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static Components write(ServerRing ring, String table, String node, Path folder)
      throws IOException {
    try (CQLSSTableWriter writer =
        CQLSSTableWriter.builder()
            .inDirectory(folder.toString())
            .forTable(CQL.formatted(table))
            .withPartitioner(ring.partitioner())
            .using("INSERT INTO ring.%s (k, node) VALUES (?, ?)".formatted(table))
            .build()) {
      for (String key : KEYS) {
        writer.addRow(key, node);
      }
    }
    Map<Component, Long> lengths = new EnumMap<>(Component.class);
    Path data = null;
    try (var files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        Component component = Component.withSuffix(name.substring(name.lastIndexOf('-') + 1));
        lengths.put(component, Files.size(file));
        data = component == Component.DATA ? file : data;
      }
    }
    return new HadoopComponents(
        new SharedConfiguration(new Configuration(false)),
        new org.apache.hadoop.fs.Path(data.toUri()),
        lengths,
        0);
  }

  /** The same file under an identity that no cache knows, which notes when it is opened. */
  private record Watched(Components file, String identity) implements Components {
    @Override
    public String name() {
      return file.name();
    }

    @Override
    public Version version() {
      return file.version();
    }

    @Override
    public long length(Component component) {
      return file.length(component);
    }

    @Override
    public Source open(Component component) throws IOException {
      OPENED.add(identity);
      return file.open(component);
    }

    @Override
    public int requestBytes() {
      return file.requestBytes();
    }
  }
}
