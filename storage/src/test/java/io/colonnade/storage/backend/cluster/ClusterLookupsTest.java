package io.colonnade.storage.backend.cluster;

import static io.colonnade.storage.backend.cluster.Fixture.append;
import static io.colonnade.storage.backend.cluster.Fixture.put;
import static io.colonnade.storage.backend.cluster.Fixture.values;
import static io.colonnade.storage.backend.cluster.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.response.Error;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.model.schema.Slice;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.Counters;
import io.colonnade.storage.table.KeySplit;
import io.colonnade.storage.table.Splitting;
import io.colonnade.storage.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The lookups of a join, which share requests. */
class ClusterLookupsTest {
  private static final int KEYS = 100;
  private static Fixture db;

  @BeforeAll
  static void start() {
    db = Fixture.shared("cql_lookups");
    db.cql("CREATE TABLE $.rows (a int, b int, c int, s int static, PRIMARY KEY ((a, b), c))");
    Table table = db.table("rows");
    write(
        table,
        append(table),
        rows -> IntStream.range(0, 270).forEach(i -> put(rows, i / 3 % 2, i / 6, i, 7)));
    db.cql("INSERT INTO $.rows (a, b, s) VALUES (0, 47, 8)");
  }

  @Test
  void keysThatDifferInTheirLastColumnShareARequest() {
    assertThat(requestsToReadAll(db.table("rows"))).isEqualTo(6);
  }

  @Test
  void aPageMayEndWithinAPartitionOrBetweenTwo() {
    assertThat(requestsToReadAll(db.table("rows", ClusterSetting.PAGE_ROWS, 2)))
        .isGreaterThan(KEYS);
  }

  @Test
  void aLimitOnReadsCountsEachKey() {
    assertThat(requestsToReadAll(db.table("rows", ClusterSetting.READS_PER_SECOND, 100_000)))
        .isEqualTo(KEYS);
  }

  @Test
  void afterAGuardrailRefusesAListEachKeyIsAskedForAlone() throws IOException {
    try (ScriptedProxy proxy = new ScriptedProxy(db.node().host(), db.node().port())) {
      proxy.answer(
          request ->
              request instanceof Execute execute
                      && execute.options.positionalValues.get(1).remaining() > Integer.BYTES
                  ? new Error(ErrorCode.INVALID, "Guardrail partition_keys_in_select violated")
                  : null);
      assertThat(requestsToReadAll(db.table("rows", ClusterSetting.PORT, proxy.port())))
          .isEqualTo(KEYS + 1);
    }
  }

  private static long requestsToReadAll(Table table) {
    Map<Values, List<Slice>> keys = new HashMap<>();
    IntStream.range(0, KEYS).forEach(i -> keys.put(values(i % 2, i / 2), Slice.ALL));
    Counters counters = new Counters();
    List<String> rows = new ArrayList<>();
    Fixture.read(
        table.pin().forLookups().plan(Fixture.everything(table, Splitting.into(1))),
        new KeySplit(keys),
        counters,
        rows::add);
    assertThat(rows).containsExactlyInAnyOrderElementsOf(db.select("SELECT * FROM $.rows"));
    return counters.get(Counters.Kind.REQUESTS);
  }
}
