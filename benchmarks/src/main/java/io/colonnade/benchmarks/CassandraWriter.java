package io.colonnade.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.db.DecoratedKey;
import org.apache.cassandra.db.marshal.ByteBufferAccessor;
import org.apache.cassandra.db.marshal.CompositeType;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.dht.Token;
import org.apache.cassandra.io.sstable.CQLSSTableWriter;
import org.apache.cassandra.utils.ByteBufferUtil;
import org.jspecify.annotations.Nullable;

/** Writes a simulated table with Cassandra's own writer, from sorted input. Runs in a child JVM. */
public final class CassandraWriter {
  private record Partition(int number, List<Object> key, DecoratedKey position) {}

  private final Simulated table;
  private final List<Partition> partitions;

  CassandraWriter(Simulated table, int shrink) {
    this(
        table,
        IntStream.range(0, table.partitions(shrink))
            .mapToObj(p -> new Partition(p, table.key(p), position(table.key(p))))
            .sorted(Comparator.comparing(Partition::position))
            .toList());
  }

  private CassandraWriter(Simulated table, List<Partition> partitions) {
    this.table = table;
    this.partitions = partitions;
  }

  /** A writer of just the partitions with some tokens. */
  CassandraWriter only(Predicate<Token> tokens) {
    return new CassandraWriter(
        table, partitions.stream().filter(p -> tokens.test(p.position().getToken())).toList());
  }

  /** Takes a table, an arrangement, the shrink factor, a folder, and how often to write. */
  public static void main(String[] arguments) throws IOException {
    DatabaseDescriptor.clientInitialization();
    Arrangement arrangement = Arrangement.valueOf(arguments[1]);
    CassandraWriter writer =
        new CassandraWriter(Simulated.valueOf(arguments[0]), Integer.parseInt(arguments[2]));
    for (int run = Integer.parseInt(arguments[4]); run > 0; run--) {
      long start = System.nanoTime();
      for (int file = 0; file < arrangement.files(); file++) {
        writer.write(arrangement, file, Path.of(arguments[3], arrangement.folder(file)));
      }
      CassandraJvm.reportTime(start);
    }
    System.exit(0);
  }

  @SuppressWarnings("JavaUtilDate") // The writer takes timestamps in no other form.
  void write(Arrangement arrangement, int file, Path folder) throws IOException {
    String definition = table.createTable(table.table());
    Files.writeString(Files.createDirectories(folder).resolve("schema.cql"), definition + ";\n");
    // The writer reads its whole folder before each file, which a thousand files cannot afford.
    Path empty = Files.createTempDirectory(folder, "writing");
    try (CQLSSTableWriter writer =
        CQLSSTableWriter.builder()
            .inDirectory(empty.toString())
            .forTable(definition)
            .using(statement(arrangement))
            .sorted()
            .build()) {
      int from = arrangement.from(file, table.rowsEach());
      int to = arrangement.to(file, table.rowsEach());
      for (Partition partition : partitions) {
        for (int i = 0; i < to - from; i++) {
          int row = table.isDescending() ? to - 1 - i : from + i;
          if (arrangement.holds(file, partition.number(), row)) {
            List<@Nullable Object> cells = table.row(partition.key(), partition.number(), row);
            Instant time = Simulated.time(row);
            cells.set(partition.key().size(), Date.from(time));
            cells.replaceAll(cell -> cell == null ? CQLSSTableWriter.UNSET_VALUE : cell);
            // Each reading arrives within a tenth of a second, so write times differ on every row.
            cells.add(
                time.toEpochMilli() * 1_000 + Simulated.random(partition.number(), row) % 99_991);
            if (arrangement == Arrangement.BY_UPDATE) {
              Collections.reverse(cells);
            }
            writer.addRow(cells);
          }
        }
      }
    }
    try (var components = Files.newDirectoryStream(empty)) {
      for (Path component : components) {
        String name =
            component.getFileName().toString().replaceFirst("-\\d+-", "-" + (file + 1) + "-");
        Files.move(component, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    Files.delete(empty);
  }

  /** An INSERT binds the columns and then the timestamp; an UPDATE binds the same backwards. */
  private String statement(Arrangement arrangement) {
    String name = Simulated.KEYSPACE + "." + table.table();
    List<String> columns = new ArrayList<>(table.columns());
    columns.replaceAll(column -> column.substring(0, column.indexOf(' ')));
    if (arrangement != Arrangement.BY_UPDATE) {
      return "INSERT INTO %s (%s) VALUES (?%s) USING TIMESTAMP ?%s"
          .formatted(
              name,
              String.join(",", columns),
              ",?".repeat(columns.size() - 1),
              arrangement == Arrangement.WITH_TTL ? " AND TTL 200000000" : "");
    }
    Collections.reverse(columns);
    int values = columns.indexOf("time");
    return "UPDATE %s USING TIMESTAMP ? SET %s = ? WHERE %s = ?"
        .formatted(
            name,
            String.join(" = ?, ", columns.subList(0, values)),
            String.join(" = ? AND ", columns.subList(values, columns.size())));
  }

  private static DecoratedKey position(List<Object> key) {
    ByteBuffer[] parts = key.stream().map(ByteBufferUtil::objectToBytes).toArray(ByteBuffer[]::new);
    return Murmur3Partitioner.instance.decorateKey(
        parts.length == 1 ? parts[0] : CompositeType.build(ByteBufferAccessor.instance, parts));
  }
}
