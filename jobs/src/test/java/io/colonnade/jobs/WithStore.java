package io.colonnade.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test of a command a folder, a store that does not exist yet, and a few readings. */
abstract class WithStore {
  /** What Python's uuid module makes of the MD5 of "rex". */
  static final String REX = "6b4023d3-67b9-3c97-b195-97c4069337d3";

  static final String READINGS =
      """
      pet,time,rate
      rex,2024-01-01 10:10,60
      rex,2024-01-01 10:50,80
      rex,2024-01-01 11:10,90
      rex,2024-01-01 13:10,100
      rex,2024-01-02 00:10,50
      """;

  @TempDir Path folder;
  List<Object> store;

  @BeforeEach
  void chooseStore() {
    store = List.of("--store", folder.resolve("a store"));
  }

  Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "readings", ".csv"), text);
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }
}
