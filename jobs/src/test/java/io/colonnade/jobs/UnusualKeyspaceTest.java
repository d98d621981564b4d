package io.colonnade.jobs;

import static io.colonnade.jobs.Run.ok;
import static io.colonnade.jobs.Run.rows;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class UnusualKeyspaceTest extends WithStore {
  @Test
  void aNameThatNeedsQuotesIsUsedAndExported() {
    ok(
        "sql",
        store,
        "CREATE NAMESPACE `my shop.eu`",
        "CREATE TABLE `my shop.eu`.t TBLPROPERTIES ('cql' = 'k int PRIMARY KEY')");
    assertThat(rows("sql", store, "SELECT count(*) FROM t")).containsExactly("0");
    ok("export", store, "--table", "`my shop.eu`.*", "--out", folder.resolve("out"));
    assertThat(folder.resolve("out/my+shop%2Eeu/t")).isDirectoryContaining("glob:**.parquet");
  }
}
