package io.colonnade.storage.backend.cluster.statement;

import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import io.colonnade.storage.model.ring.Partitioner;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.model.schema.Values;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A token range as a CQL restriction. The ends of the ring get no bound, because the server reads
 * the minimum token as the end of the ring when it is an upper bound.
 *
 * @param cql conditions that each start with {@code " AND "}
 * @param route a token by which the driver finds the range's replicas
 */
public record TokenBounds(String cql, Values values, @Nullable Token route) {
  public static TokenBounds of(TableSchema schema, Partitioner partitioner, TokenRange range) {
    String token = " AND token(" + CqlIdentifiers.of(schema.partitionKey()) + ")";
    String cql = "";
    Values values = new Values();
    if (range.start() != Long.MIN_VALUE) {
      cql += token + " > ?";
      add(values, partitioner, range.start());
    }
    if (range.end() != Long.MAX_VALUE) {
      cql += token + " <= ?";
      add(values, partitioner, range.end());
    }
    return new TokenBounds(
        cql, values, partitioner == Partitioner.MURMUR3 ? new Murmur3Token(range.end()) : null);
  }

  /**
   * Binds a token. Under other partitioners, our 64-bit token is the leading bits of the server's
   * longer one.
   */
  private static void add(Values values, Partitioner partitioner, long token) {
    long unsigned = token ^ Long.MIN_VALUE;
    if (partitioner == Partitioner.RANDOM) {
      values.add(new BigInteger(Long.toUnsignedString(unsigned)).shiftLeft(63).toByteArray());
    } else {
      values.addLong(partitioner == Partitioner.MURMUR3 ? token : unsigned);
    }
  }
}
