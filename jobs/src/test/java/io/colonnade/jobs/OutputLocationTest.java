package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

final class OutputLocationTest extends WithStore {
  @Test
  void nothingIsWrittenWhereAStoreWouldDeleteIt() throws IOException {
    Path root = folder.resolve("a store");
    Path table = root.resolve("pets/heartrate_v2");
    Path csv = file(READINGS);
    assertThat(failure("ingest", store, csv, "--rejects", table.resolve("bad")))
        .contains("--rejects", "DROP TABLE");
    ok("ingest", store, csv);
    Path link = Files.createSymbolicLink(folder.resolve("link"), table.resolve("_data"));
    for (Path inside : List.of(table.resolve("a/b"), link.resolve("a"), root.resolve("pets/a"))) {
      for (List<Object> command :
          List.<List<Object>>of(
              List.of("export", store, "--out"),
              List.of("daily", store, "--out"),
              List.of("sstables", store, "--out"),
              List.of("copy", store, "--to-store"),
              List.of("ingest", store, csv, "--rejects"),
              List.of("ingest", csv, "--store"),
              List.of("demo", "--dir"))) {
        assertThat(failure(command, inside)).as("%s", command).contains("DROP TABLE");
      }
      assertThat(inside).doesNotExist();
    }
    assertThat(ok("export", store, "--out", root.resolve("export"))).contains("5 rows");
  }

  @Test
  void aTableIsNotCopiedOntoItselfUnderAnySpelling() throws IOException {
    ok("ingest", store, file(READINGS));
    Path root = folder.resolve("a store");
    for (Object spelling :
        List.of(
            root + "/",
            folder + "/./a store/../a store",
            "file:" + root,
            "file://" + root,
            Path.of("").toAbsolutePath().relativize(root),
            Files.createSymbolicLink(folder.resolve("link"), root))) {
      assertThat(failure("copy", store, "--to-store", spelling)).contains("is being read");
    }
    Path twin = folder.resolve("twin");
    FileUtils.copyDirectory(root.toFile(), twin.toFile());
    assertThat(ok("copy", store, "--to-store", twin)).contains("Copied 5 rows");
  }
}
