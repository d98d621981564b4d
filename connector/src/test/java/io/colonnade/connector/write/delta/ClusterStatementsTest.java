package io.colonnade.connector.write.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.connector.Maintenance;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("gate")
class ClusterStatementsTest extends StatementSemantics {
  @Override
  Map<String, String> backend() {
    return CassandraNode.shared().settings();
  }

  @Test
  void aStatementNeverReadsItsOwnChanges() {
    create(STATICS);
    sql("INSERT INTO %s SELECT 0, id, 0, id FROM range(100)");
    spark.conf().set("spark.cassandra.input.fetch.sizeInRows", 5);
    spark.conf().set("spark.cassandra.output.batch.size.rows", 1);

    sql("UPDATE %s SET s = s + 1, v = v + s + 1 WHERE s = 0");

    assertThat(rows("SELECT s, v - c, count(*) FROM %s GROUP BY 1, 2")).containsExactly("1|1|100");
  }

  @Test
  void whatAnotherClientWritesMeanwhileWins() {
    create("k int PRIMARY KEY, v int, w int");
    sql("INSERT INTO %s VALUES (1, 1, 1)");
    String write = "UPDATE edits." + name + " SET v = v0 WHERE k = 1";
    UDF1<Integer, Integer> writingBeside =
        value -> {
          CassandraNode.shared().execute(write.replace("v0", Integer.toString(value + 100)));
          return value;
        };
    spark.udf().register("beside", writingBeside, DataTypes.IntegerType);

    sql("UPDATE %s SET v = beside(v) + 1, w = 2");
    assertThat(rows()).containsExactly("1|101|2");
    sql("DELETE FROM %s WHERE beside(v) = 101");
    assertThat(rows()).containsExactly("1|201|null");
  }

  @Test
  void aRowWithoutAMarkerOutlivesItsLastValue(@TempDir Path store) {
    create("k int, c int, v int, l list<int>, PRIMARY KEY (k, c)");
    cql("UPDATE %s SET v = 1, l = [1] WHERE k = 1 AND c = 1");
    cql("UPDATE %s USING TTL 5000 SET v = 1 WHERE k = 1 AND c = 2");
    Sparks.catalog("kept", store).forEach((key, value) -> spark.conf().set(key, value));
    Maintenance.copy(spark, table, "kept.edits.t");

    for (String target : List.of(table, "kept.edits.t")) {
      sql("UPDATE " + target + " SET v = NULL, l = array()");
      assertThat(rows("SELECT * FROM " + target)).containsExactly("1|1|null|null", "1|2|null|null");
    }
    spark.conf().set("spark.colonnade.asOf", Instant.now().plusSeconds(6000).toString());
    assertThat(rows()).containsExactly("1|1|null|null").isEqualTo(rows("TABLE kept.edits.t"));
  }

  @Test
  void aUserTypeIsUpdatedByFieldUnlessItsFieldsExpireApart() {
    cql("CREATE TYPE edits.visit (vet text, fee int, note text)");
    cql("CREATE TABLE %s (k int PRIMARY KEY, last visit)");
    cql("UPDATE %s USING TTL 500 SET last = {vet: 'Ann', fee: 1} WHERE k = 1");

    sql("UPDATE %s SET last.fee = 2");
    assertThat(rows("SELECT last, round(_ttl_last[0], -2) FROM %s"))
        .containsExactly("{Ann, 2, null}|500");

    cql("UPDATE %s SET last.note = 'kept' WHERE k = 1");
    refused("UPDATE %s SET last.fee = 3", "column last", "different times", "spark.colonnade.ttl");
  }

  @Test
  void countersAreDeletedButNotSet() {
    create("k int, c int, n counter, PRIMARY KEY (k, c)");
    cql("UPDATE %s SET n = n + 5 WHERE k = 1 AND c = 1");
    cql("UPDATE %s SET n = n + 9 WHERE k = 1 AND c = 2");

    refused("UPDATE %s SET n = n + 1", "n is a counter");
    sql("DELETE FROM %s WHERE n > 5");

    assertThat(rows()).containsExactly("1|1|5");
  }

  @Test
  void aKeyThatReadsAsNullIsRefused() {
    create(STATICS);
    cql("INSERT INTO %s (k, c, s, v) VALUES (1, blobAsInt(0x), 1, 1)");

    refused("DELETE FROM %s WHERE v = 1", "reads as null");

    assertThat(rows()).containsExactly("1|null|1|1");
  }

  @Test
  void aConditionThatIgnoresTheTableNeedsConfirmation() {
    create(STATICS);
    sql("INSERT INTO %s VALUES (1, 1, 1, 1)");
    String delete = "DELETE FROM %s WHERE EXISTS (SELECT 1 FROM range(1))";

    refused(delete, "confirm.truncate");
    spark.conf().set("spark.colonnade.confirm.truncate", true);
    sql(delete);

    assertThat(rows()).isEmpty();
  }

  private void cql(String statement) {
    CassandraNode.shared().execute(statement.replace("%s", "edits." + name));
  }
}
