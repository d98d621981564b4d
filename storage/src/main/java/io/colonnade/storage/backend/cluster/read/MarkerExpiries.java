package io.colonnade.storage.backend.cluster.read;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.backend.cluster.metadata.DefinitionCheck;
import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.backend.cluster.session.Connection;
import io.colonnade.storage.backend.cluster.statement.CqlIdentifiers;
import io.colonnade.storage.model.ring.KeyCodec;
import io.colonnade.storage.model.ring.PartitionKey;
import io.colonnade.storage.model.schema.ClusteringOrder;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.table.CellSink;
import io.colonnade.storage.table.Counters;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds when a row with no cells expires. CQL cannot return a row marker's TTL, so this asks the
 * server whether the row exists at future instants. A second scan at the latest possible instant
 * shows the rows that never expire. For the others, a binary search finds the expiry.
 *
 * <p>These reads ask only one replica. Comparing replicas at a future instant would make read
 * repair write tombstones for cells that are still alive. A slow lookup asks a second replica
 * anyway, so a probe selects no static cells.
 */
final class MarkerExpiries {
  /** Twenty years, the longest TTL, and a day for clocks that differ. */
  private static final long LONGEST_LIFE = Duration.ofDays(20 * 365 + 1).toSeconds();

  private final Connection connection;
  private final ClusterScan scan;
  private final ClusterSplit split;
  private final TableSchema schema;
  private final Fetcher fetcher;
  private final KeyCodec keys;
  private final ClusteringOrder order;
  private final PageCursor permanent;
  private @Nullable Pages permanentPages;
  private boolean hasPermanent;
  private long lastExpiry;

  /** A row that is alive at this second never expires. */
  private final long endOfTime;

  MarkerExpiries(
      Connection connection,
      ClusterScan scan,
      ClusterSplit split,
      DefinitionCheck check,
      Counters counters) {
    this.connection = connection;
    this.scan = scan;
    this.split = split;
    schema = scan.selection().schema();
    // Cassandra 5.0 reads the protocol's seconds as unsigned, and can keep expiries beyond 2038.
    endOfTime =
        connection.isCassandra5()
            ? Instant.now().getEpochSecond() + LONGEST_LIFE
            : ClusterScan.MAX_NOW_SECONDS;
    lastExpiry = endOfTime;
    fetcher =
        new Fetcher(
            connection, scan, check, DefaultConsistencyLevel.LOCAL_ONE, (int) endOfTime, counters);
    keys = new KeyCodec(schema);
    order = new ClusteringOrder(schema.clustering());
    permanent = new PageCursor(scan.selection());
  }

  /** The expiry of a row, or {@link CellSink#NEVER}. Rows must come in the order of the scan. */
  long of(Values key, Values clustering) {
    if (!connection.canSetNow()) {
      throw new ColonnadeException(
          ("Cannot tell when a row of %s where %s expires: it has no values, and this cluster judges"
                  + " TTLs only at the present. Read a snapshot of the table, or set %s=true if such"
                  + " rows have the table's default TTL")
              .formatted(
                  schema.qualifiedName(),
                  ValueText.describe(schema.partitionKey(), key),
                  ClusterSetting.ASSUME_DEFAULT_TTL.key()));
    }
    return isPermanent(key, clustering) ? CellSink.NEVER : bisect(key, clustering);
  }

  private boolean isPermanent(Values key, Values clustering) {
    if (permanentPages == null) {
      permanentPages = scan.open(fetcher, split);
      hasPermanent = permanent.next(permanentPages);
    }
    for (; hasPermanent; hasPermanent = permanent.next(permanentPages)) {
      int comparison =
          permanent.key().equals(key)
              ? order.compareRows(permanent.clustering(), clustering)
              : scan.partitioner().compare(position(permanent.key()), position(key));
      if (comparison >= 0) {
        return comparison == 0;
      }
    }
    return false;
  }

  private PartitionKey position(Values key) {
    return scan.partitioner().key(keys.join(key));
  }

  private long bisect(Values key, Values clustering) {
    String cql =
        Selection.of(schema, List.of(), false).cql(false)
            + " WHERE "
            + CqlIdentifiers.equalities(schema.primaryKey());
    BoundStatement probe =
        fetcher.bind(cql, key, clustering).setRoutingKey(ByteBuffer.wrap(keys.join(key))).build();
    long alive = scan.nowSeconds();
    ResultSet first = read(probe, alive);
    if (first.one() == null) {
      throw new ColonnadeException(
          "Cannot tell when a row of %s where %s expires: a replica lacks it. Repair the table"
              .formatted(schema.qualifiedName(), ValueText.describe(schema.partitionKey(), key)));
    }
    probe = probe.setNode(first.getExecutionInfo().getCoordinator());
    long dead = endOfTime + 1;
    // Neighbouring rows tend to expire together, so the search starts at the last answer.
    for (long step = 1, at = lastExpiry; dead - alive > 1; step *= 2) {
      if (at <= alive || at >= dead) {
        at = (alive + dead) / 2;
      }
      Row row = read(probe, at).one();
      alive = row == null ? alive : at;
      dead = row == null ? at : dead;
      at += row == null ? -step : step;
    }
    lastExpiry = Math.min(dead, endOfTime);
    return dead > endOfTime ? CellSink.NEVER : dead;
  }

  private ResultSet read(BoundStatement probe, long seconds) {
    // The driver reserves one value to mean "no instant", so the next second is used instead.
    int instant =
        (int) seconds == BoundStatement.NO_NOW_IN_SECONDS ? (int) (seconds + 1) : (int) seconds;
    return connection.retrying(
        "read " + schema.qualifiedName(),
        () -> connection.session().execute(probe.setNowInSeconds(instant)));
  }
}
