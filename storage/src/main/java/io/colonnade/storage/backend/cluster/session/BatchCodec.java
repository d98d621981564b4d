package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.PrimitiveCodec;
import com.datastax.oss.protocol.internal.request.Batch;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Sends batches whose statements are already encoded, which saves the driver several objects for
 * each row. The bytes pass through the driver as the only value of a placeholder statement. Every
 * batch of a session must therefore be made here.
 */
public final class BatchCodec extends Batch.Codec {
  BatchCodec(int version) {
    super(version);
  }

  /** {@code statements} is the part of a BATCH message from their count to their last value. */
  public static BatchStatement batch(BatchType type, ByteBuffer statements) {
    return BatchStatement.newInstance(type, SimpleStatement.newInstance("?", statements));
  }

  @Override
  public int encodedSize(Message message) {
    return super.encodedSize(emptied(message)) - Short.BYTES + statements(message).remaining();
  }

  @Override
  public <B> void encode(B destination, Message message, PrimitiveCodec<B> primitives) {
    Batch empty = emptied(message);
    B around = primitives.allocate(super.encodedSize(empty));
    try {
      super.encode(around, empty, primitives);
      // The empty batch is its type, a statement count of zero, then the consistency and other
      // options.
      ByteBuf source = (ByteBuf) around;
      ((ByteBuf) destination)
          .writeByte(source.readByte())
          .writeBytes(statements(message))
          .writeBytes(source.skipBytes(Short.BYTES));
    } finally {
      primitives.release(around);
    }
  }

  private static ByteBuffer statements(Message message) {
    return ((Batch) message).values.get(0).get(0).duplicate();
  }

  private static Batch emptied(Message message) {
    Batch batch = (Batch) message;
    return new Batch(
        batch.type,
        List.of(),
        List.of(),
        batch.consistency,
        batch.serialConsistency,
        batch.defaultTimestamp,
        batch.keyspace,
        batch.nowInSeconds);
  }
}
