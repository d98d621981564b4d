package io.colonnade.connector.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.table.RowWriter;
import io.colonnade.storage.table.Splitting;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionParserTest {
  private static final String HOST = "spark.cassandra.connection.host";

  @ParameterizedTest
  @CsvSource({
    "allowFilter, allowFiltering",
    "as_of, asOf",
    "writeTimes, writetime",
    "keyspce, keyspace",
    "confirmTruncate, confirm.truncate",
    "connection.host, spark.cassandra.connection.host",
    "spark.cassandra.output.ignoreNull, spark.cassandra.output.ignoreNulls"
  })
  void suggestsTheNameThatWasMeant(String typed, String meant) {
    assertThatThrownBy(() -> OptionParser.parse(Map.of(typed, "x")))
        .hasMessage("Unknown option %s. Did you mean %s?", typed, meant);
  }

  @Test
  void suggestsNothingFarAwayAndQuotesNoValue() {
    assertThatThrownBy(() -> OptionParser.parse(Map.of("zzzzzzzz", "hunter2")))
        .hasMessage("Unknown option zzzzzzzz.");
    assertThat(OptionParser.parse(Map.of("spark.cassandra.auth.password", "hunter2", "TTL", "5")))
        .hasToString("{ttl=5}");
  }

  @Test
  void anOperationBeatsTheSessionWhichBeatsTheCatalog() {
    Options operation = OptionParser.parse(Map.of("ttl", "1"));
    Options catalog =
        OptionParser.parse(Map.of("ttl", "3", "splitCount", "3", "pushdown", "false"));
    var session = Map.of("spark.colonnade.ttl", "2", "spark.colonnade.splitcount", "2");

    assertThat(OptionParser.layer(operation, catalog, session.entrySet()))
        .hasToString("{pushdown=false, splitCount=2, ttl=1}");
  }

  @Test
  void aCatalogsHostBeatsANamedClustersWhichBeatsTheSessions() {
    var session =
        Map.of(HOST, "plain", "east/" + HOST, "east", "east:pets/" + HOST, "pets").entrySet();

    assertThat(host(Map.of(), session)).isEqualTo("plain");
    assertThat(host(Map.of("cluster", "east"), session)).isEqualTo("east");
    assertThat(host(Map.of("cluster", "east", "keyspace", "pets"), session)).isEqualTo("pets");
    assertThat(host(Map.of("cluster", "east", "host", "own"), session)).isEqualTo("own");
  }

  @Test
  void aClusterThatTheSessionLacksIsNotTheDefaultOne() {
    var session = Map.of(HOST, "prod", "staging/" + HOST, "s", "lab:pets/" + HOST, "l").entrySet();

    assertThatThrownBy(() -> host(Map.of("cluster", "stagign"), session))
        .hasMessageContainingAll("'stagign'", "Did you mean staging?");
    assertThatThrownBy(() -> host(Map.of("cluster", "lab", "keyspace", "vets"), session))
        .hasMessageContaining("'lab'");
    assertThat(host(Map.of("cluster", "default"), session)).isEqualTo("prod");
  }

  @Test
  void passesOverAnotherConnectorsSessionSettingsButNotATypo() {
    Map<String, String> session = new HashMap<>(Map.of(HOST, "prod", "east/" + HOST, "east"));
    session.put("spark.cassandra.dev.customFromDriver", "a.Class");
    session.put("spark.cassandra.sql.cluster", "Test Cluster");
    assertThat(host(Map.of(), session.entrySet())).isEqualTo("prod");

    session.put("spark.cassandra.sql.cluster", "east");
    assertThat(host(Map.of(), session.entrySet())).isEqualTo("east");

    session.put("spark.cassandra.connection.ssl.enabeld", "true");
    assertThatThrownBy(() -> host(Map.of(), session.entrySet()))
        .hasMessageContaining("ssl.enabled?");
  }

  @ParameterizedTest
  @CsvSource({
    "host, test, false",
    "host, 'a,test', false",
    "spark.cassandra.connection.port, 9142, false",
    "cluster, east, false",
    "host, 'B:9042, a', true",
    "cluster, tuned, true",
    "keyspace, pets, true"
  })
  void aLoginGoesOnlyToTheHostsThatItWasSetWith(String name, String value, boolean inherits) {
    String tls = "spark.cassandra.connection.ssl.enabled";
    Map<String, String> login =
        Map.of(
            "spark.cassandra.auth.username", "sam",
            "spark.cassandra.auth.password", "hunter2",
            "spark.cassandra.connection.ssl.keyStore.path", "sam.jks");
    Map<String, String> session = new HashMap<>(login);
    session.putAll(Map.of(HOST, "a,b", tls, "true", "east/" + HOST, "east"));
    session.put("tuned/spark.cassandra.concurrent.reads", "1");
    Options own = OptionParser.parse(Map.of(name, value));

    for (Options layered :
        List.of(
            OptionParser.layer(own, Options.NONE, session.entrySet()),
            OptionParser.layer(Options.NONE, own, session.entrySet()),
            OptionParser.layer(
                own,
                OptionParser.parse(name.equals("cluster") ? Map.of() : login),
                session.entrySet()))) {
      assertThat(layered.cluster()).containsKey(tls);
      assertThat(login.keySet()).allMatch(key -> layered.cluster().containsKey(key) == inherits);
    }
  }

  @Test
  void refusesAMistypedOrMisplacedSessionSetting() {
    assertThatThrownBy(() -> host(Map.of(), Map.of("spark.colonnade.pushdwon", "x").entrySet()))
        .hasMessageContaining("spark.colonnade.pushdwon")
        .hasMessageContaining("Did you mean pushdown?");
    assertThatThrownBy(() -> host(Map.of(), Map.of("spark.colonnade.path", "x").entrySet()))
        .hasMessageContaining("only the options of reads and writes");
  }

  @Test
  void takesTheSparkCassandraConnectorsNames() {
    Options options =
        OptionParser.parse(
            Map.of(
                "spark.cassandra.output.ignoreNulls",
                "TRUE",
                "spark.cassandra.output.ttl",
                "0",
                "spark.cassandra.output.timestamp",
                "17",
                "spark.cassandra.input.split.sizeInMB",
                "3",
                "spark.cassandra.connection.factory",
                "for.another.Connector",
                "directJoinSetting",
                "off"));

    WriteOptions write = WriteOptions.of(options, ZoneOffset.UTC);
    assertThat(write.ignoreNulls()).isTrue();
    assertThat(write.ttl().constant()).isEqualTo(RowWriter.DEFAULT_TTL);
    assertThat(write.writetime().constant()).isEqualTo(17);
    assertThat(ReadOptions.of(options, Set.of(), ZoneOffset.UTC, Instant.now()).splitSize())
        .isEqualTo(3 << 20);
  }

  @Test
  void declaredDefaultsAreThoseOfAPlainRead() {
    assertThat(ReadOptions.of(Options.NONE, Set.of(), ZoneOffset.UTC, Instant.now()))
        .isEqualTo(
            new ReadOptions(
                null,
                Set.of(),
                true,
                true,
                0,
                Splitting.DEFAULT_SPLIT_BYTES,
                false,
                ReadOptions.DirectJoin.AUTO,
                0.25));
  }

  @Test
  void aTimeWithoutAnOffsetIsInTheSessionsZone() {
    Options options = OptionParser.parse(Map.of("asOf", "2019-03-04 07:00:00"));

    assertThat(ReadOptions.of(options, Set.of(), ZoneId.of("Asia/Kolkata"), Instant.now()).asOf())
        .isEqualTo(Instant.parse("2019-03-04T01:30:00Z"));
  }

  @ParameterizedTest
  @CsvSource({
    "pushdown, no",
    "asOf, last night",
    "splitCount, 0",
    "splitSize, big",
    "ttl, -1",
    "ttl, 630720001",
    "writetime, -9223372036854775808",
    "writetime, 99999999999999999999"
  })
  void refusesABadValueByName(String name, String value) {
    Options options = OptionParser.parse(Map.of(name, value));

    assertThatThrownBy(
            () -> {
              ReadOptions.of(options, Set.of(), ZoneOffset.UTC, Instant.now());
              WriteOptions.of(options, ZoneOffset.UTC);
            })
        .hasMessageStartingWith("Option %s is '%s'; it must be", name, value);
  }

  private static String host(Map<String, String> catalog, Set<Map.Entry<String, String>> session) {
    return OptionParser.layer(Options.NONE, OptionParser.parse(catalog), session)
        .cluster()
        .getOrDefault(HOST, "");
  }
}
