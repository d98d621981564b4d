package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

final class CompactCommandTest extends WithStore {

  @Test
  void compactFreesWhatItReplacedOnlyWhenAsked() throws IOException {
    ok("ingest", store, file(READINGS));
    ok("ingest", store, file(READINGS));
    String before = "SELECT count(*) FROM pets.heartrate_v2 VERSION AS OF 2";
    assertThat(ok("compact", store)).contains("Compacted 5 rows");
    assertThat(rows("sql", store, before)).containsExactly("5");
    ok("compact", store, "--keep", "0s");
    assertThat(failure("sql", store, before)).containsIgnoringCase("version 2");
  }
}
