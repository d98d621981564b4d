package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SeveralSnapshotsTest extends WithStore {
  private static final String TABLE = "pets/heartrate_v2";

  @Test
  void theFoldersOfSeveralNodesMergeAndNoneIsPassedOver() throws IOException {
    Path first = folder.resolve("node, {1}");
    Path second = folder.resolve("elsewhere/node2");
    ok("ingest", store, file(READINGS));
    ok("sstables", store, "--out", first);
    List<Object> other = List.of("--store", folder.resolve("other"));
    ok("ingest", other, file("pet,time,rate\nrex,2024-01-01 10:10,61\ntom,2024-01-01 10:10,7\n"));
    ok("sstables", other, "--out", second);

    List<Object> total = List.of("sql", "SELECT count(*), sum(heart_rate) FROM heartrate_v2");
    assertThat(Run.rows(total, both(first, second))).containsExactly("6,388");
    assertThat(Run.rows(total, both(first.resolve(TABLE), second.resolve(TABLE))))
        .containsExactly("6,388");
    assertThat(failure(total, both(first, folder.resolve("typo")))).contains("no folder", "typo");
    assertThat(failure(total, both(first, second.resolve(TABLE)))).contains("only one is a table");
    assertThat(failure(total, both(first, folder.resolve("other")))).contains("belongs to a store");
    assertThat(failure(total, both(first, Files.createDirectory(folder.resolve("empty")))))
        .contains("a node may be missing");
  }

  private static List<Object> both(Path first, Path second) {
    return List.of("--snapshot", first, "--snapshot", second);
  }
}
