package io.colonnade.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.SampleBackups;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Run by {@link FileSystemsIT}. The figures are the backed-up cluster's own, at consistency ALL.
 */
final class MedusaOnS3 {
  @AutoClose private static ObjectStore s3;
  private static SparkSession spark;

  @BeforeAll
  static void upload() throws IOException, InterruptedException {
    s3 = new ObjectStore();
    String root = s3.upload(SampleBackups.medusa(), "moved");
    Map<String, String> settings = new HashMap<>(s3.settings());
    for (String backup : List.of("monday", "tuesday", "thursday")) {
      settings.put("spark.sql.catalog." + backup, Sparks.CATALOG);
      settings.put("spark.sql.catalog." + backup + ".path", root);
      settings.put("spark.sql.catalog." + backup + ".snapshot", backup);
    }
    spark = Sparks.withExtensions(settings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          heartrate_v2 | count(*), sum(heart_rate) | [10000,994259] | [9929,989451]
          owners       | count(*), sum(age)        | [20,780]       | [21,935]
          sessions     | count(*)                  | [12]           | [12]
          visit_counts | count(*), sum(visits)     | [30,525]       | [20,1410]
          invoices     | count(*)                  | [0]            | [0]
          """)
  void eachBackupGivesWhatTheClusterHeld(
      String table, String figures, String monday, String tuesday) {
    String query = "SELECT " + figures + " FROM %s.clinic." + table;
    assertThat(spark.sql(query.formatted("monday")).head()).hasToString(monday);
    assertThat(spark.sql(query.formatted("tuesday")).head()).hasToString(tuesday);
  }

  @Test
  void anIncompleteBackupIsRefused() {
    assertThatThrownBy(() -> spark.table("thursday.clinic.heartrate_v2").count())
        .hasMessageContaining("127.0.0.14");
  }
}
