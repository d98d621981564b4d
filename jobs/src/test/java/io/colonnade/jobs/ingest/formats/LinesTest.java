package io.colonnade.jobs.ingest.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class LinesTest {
  @Test
  void rangesOfAnySizeGiveEachLineOnce(@TempDir Path folder) throws IOException {
    SplittableRandom random = new SplittableRandom(7);
    List<String> parts = List.of("\n", "\r", "\r\n", "\t", "\u00EB", "\0", "some text,");
    StringBuilder text = new StringBuilder("y".repeat(65_535) + "\r\n");
    random.ints(100_000, 0, parts.size()).forEach(part -> text.append(parts.get(part)));
    Path file = Files.writeString(folder.resolve("lines"), text.append("z".repeat(200_000)));
    Configuration conf = new Configuration();

    for (long size : new long[] {Files.size(file), 65_536, 9_973}) {
      List<String> found = new ArrayList<>();
      FileRange whole = FileRange.whole(new org.apache.hadoop.fs.Path(file.toUri()), null);
      for (FileRange range : whole.cut(Files.size(file), size)) {
        try (Lines lines = new Lines(range, conf)) {
          for (String line = lines.next(); line != null; line = lines.next()) {
            found.add(line);
          }
        }
      }
      assertThat(found).isEqualTo(text.toString().lines().toList());
    }
  }
}
