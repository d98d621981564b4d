package io.colonnade.storage.backend.cluster.statement;

import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.colonnade.storage.backend.cluster.session.BatchCodec;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Statements on one partition that are sent as one request. Their values share one buffer. */
public final class Mutation {
  /** How to retry when it is unknown whether the request was applied. */
  public enum Repeat {
    /** Send it again. */
    SAME,
    /**
     * Send it with a later timestamp, because a list written twice at one timestamp has its
     * elements twice.
     */
    LATER,
    NEVER
  }

  private static final int USUAL_ID_BYTES = 16;

  /** What the protocol adds to each statement of a batch. */
  private static final int STATEMENT_BYTES = 1 + Short.BYTES + USUAL_ID_BYTES + Short.BYTES;

  /** The protocol's length for an unset value, which leaves the cell unchanged. A null has -1. */
  private static final int UNSET = -2;

  private final byte[] key;
  private final List<String> statements = new ArrayList<>();
  private final Values values = new Values();
  private final BitSet unset = new BitSet(0);
  private final BitSet dropped = new BitSet(0);
  private int[] starts = new int[2];
  private Repeat repeat = Repeat.SAME;

  public Mutation(byte[] key) {
    this.key = key;
  }

  public byte[] key() {
    return key;
  }

  /** Adds a statement, and returns the buffer to which the caller must add its values. */
  public Values add(String cql) {
    if (statements.size() == starts.length) {
      starts = Arrays.copyOf(starts, starts.length * 2);
    }
    starts[statements.size()] = values.size();
    statements.add(cql);
    return values;
  }

  public Values values() {
    return values;
  }

  /** The number of statements. */
  public int size() {
    return statements.size();
  }

  /** The index of a statement's first value. */
  public int start(int statement) {
    return starts[statement];
  }

  /** Marks a value as unset, so that its cell is left unchanged. */
  public void unset(int value) {
    unset.set(value);
  }

  public boolean isSet(int value) {
    return !unset.get(value);
  }

  public void drop(int statement) {
    dropped.set(statement);
  }

  public Repeat repeat() {
    return repeat;
  }

  /** Sets the retry rule, unless the current one is stricter. */
  public void repeat(Repeat rule) {
    repeat = rule.compareTo(repeat) > 0 ? rule : repeat;
  }

  /** The approximate size of the request. */
  public int bytes() {
    return values.byteSize() + Integer.BYTES * values.size() + STATEMENT_BYTES * statements.size();
  }

  /** Builds the request. The mutation must have at least one statement. */
  public Statement<?> statement(BatchType type, Function<String, PreparedStatement> prepare) {
    return size() == 1 ? bind(prepare) : BatchCodec.batch(type, encode(prepare));
  }

  private BoundStatement bind(Function<String, PreparedStatement> prepare) {
    BoundStatementBuilder statement = prepare.apply(statements.get(0)).boundStatementBuilder();
    for (int value = 0; value < values.size(); value++) {
      if (isSet(value)) {
        ByteBuffer bytes =
            values.isNull(value)
                ? null
                : ByteBuffer.wrap(values.bytes(), values.offset(value), values.length(value));
        statement = statement.setBytesUnsafe(value, bytes);
      }
    }
    return statement.build();
  }

  /**
   * Encodes a batch's statements: a uint16 count, then for each statement the byte 1, its prepared
   * id after a uint16 length, a uint16 count of values, and each value after an int32 length.
   */
  private ByteBuffer encode(Function<String, PreparedStatement> prepare) {
    byte[] out = new byte[Short.BYTES + bytes()];
    BigEndian.putShort(out, 0, size() - dropped.cardinality());
    int at = Short.BYTES;
    String cql = "";
    byte[] id = new byte[0];
    for (int i = dropped.nextClearBit(0); i < size(); i = dropped.nextClearBit(i + 1)) {
      if (!cql.equals(statements.get(i))) {
        cql = statements.get(i);
        id = ByteUtils.getArray(prepare.apply(cql).getId());
        if (id.length > USUAL_ID_BYTES) {
          out =
              Arrays.copyOf(out, Math.max(out.length, Short.BYTES + bytes() + id.length * size()));
        }
      }
      int end = i + 1 < size() ? starts[i + 1] : values.size();
      out[at] = 1;
      BigEndian.putShort(out, at + 1, id.length);
      at += 1 + Short.BYTES;
      System.arraycopy(id, 0, out, at, id.length);
      BigEndian.putShort(out, at + id.length, end - starts[i]);
      at += id.length + Short.BYTES;
      for (int value = starts[i]; value < end; value++) {
        int length = isSet(value) ? values.length(value) : UNSET;
        BigEndian.putInt(out, at, length);
        at += Integer.BYTES;
        if (length > 0) {
          System.arraycopy(values.bytes(), values.offset(value), out, at, length);
          at += length;
        }
      }
    }
    return ByteBuffer.wrap(out, 0, at);
  }
}
