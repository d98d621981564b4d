package io.colonnade.storage.cql;

import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.Opcode;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.Error;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Shows a node as one that speaks only protocol 4, as ScyllaDB and Cassandra 3 do, and lets a test
 * answer prepared statements and batches in its place.
 */
final class ScriptedProxy extends Proxy {
  private static final int VERSION = 4;
  private static final int HEADER = 9;
  private static final FrameCodec<ByteBuf> CODEC =
      FrameCodec.defaultServer(
          new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(false)), Compressor.none());

  private volatile UnaryOperator<Message> script = request -> null;

  private volatile String failingQuery = "";

  ScriptedProxy(String host, int port) throws IOException {
    super(host, port);
  }

  /** The script gives the answer to a request, or null to leave it to the node. */
  void answer(UnaryOperator<Message> script) {
    this.script = script;
  }

  /** Fails the unprepared query that has this text; none if it is empty. */
  void fail(String query) {
    failingQuery = query;
  }

  @Override
  void forward(Socket from, Socket to, boolean answers) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(from.getInputStream());
      byte[] header = new byte[HEADER];
      while (true) {
        in.readFully(header);
        ByteBuffer fields = ByteBuffer.wrap(header);
        byte[] frame = Arrays.copyOf(header, HEADER + fields.getInt(5));
        in.readFully(frame, HEADER, frame.length - HEADER);
        Message answer = answers ? null : answerTo(frame);
        if (answer == null) {
          send(frame, to);
        } else {
          Frame own =
              Frame.forResponse(VERSION, fields.getShort(2), null, Map.of(), List.of(), answer);
          ByteBuf encoded = CODEC.encode(own);
          byte[] bytes = ByteBufUtil.getBytes(encoded);
          encoded.release();
          send(bytes, from);
        }
      }
    }
  }

  private Message answerTo(byte[] frame) {
    if (frame[0] != VERSION) {
      return new Error(
          ProtocolConstants.ErrorCode.PROTOCOL_ERROR, "Invalid or unsupported protocol version");
    }
    if (frame[4] == Opcode.QUERY
        && ((Query) CODEC.decode(Unpooled.wrappedBuffer(frame)).message)
            .query.equals(failingQuery)) {
      return new Error(ProtocolConstants.ErrorCode.SERVER_ERROR, "no answer");
    }
    boolean scripted = frame[4] == Opcode.EXECUTE || frame[4] == Opcode.BATCH;
    return scripted ? script.apply(CODEC.decode(Unpooled.wrappedBuffer(frame)).message) : null;
  }

  private synchronized void send(byte[] frame, Socket to) throws IOException {
    to.getOutputStream().write(frame);
  }
}
