package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SimulationCommandsTest extends WithStore {
  @Test
  void demoRunsEveryStep() {
    assertThat(ok("demo", "--dir", folder))
        .contains("skipped 0", "2019-03-04 07:01:30", "access: slice", "pets.hourly", "Exported");
  }

  @Test
  void generateDependsOnItsSeedAlone() {
    List<String> digests =
        List.of("a 1", "b 1", "c 2").stream()
            .map(
                run -> {
                  String table = run.substring(0, 1);
                  ok(
                      "generate",
                      store,
                      "--table",
                      table,
                      "--pets=2",
                      "--days=1",
                      "--interval=10m",
                      "--seed",
                      run.substring(2));
                  return rows("sql", store, "SELECT sum(hash(*)) FROM pets." + table).get(0);
                })
            .toList();
    assertThat(digests.get(0)).isEqualTo(digests.get(1)).isNotEqualTo(digests.get(2));
  }

  @Test
  void simulatedReadingsDoNotSlipInAmongRealOnes() throws IOException {
    ok("ingest", store, file(READINGS));
    assertThat(failure("generate", store)).contains("not simulated", "--table");
    assertThat(failure("demo", store, "--dir", folder)).contains("not simulated");
    assertThat(rows("sql", store, "SELECT count(*) FROM heartrate_v2")).containsExactly("5");
  }
}
