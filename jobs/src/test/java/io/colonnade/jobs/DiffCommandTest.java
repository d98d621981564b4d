package io.colonnade.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.SampleBackups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DiffCommandTest {
  private static final Path PAGE = Path.of(System.getProperty("colonnade.root"), "docs/changes.md");

  @TempDir Path folder;

  @Test
  void theManualsExampleAndACopyInAnotherStore() throws IOException {
    Path store = folder.resolve("store");
    String page = Files.readString(PAGE);
    for (String statement : find("```sql\n(.*?);\n```", page).group(1).split(";\n", -1)) {
      Run.ok("sql", "--store", store, statement);
    }
    MatchResult example = find("\\$ bin/colonnade (.*?)\n(.*?)```", page);
    Run since = Run.of(List.of(example.group(1).replace("data/", folder + "/").split(" ", -1)));
    assertThat(since.out()).as(since.err()).isEqualTo(example.group(2));
    assertThat(since.status()).isEqualTo(3);

    Path copy = folder.resolve("copy");
    Path out = folder.resolve("out");
    Run.ok("copy", "--store", store, "--table=pets.weights", "--to-store", copy);
    List<Object> diff =
        List.of("diff", "--store", store, "--table=pets.*", "--to-store", copy, "--out", out);
    assertThat(Run.ok(diff)).startsWith("pets.weights equals pets.weights in the store at");

    Run.ok("sql", "--store", copy, "INSERT INTO pets.weights VALUES ('Extra', 1)");
    Run.ok(
        "sql",
        "--store",
        copy,
        "CREATE TABLE pets.more TBLPROPERTIES ('cql' = 'k int PRIMARY KEY')");
    Run again = Run.of(diff);
    assertThat(again.status()).as(again.err()).isEqualTo(3);
    assertThat(again.out()).contains("pets.more in", "no counterpart", "1 row only in the other");
    assertThat(Sparks.shared().read().parquet(out + "/pets/weights").collectAsList())
        .map((Row row) -> row.mkString("|"))
        .containsExactly("Extra|1|delete|null");

    assertThat(Run.failure("diff", "--store", store)).contains("Say what to compare with");
    assertThat(Run.failure("diff", "--store", store, "--table=pets.weights", "--to-store", store))
        .contains("Both sides are");

    List<Object> weights = List.of("diff", "--store", store, "--table=pets.weights");
    Run.ok("copy", "--store", copy, "--table=pets.weights", "--into=zoo.animals");
    assertThat(Run.of(weights, "--to-store", copy, "--into=zoo.animals").out())
        .contains("differs from zoo.animals in the store at", "1 row only in the other");
    assertThat(Run.failure(weights, "--into=absent")).contains("There is no table pets.absent");
    assertThat(Run.failure(weights, "--since=2", "--into=other")).contains("either --since");
    assertThat(Run.failure(weights, "--to-store", copy, "--to-snapshot", copy))
        .contains("at most one of");
    assertThat(Run.failure(weights, "--to-store", copy, "--to-tag=a"))
        .contains("--to-tag goes with");
    assertThat(Run.failure("diff", "--store", store, "--table=pets.*", "--into=zoo.animals"))
        .contains("--into as KEYSPACE.*");
  }

  @Test
  void twoBackupsOfABucket() {
    Path bucket = SampleBackups.medusa();
    for (List<?> monday :
        List.of(List.of("--since=monday"), List.of("--to-snapshot", bucket, "--to-tag=monday"))) {
      Run run =
          Run.of(
              "diff", "--snapshot", bucket, "--tag=tuesday", "--table=clinic.heartrate_v2", monday);
      assertThat(run.out())
          .as(run.err())
          .contains("201 rows only in this", "272 rows only in the other", "58 rows with other");
    }
  }

  @Test
  void aClusterAndItsSnapshot() {
    CassandraNode node = CassandraNode.shared();
    node.createKeyspace("compared");
    node.execute("CREATE TABLE compared.t (k text, c int, v set<int>, PRIMARY KEY (k, c))");
    for (int i = 0; i < 40; i++) {
      node.execute("INSERT INTO compared.t (k, c, v) VALUES (?, ?, {1})", "k" + i / 2, i);
    }
    List<Object> diff =
        List.of(
            "diff",
            "--host=" + node.host() + ":" + node.port(),
            "--table=compared.t",
            "--to-snapshot",
            node.snapshot("compared", "t"));
    assertThat(Run.ok(diff)).startsWith("compared.t equals");

    node.execute("UPDATE compared.t SET v = v + {2} WHERE k = 'k1' AND c = 2");
    node.execute("DELETE FROM compared.t WHERE k = 'k5'");
    assertThat(Run.of(diff).out())
        .contains("0 rows only in this table", "2 rows only in the other", "v: 1 row");
  }

  private static MatchResult find(String regex, String text) {
    return Pattern.compile(regex, Pattern.DOTALL).matcher(text).results().findFirst().orElseThrow();
  }
}
