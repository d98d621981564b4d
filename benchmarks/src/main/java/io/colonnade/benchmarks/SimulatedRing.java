package io.colonnade.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A ring of one data centre, and its backup as Medusa lays it out in a bucket. */
record SimulatedRing(int nodes) {
  static final Simulated TABLE = Simulated.RING;
  static final Arrangement FILES = Arrangement.TEN_PERIODS;
  static final String BACKUP = "nightly";
  static final String DATA_CENTER = "dc1";
  static final String RACK = "rack1";
  static final int REPLICAS = 3;

  private static final int TOKENS = 16;
  private static final String FOLDER = TABLE.table() + "-5a1c395e0d2b11f0a3c2d1e4f5a6b7c8";

  /** An address that is only ever a name. */
  String name(int node) {
    return "127.0.1." + (node + 1);
  }

  List<Long> tokens(int node) {
    return new SplittableRandom(1_000L * nodes + node).longs(TOKENS).boxed().toList();
  }

  Path dataFolder(Path bucket, int node) {
    return bucket.resolve(Path.of(name(node), "data", Simulated.KEYSPACE, FOLDER));
  }

  /** Makes another bucket, in which each SSTable is there so many times, as hard links. */
  void multiply(Path bucket, Path target, int times) {
    try {
      for (int node = 0; node < nodes; node++) {
        Path folder = Files.createDirectories(dataFolder(target, node));
        for (Path component : components(bucket, node)) {
          String[] name = component.getFileName().toString().split("-", 3);
          for (int copy = 0; copy < times; copy++) {
            int generation = Integer.parseInt(name[1]) + copy * FILES.files();
            Files.createLink(folder.resolve(name[0] + "-" + generation + "-" + name[2]), component);
          }
        }
      }
      describe(target);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the manifests, token maps and index for the SSTables that are in a bucket. */
  void describe(Path bucket) throws IOException {
    String schema =
        """
        CREATE KEYSPACE %s WITH replication = {'class': 'NetworkTopologyStrategy', '%s': '%d'};
        %s;
        """
            .formatted(Simulated.KEYSPACE, DATA_CENTER, REPLICAS, TABLE.createTable(TABLE.table()));
    String tokenMap =
        IntStream.range(0, nodes)
            .mapToObj(
                node ->
                    "\"%s\": {\"tokens\": %s, \"is_up\": true, \"rack\": \"%s\", \"dc\": \"%s\"}"
                        .formatted(name(node), tokens(node), RACK, DATA_CENTER))
            .collect(joining(", ", "{", "}"));
    Path index = Files.createDirectories(bucket.resolve(Path.of("index", "backup_index", BACKUP)));
    long seconds = Simulated.time(TABLE.rowsEach()).getEpochSecond();
    for (int node = 0; node < nodes; node++) {
      String name = name(node);
      Path meta = Files.createDirectories(bucket.resolve(Path.of(name, BACKUP, "meta")));
      write(schema, meta.resolve("schema.cql"), index.resolve("schema_" + name + ".cql"));
      write(tokenMap, meta.resolve("tokenmap.json"), index.resolve("tokenmap_" + name + ".json"));
      write("differential", meta.resolve("differential"), index.resolve("differential_" + name));
      write(
          manifest(bucket, node),
          meta.resolve("manifest.json"),
          index.resolve("manifest_" + name + ".json"));
      for (String event : List.of("started", "finished")) {
        Files.writeString(
            index.resolve("%s_%s_%d.timestamp".formatted(event, name, seconds)), "" + seconds);
      }
    }
  }

  private String manifest(Path bucket, int node) throws IOException {
    StringJoiner objects = new StringJoiner(", ");
    for (Path file : components(bucket, node)) {
      objects.add(
          "{\"path\": \"%s\", \"MD5\": \"%s\", \"size\": %d}"
              .formatted(bucket.relativize(file), "0".repeat(32), Files.size(file)));
    }
    return "[{\"keyspace\": \"%s\", \"columnfamily\": \"%s\", \"objects\": [%s]}]"
        .formatted(Simulated.KEYSPACE, FOLDER, objects);
  }

  private List<Path> components(Path bucket, int node) throws IOException {
    try (var files = Files.list(dataFolder(bucket, node))) {
      return files.toList();
    }
  }

  private static void write(String text, Path file, Path copy) throws IOException {
    Files.createLink(copy, Files.writeString(file, text));
  }
}
