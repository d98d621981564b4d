package io.colonnade.storage.model.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.RandomTypes;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.TableSchema.Dropped;
import io.colonnade.storage.model.schema.TableSchema.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.cassandra.cql3.CQLFragmentParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CqlParserTest {
  private static final String SCRIPT =
      """
      CREATE KEYSPACE pets WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
      USE pets; -- a comment; with a semicolon
      CREATE TYPE IF NOT EXISTS pets.place (lat double, "Tags" set<text>);
      /* another */ CREATE TABLE IF NOT EXISTS Visits (
        day date, "Pet" uuid, at timestamp, seq int, owner varchar STATIC MASKED WITH system.mask_inner(1, null),
        spot frozen<place>, old int, back text, v vector<float, 3>, t tuple<int, list<text>>,
        PRIMARY KEY (("Pet", day), at, seq),
      ) WITH CLUSTERING ORDER BY (at DESC) AND ID = 5b608090-e03d-11eb-b4c1-d335f841c590
        AND comment = 'it''s; fine' AND bloom_filter_fp_chance = 7.5E-4 AND default_time_to_live = 60
        AND caching = {'keys': 'ALL', 'odd': '}'};
      ALTER TABLE pets.visits DROP old USING TIMESTAMP 10;
      ALTER TABLE pets.visits DROP back USING TIMESTAMP 20;
      ALTER TABLE pets.visits ADD back blob;
      CREATE CUSTOM INDEX ON pets.visits (seq) USING 'StorageAttachedIndex';
      CREATE MATERIALIZED VIEW by_seq AS SELECT v FROM pets.visits WHERE seq IS NOT NULL
        PRIMARY KEY (seq, day, "Pet", at) WITH CLUSTERING ORDER BY (day DESC);
      """;

  @Test
  void masksSurviveAsCql() {
    TableSchema schema = CqlParser.parseTable(SCRIPT, "pets", "visits");

    assertThat(schema.masks()).isEqualTo(Map.of("owner", "system.mask_inner(1, null)"));
    assertThat(CqlParser.parseTable(CqlDdl.script(schema), "", "").masks())
        .isEqualTo(schema.masks());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TYPE east.place (city text); CREATE TYPE west.place (zip int)",
        "CREATE TABLE op.other (k int PRIMARY KEY, x 'DynamicCompositeType(s=>UTF8Type)')",
        "CREATE TABLE elsewhere.t (k text PRIMARY KEY); ALTER TABLE elsewhere.t ADD w int",
        "CREATE TYPE op.place (city nosuchtype); ALTER TYPE op.place ADD zip int",
        "CREATE MATERIALIZED VIEW op.m AS SELECT count(v) FROM op.t",
        "BEGIN BATCH INSERT INTO op.t (k, v) VALUES (0, 0); DELETE FROM t WHERE k = 1; APPLY BATCH",
        "DROP INDEX IF EXISTS op.by_v; DROP TABLE IF EXISTS op.other",
        "ALTER TABLE op.t_scylla_cdc_log WITH comment = 'log'",
        "CREATE CUSTOM INDEX paxos ON system.paxos () USING 'PaxosUncommittedIndex'",
        "COMMENT ON COLUMN op.t.v IS 'a; b'; SECURITY LABEL FOR p ON TABLE op.t IS 'secret'",
        "CREATE ROLE r; GRANT ALTER ON TABLE op.t TO r; ATTACH SERVICE LEVEL fast TO r",
        "CREATE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS $$return a;$$"
      })
  void statementsThatTheTableDoesNotNeedAreSkipped(String others) {
    String table = "CREATE TABLE op.t (k int PRIMARY KEY, v int);";
    TableSchema alone = CqlParser.parseTable(table, "op", "t");

    assertThat(CqlParser.parseTable(table + others, "op", "t")).isEqualTo(alone);
    assertThat(CqlParser.parseTable(others + ";" + table, "op", "t")).isEqualTo(alone);
  }

  @Test
  void aClustersScriptGivesEachKeyspaceItsOwnTablesAndTypes() {
    CqlParser script =
        CqlParser.script(
            """
            CREATE TYPE a.u (x int); CREATE TYPE b.u (y text); CREATE TYPE b.w (part frozen<u>);
            CREATE TABLE a.t (old int PRIMARY KEY); DROP TABLE a.t;
            CREATE TABLE a.t (k int PRIMARY KEY, v u); CREATE TABLE b.t (k int PRIMARY KEY, v w);
            CREATE TABLE b.only (k int PRIMARY KEY);
            CREATE MATERIALIZED VIEW a.m AS SELECT * FROM a.t PRIMARY KEY (k);
            CREATE MATERIALIZED VIEW b.m AS SELECT * FROM b.t PRIMARY KEY (k);
            ALTER TYPE a.u ADD z blob; ALTER TYPE a.u RENAME x TO first;
            """,
            name -> null);

    assertThat(script.table("a", "t").column("v").type())
        .isEqualTo(
            new CqlType.UserType(
                "u", List.of("first", "z"), List.of(ScalarType.INT, ScalarType.BLOB), false));
    assertThat(script.table("b", "m").column("v").type().parts().get(0).parts())
        .containsExactly(ScalarType.TEXT);
    assertThat(script.defines("a", "only")).isFalse();
    assertThatThrownBy(() -> script.table("a", "only")).hasMessageContaining("0 of them named");
    assertThat(script.table("renamed", "only").qualifiedName()).isEqualTo("renamed.only");
    assertThatThrownBy(() -> script.table("renamed", "t")).hasMessageContaining("2 of them named");
  }

  @Test
  void rulesThatOnlyAServerAppliesDoNotChangeAnExistingTable() {
    String cql =
        """
        CREATE TABLE k.t (
          k int PRIMARY KEY%s, a text%s, b double%s, expires timestamp%s, gone int
        ) WITH ID = 5b608090-e03d-11eb-b4c1-d335f841c590 AND fast_path = 'keyspace'
          AND auto_repair = {'full_enabled': 'true'} AND incremental_backups = true
          AND transactional_mode = 'off' AND tombstone_gc = {'mode': 'repair'};
        ALTER TABLE k.t DROP gone USING TIMESTAMP 1767225600000000;
        ALTER TABLE k.t ADD c int%s;
        %s
        """;
    String withRules =
        cql.formatted(
            " CHECK k != -1",
            " CHECK NOT NULL AND LENGTH() <= 10 AND JSON AND REGEXP() = 'a,(b'",
            " NOT NULL CHECK b > 1.5e-3 AND b < 9",
            " TTL",
            " CHECK c >= 0",
            """
            ALTER TABLE k.t TTL NULL; ALTER TABLE k.t TTL c; ALTER TABLE k.t ALTER c DROP CHECK;
            ALTER TABLE IF EXISTS k.t ALTER a CHECK OCTET_LENGTH() < 5;
            ALTER TABLE k.t ALTER a MASKED WITH DEFAULT; ALTER TABLE k.t ALTER a DROP MASKED;
            ALTER TABLE k.t ADD IF NOT EXISTS a int; ALTER TABLE k.t DROP IF EXISTS never;
            """);

    TableSchema schema = CqlParser.script(withRules, name -> null).table("k", "t");

    assertThat(schema)
        .isEqualTo(CqlParser.parseTable(cql.formatted("", "", "", "", "", ""), "k", "t"));
    assertThat(schema.columns())
        .extracting(Column::name)
        .containsExactly("k", "a", "b", "expires", "c");
    assertThat(schema.dropped()).extracting(Dropped::timestamp).containsExactly(1767225600000000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"comment", "list", "update", "ttl", "check"})
  void aColumnMayBeNamedLikeAKeyword(String name) {
    assertThat(CqlParser.parseTable(name + " text, k int PRIMARY KEY", "k", "t").column(name))
        .isNotNull();
  }

  @Test
  void readsAColumnList() {
    TableSchema schema =
        CqlParser.parseTable("pet uuid, time timestamp, hr int, PRIMARY KEY (pet, time)", "k", "t");
    assertThat(schema)
        .isEqualTo(
            new TableSchema(
                "k",
                "t",
                List.of(
                    new Column("pet", ScalarType.UUID, Kind.PARTITION_KEY),
                    new Column("time", ScalarType.TIMESTAMP, Kind.CLUSTERING),
                    new Column("hr", ScalarType.INT, Kind.REGULAR))));
  }

  @Test
  void readsAScript() {
    TableSchema schema = CqlParser.parseTable(SCRIPT, "", "");
    assertThat(schema.qualifiedName()).isEqualTo("pets.visits");
    assertThat(schema.partitionKey()).extracting(Column::name).containsExactly("Pet", "day");
    assertThat(schema.clustering()).extracting(Column::descending).containsExactly(true, false);
    assertThat(schema.column("owner")).isEqualTo(new Column("owner", ScalarType.TEXT, Kind.STATIC));
    assertThat(schema.column("spot").type().parts())
        .containsExactly(ScalarType.DOUBLE, new CqlType.SetOf(ScalarType.TEXT, true));
    assertThat(schema.column("old")).isNull();
    assertThat(schema.column("back").type()).isEqualTo(ScalarType.BLOB);
    assertThat(schema.dropped())
        .containsExactly(
            new Dropped(new Column("old", ScalarType.INT, Kind.REGULAR), 10),
            new Dropped(new Column("back", ScalarType.TEXT, Kind.REGULAR), 20));
    assertThat(schema.options())
        .containsAllEntriesOf(
            Map.of(
                "comment",
                "'it''s; fine[Colonnade column order: day, \"Pet\", at, seq, owner, spot, v, t, back]'",
                "bloom_filter_fp_chance",
                "7.5E-4",
                "caching",
                "{'keys': 'ALL', 'odd': '}'}"));
    assertThat(schema.defaultTtl()).isEqualTo(60);
  }

  @Test
  void aViewTakesItsTypesFromItsBaseTableAndIsChosenOnlyByName() {
    TableSchema view = CqlParser.parseTable(SCRIPT, "", "by_seq");
    assertThat(view.columns())
        .extracting(Column::name)
        .containsExactly("seq", "day", "Pet", "at", "v");
    assertThat(view.column("day"))
        .isEqualTo(new Column("day", ScalarType.DATE, Kind.CLUSTERING, true));
    assertThat(view.role()).isEqualTo(TableSchema.Role.VIEW);
    assertThat(CqlParser.parseTable(SCRIPT, "", "copy").column("owner")).isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          k int PRIMARY KEY, a int, b int                      | STATIC_COMPACT
          k int PRIMARY KEY                                    | DENSE
          k int, c int, v int, PRIMARY KEY (k, c)              | DENSE
          k int, c int, "" map<text, text>, PRIMARY KEY (k, c) | SUPER
          """)
  void tellsCompactLayoutsApart(String columns, Layout layout) {
    assertThat(CqlParser.parseTable(columns + " WITH COMPACT STORAGE", "k", "t").layout())
        .isEqualTo(layout);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          k int, v int                                  | line 1, column 13: the table has no PRIMARY KEY
          k int PRIMARY KEY,~ v innt                    | line 2, column 4: unknown type innt
          k int v int                                   | column 7: expected ',' but found 'v'
          k int, k text, PRIMARY KEY (k)                | column 8: column k is defined twice
          k int, PRIMARY KEY (k, c)                     | names c, which is no column
          k int, PRIMARY KEY (k, k)                     | key column k is repeated
          k list<int> PRIMARY KEY                       | not frozen
          k int PRIMARY KEY, s int static               | need a clustering column
          k int PRIMARY KEY, j int PRIMARY KEY          | more than one PRIMARY KEY
          k int PRIMARY KEY, "v int                     | column 20: a quotation is never closed
          k int PRIMARY KEY, v vector<float, 0>         | a vector has 1 to
          k int PRIMARY KEY, v list<counter>            | a counter cannot be part
          k int PRIMARY KEY WITH gc_grace_seconds = -1  | must be a number of seconds
          k int PRIMARY KEY; DROP TABLE t               | a column list has no name
          k int PRIMARY KEY; v int                      | column 20: expected a CQL statement
          k int PRIMARY KEY, v timestamp TTL            | column 32: a table with a TTL column can be read
          k int PRIMARY KEY, v int CHECK v > 0          | a table with a constraint can be read
          CREATE TABLE t (k int PRIMARY KEY, v int); ALTER TABEL t DROP v    | column 44: expected a CQL statement
          CREATE TABLE t (k int PRIMARY KEY, v int); TRUNCATE t ALTER TABLE t DROP v | does not end with ';'
          ALTER TABLE t DROP v; CREATE TABLE t (k int PRIMARY KEY, v int)    | not defined once before it is altered
          CREATE TYPE u (a u); k int PRIMARY KEY, v u                        | 32 levels
          CREATE TYPE a.u (x int); CREATE TYPE b.u (y int); k u PRIMARY KEY  | defined in two ways
          CREATE MATERIALIZED VIEW v AS SELECT * FROM t | expected PRIMARY KEY
          k int, a int, b int, PRIMARY KEY (k, a, b) WITH CLUSTERING ORDER BY (b DESC) | in the key's order
          CREATE TABLE a (k int PRIMARY KEY); CREATE TABLE b (k int PRIMARY KEY)       | defines 2 tables
          """)
  void saysWhatIsWrongAndWhere(String cql, String message) {
    assertThatThrownBy(() -> CqlParser.parseTable(cql.replace('~', '\n'), "k", "t"))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining(message);
  }

  @Test
  @Timeout(20)
  void refusesWhatIsPastItsLimits() {
    StringBuilder doubling = new StringBuilder("CREATE TYPE t0 (a int);");
    for (int i = 1; i < 30; i++) {
      doubling.append("CREATE TYPE t%d (a t%d, b t%d);".formatted(i, i - 1, i - 1));
    }
    String columns =
        IntStream.range(0, 20_000).mapToObj(i -> "c" + i + " int").collect(Collectors.joining(","));
    Map.of(
            "k " + "list<".repeat(100_000),
            "32 levels",
            "k " + "list<".repeat(33) + "int" + ">".repeat(33),
            "32 levels",
            doubling + "k int PRIMARY KEY, v t29",
            "10000 parts",
            columns,
            "10000 columns",
            " ".repeat(33 << 20),
            "the limit is")
        .forEach(
            (cql, message) ->
                assertThatThrownBy(() -> CqlParser.parseTable(cql, "k", "t"))
                    .hasMessageContaining(message));
  }

  @Test
  void randomSchemasSurviveTheirDdlAndCassandraAcceptsItsSyntax() throws Exception {
    Random random = new Random(3);
    RandomTypes types = new RandomTypes(3);
    List<String> names =
        List.of("a", "select", "Mixed", "a\"b", "x.y", "../z", "a'); DROP TABLE t; --", "é", "1");
    for (int i = 0; i < 300; i++) {
      List<Column> columns = new ArrayList<>();
      List<Dropped> dropped = new ArrayList<>();
      columns.add(new Column("k", ScalarType.INT, Kind.PARTITION_KEY));
      columns.add(new Column("primary", ScalarType.TEXT, Kind.CLUSTERING, random.nextBoolean()));
      for (String name : names) {
        if (random.nextInt(4) > 0) {
          columns.add(
              new Column(name, types.type(3), random.nextBoolean() ? Kind.STATIC : Kind.REGULAR));
        }
        if (random.nextInt(4) == 0) {
          dropped.add(
              new Dropped(new Column(name, types.type(1), Kind.REGULAR), random.nextLong()));
        }
      }
      columns.add(
          new Column(
              "u",
              new CqlType.UserType("int", List.of("f"), List.of(ScalarType.INT), true),
              Kind.REGULAR));
      TableSchema schema =
          new TableSchema(
              names.get(i % 9),
              names.get(i / 9 % 9),
              columns,
              Layout.CQL,
              dropped,
              Map.of("comment", "'c'"));
      assertThat(CqlParser.parseTable(CqlDdl.script(schema), "", "")).isEqualTo(schema);
      for (String statement : CqlDdl.statements(schema)) {
        assertThat(CQLFragmentParser.<Object>parseAnyUnhandled(parser -> parser.query(), statement))
            .isNotNull();
      }
    }
  }

  @Test
  @Timeout(60)
  void mangledScriptsEndInASchemaOrAClearError() {
    Random random = new Random(Long.getLong("colonnade.fuzz.seed", 5));
    int parsed = 0;
    int rounds = Integer.getInteger("colonnade.fuzz.rounds", 10_000);
    for (int round = 0; round < rounds; round++) {
      StringBuilder cql = new StringBuilder(SCRIPT);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(cql.length());
        int from = random.nextInt(SCRIPT.length() - 12);
        cql.replace(at, at + random.nextInt(12), SCRIPT.substring(from, from + random.nextInt(12)));
      }
      cql.setLength(random.nextInt(10) == 0 ? random.nextInt(cql.length()) : cql.length());
      TableSchema schema;
      try {
        schema = CqlParser.parseTable(cql.toString(), "k", "t");
      } catch (ColonnadeException e) {
        assertThat(e).hasMessageContaining("CQL");
        continue;
      }
      assertThat(CqlParser.parseTable(CqlDdl.script(schema), "", "").columns())
          .as(cql.toString())
          .containsExactlyInAnyOrderElementsOf(schema.columns());
      parsed++;
    }
    assertThat(parsed).isBetween(rounds / 100, rounds / 2);
  }
}
