package io.colonnade.storage.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Random;
import org.apache.cassandra.db.context.CounterContext;
import org.apache.cassandra.db.context.CounterContext.ContextState;
import org.apache.cassandra.db.marshal.ByteBufferAccessor;
import org.apache.cassandra.utils.ByteBufferUtil;
import org.apache.cassandra.utils.CounterId;
import org.junit.jupiter.api.Test;

/** No running server writes local or remote shards any more, so Cassandra's class is the oracle. */
class CounterShardsTest {
  private static final int IDS = 5;

  @Test
  void mergesEveryKindOfShardAsCassandraDoes() {
    Random random = new Random(1);
    CounterContext cassandra = CounterContext.instance();
    for (int i = 0; i < 2000; i++) {
      ByteBuffer expected = randomCounter(random);
      Cell merged = cell(expected);
      for (int more = 0; more < 2; more++) {
        ByteBuffer other = randomCounter(random);
        merged = CounterShards.merge(merged, cell(other));
        expected = cassandra.merge(expected, other);
        assertThat(CounterShards.total(merged))
            .isEqualTo(cassandra.total(expected, ByteBufferAccessor.instance));
      }
    }
  }

  private static ByteBuffer randomCounter(Random random) {
    int[] kinds = random.ints(IDS, 0, 4).toArray();
    int[] counts = new int[4];
    for (int kind : kinds) {
      counts[kind]++;
    }
    ContextState state = ContextState.allocate(counts[0], counts[1], counts[2]);
    for (int id = 0; id < IDS; id++) {
      CounterId counter = CounterId.fromInt(id * 60);
      long clock = 1L + random.nextInt(3);
      // A shard's clock determines its count; Cassandra takes any other pair for damage.
      long count = (clock * 37 + id) % 11 - 5;
      switch (kinds[id]) {
        case 0 -> state.writeGlobal(counter, clock, count);
        case 1 -> state.writeLocal(counter, clock, count);
        case 2 -> state.writeRemote(counter, random.nextInt(4) == 0 ? -clock : clock, count);
        default -> {}
      }
    }
    return state.context;
  }

  private static Cell cell(ByteBuffer value) {
    Cell cell = new Cell();
    cell.bytes = ByteBufferUtil.getArray(value);
    cell.valueLength = cell.bytes.length;
    return cell;
  }
}
