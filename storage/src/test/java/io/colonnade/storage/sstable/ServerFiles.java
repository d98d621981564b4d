package io.colonnade.storage.sstable;

import com.datastax.oss.driver.api.core.cql.Row;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.CassandraVersion;
import io.colonnade.storage.testing.NodeBuilder;
import io.colonnade.storage.testing.TextRows;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * Small SSTables that real servers wrote, with tiny chunks and index blocks, and what they hold.
 */
final class ServerFiles {
  static final String COLUMNS = "k blob, c int, s int static, v text, PRIMARY KEY (k, c)";
  static final TableSchema SCHEMA = CqlParser.parseTable(COLUMNS, "files", "t");
  static final int WIDE_ROWS = 120;
  static final long RANGE_DELETION = 15;

  /** Starts the name of a table whose partitions each have a deletion that hides nothing. */
  private static final String DELETED = "deleted_";

  private static final Map<String, ServerFiles> WRITTEN = new HashMap<>();

  /** One file, with the server's own answer and its keys in the server's order. */
  record Written(MemoryComponents files, List<List<String>> rows, List<byte[]> keys) {}

  private final Map<String, Written> tables = new HashMap<>();

  private ServerFiles() {}

  private ServerFiles(CassandraNode node, boolean zstd, boolean forScylla) {
    node.createKeyspace("files");
    if (forScylla) {
      write(node, DELETED + "many", 600, "{'enabled': false}");
      write(node, DELETED + "few", 12, "{'enabled': false}");
    }
    write(node, "many", 1500, "{'class': 'LZ4Compressor', 'chunk_length_in_kb': 4}");
    write(node, "plain", 12, "{'enabled': false}");
    write(
        node,
        "raw",
        12,
        "{'class': 'LZ4Compressor', 'chunk_length_in_kb': 1"
            + (zstd ? ", 'min_compress_ratio': 3.0}" : "}"));
    for (String compressor :
        zstd
            ? List.of("LZ4", "Snappy", "Deflate", "Zstd", "Noop")
            : List.of("LZ4", "Snappy", "Deflate")) {
      write(
          node,
          compressor,
          12,
          "{'class': '" + compressor + "Compressor', 'chunk_length_in_kb': 1}");
    }
  }

  /** A server is named by its format, and perhaps a partitioner: {@code nb}, {@code da Random}. */
  static synchronized Written of(String server, String table) {
    if (!WRITTEN.containsKey(server)) {
      WRITTEN.put(
          server, Set.of("mt", "pa", "ea").contains(server) ? convert(server) : start(server));
    }
    return WRITTEN.get(server).tables.get(table);
  }

  /** The key of the partition that has {@link #WIDE_ROWS} rows, 30 to 89 of them deleted. */
  static byte[] wideKey() {
    return new byte[] {0, 0, 7};
  }

  /** See {@link NewerFormats}. Only the table {@code Zstd} has a dictionary in Cassandra 6. */
  private static ServerFiles convert(String version) {
    ServerFiles converted = new ServerFiles();
    if (version.equals("mt")) {
      MemoryComponents statistics = of("nb", "many").files();
      converted.put("many", of("da", DELETED + "many"), da -> NewerFormats.mt(da, statistics));
      converted.put("Zstd", of("da", DELETED + "few"), da -> NewerFormats.mt(da, statistics));
    } else {
      String earlier = version.equals("pa") ? "oa" : "da";
      String prefix = version.equals("pa") ? "pa-1-big" : "ea-1-bti";
      Written plain = of(earlier, "plain");
      converted.put("many", of(earlier, "many"), files -> NewerFormats.renamed(files, prefix));
      converted.put("Zstd", plain, files -> NewerFormats.byCassandra6(files, prefix, true));
      converted.put("plain", plain, files -> NewerFormats.byCassandra6(files, prefix, false));
    }
    return converted;
  }

  private void put(String table, Written original, UnaryOperator<MemoryComponents> change) {
    tables.put(
        table, new Written(change.apply(original.files()), original.rows(), original.keys()));
  }

  private static ServerFiles start(String server) {
    String[] words = server.split(" ", -1);
    boolean old = words[0].equals("me");
    NodeBuilder builder = CassandraNode.builder();
    if (old) {
      builder.version(CassandraVersion.V3_11).yaml("column_index_size_in_kb", 1);
    } else {
      builder.format(words[0]).yaml("column_index_size", "1KiB").yaml("flush_compression", "table");
    }
    if (words.length > 1) {
      builder.yaml("partitioner", "org.apache.cassandra.dht." + words[1] + "Partitioner");
    }
    try (CassandraNode node = builder.start()) {
      return new ServerFiles(node, !old, server.equals("da"));
    }
  }

  private void write(CassandraNode node, String name, int partitions, String compression) {
    String table = "files.\"" + name + "\"";
    node.execute(
        "CREATE TABLE %s (%s) WITH compression = %s".formatted(table, COLUMNS, compression));
    String insert =
        "INSERT INTO " + table + " (k, c, s, v) VALUES (0x%s, %d, 1, '%s') USING TIMESTAMP %d";
    String delete = "DELETE FROM " + table + " USING TIMESTAMP 1 WHERE k = 0x%s";
    if (name.startsWith(DELETED)) {
      node.execute(delete.formatted("000007"));
    }
    Random random = new Random(11);
    for (int done = 0; done < partitions; ) {
      StringJoiner batch = new StringJoiner(";", "BEGIN UNLOGGED BATCH ", "; APPLY BATCH");
      for (int i = 0; i < 100 && done < partitions; i++, done++) {
        // Zeros and shared prefixes are what a trie of keys finds hardest.
        String key =
            "00".repeat(random.nextInt(3) * random.nextInt(6))
                + "%04x".formatted(random.nextInt(1 << 16))
                + "00".repeat(random.nextInt(2));
        batch.add(insert.formatted(key, done, "v" + done, 10));
        if (name.startsWith(DELETED)) {
          batch.add(delete.formatted(key));
        }
      }
      node.execute(batch.toString());
    }
    StringJoiner wide = new StringJoiner(";", "BEGIN UNLOGGED BATCH ", "; APPLY BATCH");
    for (int c = 0; c < WIDE_ROWS; c++) {
      // Every other row is newer than the deletion, so that it stays open across blocks.
      wide.add(
          insert.formatted(
              "000007",
              c,
              Long.toHexString(random.nextLong()) + "x".repeat(30),
              c % 2 == 0 ? 10 : 20));
    }
    node.execute(wide.toString());
    node.execute(
        "DELETE FROM %s USING TIMESTAMP %d WHERE k = 0x000007 AND c >= 30 AND c < 90"
            .formatted(table, RANGE_DELETION));
    MemoryComponents files = MemoryComponents.load(node.snapshot("files", name));
    List<byte[]> keys =
        node.execute("SELECT DISTINCT k FROM " + table).all().stream()
            .map(ServerFiles::key)
            .toList();
    tables.put(
        name,
        new Written(files, TextRows.of(node.execute("SELECT k, c, s, v FROM " + table)), keys));
  }

  private static byte[] key(Row row) {
    ByteBuffer value = row.getByteBuffer(0);
    byte[] key = new byte[value.remaining()];
    value.get(key);
    return key;
  }
}
