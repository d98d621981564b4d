package io.colonnade.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class GlobsTest {
  @TempDir java.nio.file.Path root;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*",
        "*/x",
        "n?/*/f",
        "n[12]/x/f",
        "n[!1]/*",
        "{n2,n1}/x",
        "{n1/x,n2/y}/f",
        "m\\[1\\]/*",
        "*/absent",
        "absent/*",
        "top/*",
        "n1/x"
      })
  void matchesWhatHadoopDoes(String pattern) throws IOException {
    create("n1/x/f", "n2/x/f", "n2/y/f", "m[1]/x/f", "top");
    assertThat(expand(pattern)).containsExactly(disk().globStatus(new Path(root + "/" + pattern)));
  }

  @Test
  void namesMayHoldColonsAndBrackets() throws IOException {
    create("03:00 [a]/n:1/f", "03:00 [a]/n:2/f", "03:00 a/n:3/f");
    assertThat(expand("03:00 [a]/*/f"))
        .extracting(file -> file.getPath().getParent().getName())
        .containsExactly("n:1", "n:2");
  }

  private List<FileStatus> expand(String pattern) throws IOException {
    return Globs.expand(disk(), new Path(root + "/" + pattern), any -> true);
  }

  private static FileSystem disk() throws IOException {
    return FileSystem.getLocal(new Configuration());
  }

  private void create(String... files) throws IOException {
    for (String file : files) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.createFile(root.resolve(file));
    }
  }
}
