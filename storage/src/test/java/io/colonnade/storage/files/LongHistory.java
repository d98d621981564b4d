package io.colonnade.storage.files;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.colonnade.storage.testing.CassandraNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Writes overlapping files of long partitions: ranges of inserts, of updates and of expiring
 * inserts for the plain path, with every kind of row that must interrupt it in between.
 */
final class LongHistory {
  static final int PARTITIONS = 4;
  static final int ROWS = 1500;

  private static final int TTL = 100_000;

  private enum Style {
    INSERTED,
    UPDATED,
    EXPIRING
  }

  private final CassandraNode node;
  private final String table;
  private final boolean hasSecondColumn;
  private final boolean hasMaps;
  private final Random random;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  /** The table has int columns p, c and v, a text t and a map m, and may cluster on text d too. */
  LongHistory(
      CassandraNode node, String table, boolean hasSecondColumn, boolean hasMaps, long seed) {
    this.hasMaps = hasMaps;
    this.node = node;
    this.table = table;
    this.hasSecondColumn = hasSecondColumn;
    this.random = new Random(seed);
  }

  /** Writes what one file will hold. Partition 0 gets most of the rows. */
  void writeRound() {
    for (int p = 0; p < PARTITIONS; p++) {
      BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
      int rows = p == 0 ? ROWS : ROWS / 10;
      int step = 1 + random.nextInt(3);
      BatchStatementBuilder[] expired = {agedBatch(3 * TTL), agedBatch(2 * TTL)};
      int shift = random.nextInt(300);
      for (int c = random.nextInt(rows / 3); c < rows; c += step) {
        Style style = List.of(Style.values()).get((c + shift) / 100 % 3);
        boolean old = style == Style.EXPIRING && random.nextInt(8) == 0;
        addRow(old ? expired[random.nextInt(2)] : batch, style, p, c);
      }
      for (BatchStatementBuilder old : expired) {
        node.session().execute(old.build());
      }
      for (int i = random.nextInt(4); i > 0; i--) {
        int from = random.nextInt(rows);
        add(
            batch,
            "DELETE FROM %s USING TIMESTAMP ? WHERE p = ? AND c >= ? AND c < ?",
            timestamp(),
            p,
            from,
            from + 1 + random.nextInt(rows / 4));
      }
      if (p == 1) {
        // Whole index blocks at the tail are dead, so the last live row is far from the end.
        add(batch, "DELETE FROM %s USING TIMESTAMP 100 WHERE p = 1 AND c > 20 AND c < 9999");
      } else if (p == 2 && random.nextBoolean()) {
        add(batch, "DELETE FROM %s USING TIMESTAMP 2 WHERE p = 2");
      }
      node.session().execute(batch.build());
    }
  }

  private static BatchStatementBuilder agedBatch(int seconds) {
    return BatchStatement.builder(BatchType.UNLOGGED)
        .setNowInSeconds((int) Instant.now().getEpochSecond() - seconds);
  }

  private void addRow(BatchStatementBuilder batch, Style style, int p, int c) {
    String d = hasSecondColumn ? "'a long shared prefix " + random.nextInt(2) + "'" : "";
    String insert = hasSecondColumn ? "INSERT INTO %s (d, p, c, " : "INSERT INTO %s (p, c, ";
    String values = ") VALUES (" + (hasSecondColumn ? d + ", " : "") + "?, ?, ";
    String where = " WHERE p = ? AND c = ?" + (hasSecondColumn ? " AND d = " + d : "");
    String whole = insert + "v, t" + values + "?, ?) USING TIMESTAMP ?";
    int v = random.nextInt(10) == 0 ? random.nextInt() : c;
    if (hasMaps) {
      List<String> maps = List.of("{1: 'a', 3: ''}", "{1: 'a', 3: ''}", "{2: 'b'}", "null");
      whole =
          insert
              + "v, t, m"
              + values
              + "?, ?, "
              + maps.get(random.nextInt(4))
              + ") USING TIMESTAMP ?";
    }
    switch (random.nextInt(60)) {
      case 0 -> add(batch, insert + "v" + values + "?) USING TIMESTAMP ?", p, c, v, timestamp());
      case 1 -> add(batch, whole, p, c, null, "", timestamp());
      case 2 -> add(batch, whole + " AND TTL " + TTL, p, c, v, "brief", timestamp());
      case 3 -> add(batch, "UPDATE %s USING TIMESTAMP ? SET t = 'set'" + where, timestamp(), p, c);
      case 4 -> add(batch, "DELETE FROM %s USING TIMESTAMP ?" + where, timestamp(), p, c);
      case 5 -> add(batch, "DELETE v FROM %s USING TIMESTAMP ?" + where, timestamp(), p, c);
      case 8 ->
          add(batch, "UPDATE %s USING TIMESTAMP ? SET m[2] = 'put'" + where, timestamp(), p, c);
      case 9 -> add(batch, "DELETE m[1] FROM %s USING TIMESTAMP ?" + where, timestamp(), p, c);
      case 7 -> add(batch, "DELETE v, t FROM %s USING TIMESTAMP ?" + where, timestamp(), p, c);
      case 6 -> {
        add(batch, whole, p, c, v, "first", timestamp());
        add(batch, "UPDATE %s USING TIMESTAMP ? SET v = 7" + where, timestamp(), p, c);
      }
      default -> {
        if (style == Style.UPDATED) {
          String update = "UPDATE %s USING TIMESTAMP ? SET v = ?, t = ?" + where;
          add(batch, update, timestamp(), v, "reading " + c, p, c);
        } else {
          String ttl = style == Style.EXPIRING ? " AND TTL " + TTL : "";
          add(batch, whole + ttl, p, c, v, "reading " + c, timestamp());
        }
      }
    }
  }

  private long timestamp() {
    return 1L + random.nextInt(4);
  }

  private void add(BatchStatementBuilder batch, String cql, Object... values) {
    batch.addStatement(
        prepared.computeIfAbsent(cql.formatted(table), node.session()::prepare).bind(values));
  }
}
