package io.colonnade.connector.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.testing.CassandraNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Keys that Cassandra and Spark order or equate differently, some of which only a server can write.
 * Each pushed query must equal plain Spark's on the same rows, on a snapshot and on its cluster.
 */
@Tag("slow")
class OddValuesTest {
  private static final List<String> OPERATORS = List.of("=", "<", "<=", ">", ">=", "<=>", "!=");

  private static CassandraNode node;
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    node = CassandraNode.shared();
    node.createKeyspace("odd");
    Map<String, String> settings = new HashMap<>(Sparks.catalog("files", node.dataDirectory()));
    settings.put("spark.sql.catalog.cluster", Sparks.CATALOG);
    settings.put("spark.sql.sources.v2.bucketing.enabled", "true");
    settings.put("spark.sql.codegen.wholeStage", "false");
    settings.putAll(node.settings());
    spark = Sparks.withExtensions(settings);
  }

  /** A type, CQL literals to store, and Spark's literals to ask for. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          double | 0.0; -0.0; NaN; -Infinity; 1.5 | 0D; -0D; double('NaN'); 1.5D
          float | 0.0; -0.0; NaN; Infinity; 0.1 | 0F; -0F; float('NaN'); 0.1F; 0.1D
          decimal | 1.0; 1.00; -1; 0; 1E+2 | 1; 1.00; 100; -0.5
          varint | 0; -1; blobAsVarint(0x0001); blobAsVarint(0xffffffffffffffffffffffffffffffff); 128; 1 | 1; 0; -1; 127.5; 128
          int | 0; -1; 128; -2147483648 | 0; -1; 128; 3000000000; 0.5
          bigint | 0; -1; 9223372036854775807 | 0; 9223372036854775807; -2
          boolean | true; blobAsBoolean(0xff); false | true; false
          text | 'a'; 'A'; '😀'; '～'; 'a ' | ''; 'a'; '😀'; '～'
          ascii | 'a'; 'B' | ''; 'a'; 'é'
          blob | 0x00; 0x80; 0x0000; 0x7f | X''; X'00'; X'80'
          timestamp | 0; -1; 1; -2208988800000 | timestamp_micros(0); timestamp_micros(-500); timestamp_micros(500); timestamp_micros(-1000)
          date | '1970-01-01'; '1969-12-31'; '1500-03-01' | DATE'1970-01-01'; DATE'1500-03-01'; timestamp_micros(-1)
          time | '00:00:00'; '23:59:59.999999999' | 0; -1; 86399999999999; 86400000000000
          smallint | 0; -1; 32767 | 0; 32767; 32768; -1
          tinyint | 0; -128; 127 | 0; -128; 128
          inet | '10.0.0.2'; '10.0.0.10'; '::1'; blobAsInet(0x00000000000000000000ffff0a000002) | '10.0.0.2'; '10.0.0.10'; '::1'; '0:0:0:0:0:0:0:1'
          uuid | 80000000-0000-4000-8000-00000000000a; 00000000-0000-4000-8000-00000000000a; f0000000-0000-1000-8000-00000000000a | '80000000-0000-4000-8000-00000000000a'; '80000000-0000-4000-8000-00000000000A'; '8'
          timeuuid | 00000001-0001-1000-8000-00000000000a; 00000002-0000-1000-8000-00000000000a | '00000001-0001-1000-8000-00000000000a'; '00000002-0000-1000-8000-00000000000a'
          """)
  void pushdownChangesNoAnswer(String type, String stored, String asked) {
    Random random = new Random(type.hashCode());
    for (String order : List.of("asc", "desc")) {
      String table = type + "_" + order;
      write(table, type, order, List.of(stored.split("; ", -1)));
      Dataset<Row> whole = spark.table("files.odd." + table);
      List<Row> rows = whole.collectAsList();
      assertThat(rows).hasSameSizeAs(node.execute("SELECT * FROM odd." + table).all());
      spark.createDataFrame(rows, whole.schema()).createOrReplaceTempView("plain");

      for (String query : queries(List.of(asked.split("; ", -1)), random)) {
        List<String> expected = answer(query, "plain");
        for (String catalog : List.of("files", "cluster")) {
          assertThat(answer(query, catalog + ".odd." + table))
              .as("%s on %s.%s", query, catalog, table)
              .containsExactlyInAnyOrderElementsOf(expected);
        }
      }
    }
  }

  @Test
  void aDeletionRemovesEveryKeyThatASelectFinds() {
    node.execute("CREATE TABLE odd.padded (n varint, b boolean, PRIMARY KEY ((n, b)))");
    for (String key :
        List.of("1, true", "blobAsVarint(0x0001), blobAsBoolean(0x02)", "1, false", "257, true")) {
      node.execute("INSERT INTO odd.padded (n, b) VALUES (" + key + ")");
    }
    String rows = "FROM cluster.odd.padded WHERE n = 1 AND b = true";
    assertThat(spark.sql("SELECT * " + rows).count()).isEqualTo(2);

    spark.sql("DELETE " + rows);

    assertThat(answer("SELECT * FROM $", "cluster.odd.padded"))
        .containsExactlyInAnyOrder("1|false", "257|true");
    assertThat(node.execute("SELECT * FROM odd.padded").all()).hasSize(2);
  }

  @Test
  void aKeyWithMorePaddingThanLookupsTryIsReadOnlyAsText() {
    node.execute("CREATE TABLE odd.long_key (k varint PRIMARY KEY)");
    node.execute("INSERT INTO odd.long_key (k) VALUES (blobAsVarint(0x%034x))".formatted(7));

    assertThatThrownBy(() -> answer("SELECT * FROM $", "cluster.odd.long_key"))
        .hasMessageContainingAll("17 bytes", "asString=k");
    DataFrameReader reader = spark.read().format("colonnade").option("asString", "k");
    assertThat(reader.option("keyspace", "odd").option("table", "long_key").load().first().get(0))
        .isEqualTo("7");
  }

  @Test
  void aDeletionByADecimalKeyThatWouldMissItsRowIsRefused() {
    node.execute("CREATE TABLE odd.prices (price decimal PRIMARY KEY)");
    node.execute("INSERT INTO odd.prices (price) VALUES (1.00)");

    assertThatThrownBy(() -> spark.sql("DELETE FROM cluster.odd.prices WHERE price = 1"))
        .hasMessageContainingAll("as 1.00 is for 1.0", "asString");
  }

  private static void write(String table, String type, String order, List<String> values) {
    String name = "odd." + table;
    node.execute(
        "CREATE TABLE %s (k %s, c %2$s, s int static, v int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c %s)"
            .formatted(name, type, order));
    List<String> clustering = new ArrayList<>(values);
    if (!List.of("date", "time", "smallint", "tinyint").contains(type)) {
      clustering.add(type.equals("blob") ? "0x" : "blobAs" + type + "(0x)");
    }
    int number = 0;
    for (String key : values) {
      node.execute("INSERT INTO %s (k, s) VALUES (%s, %d)".formatted(name, key, number));
      // The last partition has only its static row.
      for (String value :
          key.equals(values.get(values.size() - 1)) ? List.<String>of() : clustering) {
        node.execute(
            "INSERT INTO %s (k, c, v) VALUES (%s, %s, %d)".formatted(name, key, value, number++));
      }
    }
    node.flush("odd", table);
    node.flush("system_schema");
  }

  private static List<String> queries(List<String> literals, Random random) {
    List<String> queries = new ArrayList<>();
    String list = String.join(", ", literals) + ", NULL, " + literals.get(0);
    for (String literal : literals) {
      String test = "c " + OPERATORS.get(random.nextInt(OPERATORS.size())) + " " + literal;
      queries.add("SELECT s, v FROM $ WHERE k = " + literal);
      queries.add(
          "SELECT s, v FROM $ WHERE "
              + test
              + (random.nextBoolean() ? "" : " AND k IN (" + list + ")"));
    }
    queries.add("SELECT s, v FROM $ WHERE c IN (" + list + ") OR c IS NULL");
    queries.add("SELECT count(*), count(c), sum(v) FROM $ GROUP BY k");
    queries.add("SELECT count(*), sum(v) FROM $ GROUP BY k, c");
    // Equal values may be spelt differently, so the ends are compared rather than shown.
    queries.add(
        "SELECT sum(v), min(c) < %s, max(c) > %1$s FROM $ GROUP BY k".formatted(literals.get(0)));
    queries.add("SELECT v, rank() OVER (PARTITION BY k ORDER BY c) FROM $");
    return queries;
  }

  private static List<String> answer(String query, String table) {
    return spark.sql(query.replace("$", table)).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .toList();
  }
}
