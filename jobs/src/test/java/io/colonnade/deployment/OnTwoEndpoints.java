package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.Maintenance;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Run by {@link FileSystemsIT}. Two object stores have a bucket of the same name. */
final class OnTwoEndpoints {
  private static final int ROWS = 100_000;

  @AutoClose private ObjectStore prod;
  @AutoClose private ObjectStore test;

  @Test
  void eachCatalogReadsFromItsOwnEndpoint() throws IOException, InterruptedException {
    prod = new ObjectStore();
    test = new ObjectStore();
    SparkSession spark = Sparks.withExtensions(Sparks.catalog("wc", Folders.temporary()));
    spark.sql("CREATE NAMESPACE wc.app");
    spark.sql("CREATE TABLE wc.app.t TBLPROPERTIES ('cql' = 'k bigint PRIMARY KEY, v text')");
    for (var store : Map.of("prod", prod, "test", test).entrySet()) {
      Path files = Folders.temporary();
      spark.sql(
          "INSERT INTO wc.app.t SELECT id, '%s' FROM range(%d)".formatted(store.getKey(), ROWS));
      Maintenance.sstables(spark, "wc.app.t", files.toString(), "nb");
      String catalog = "spark.sql.catalog." + store.getKey();
      spark.conf().set(catalog, Sparks.CATALOG);
      spark.conf().set(catalog + ".path", store.getValue().upload(files, "data"));
      store
          .getValue()
          .settings()
          .forEach((key, value) -> spark.conf().set(catalog + "." + key, value));
    }

    String join =
        "SELECT p.v, t.v, count(*) FROM prod.app.t p JOIN test.app.t t USING (k) GROUP BY 1, 2";
    assertThat(spark.sql(join).collectAsList())
        .map(Row::toString)
        .containsExactly("[prod,test," + ROWS + "]");
  }
}
